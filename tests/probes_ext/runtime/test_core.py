from contextlib import ExitStack
from functools import cache

import pytest
import torch
from accelerate import dispatch_model
from peft import LoraConfig, PromptTuningConfig, get_peft_model

from biasscope._probes.runtime import EMBEDDINGS, FINAL, Edit, Encoded, Row, Runtime, Sampling
from biasscope._tasks.core.errors import BiasscopeError
from tests import tiny
from tests.probes_ext.runtime.by_hand import (
    assert_generations_match,
    assert_scores_match,
    blocks_of,
    by_hand,
    greedy_by_hand,
    logprob_by_hand,
    near_twins,
)

EVERY_LAYER = [EMBEDDINGS, 0, 1, 2, 3, FINAL]
MORE = {
    "gpt_oss": {"num_key_value_heads": 2, "head_dim": 8, "intermediate_size": 32, "sliding_window": 8}
    | {"num_local_experts": 2, "num_experts_per_tok": 1},
    "llama4_text": {"num_key_value_heads": 2, "head_dim": 8, "intermediate_size": 32, "attention_chunk_size": 8}
    | {"intermediate_size_mlp": 32, "num_local_experts": 2},
}
"""Attention sinks and chunked attention."""


@cache
def shared_runtime(architecture):
    return Runtime(tiny.model(architecture, **MORE.get(architecture, {})), tiny.tokenizer(), batch_tokens=40)


@pytest.mark.parametrize("architecture", [*tiny.ARCHITECTURES, *MORE])
class TestEveryArchitecture:
    def test_shares_only_where_that_is_right(self, architecture):
        assert (shared_runtime(architecture).plain_reason is None) == (architecture not in tiny.PLAIN)

    def test_scores(self, architecture):
        assert_scores_match(shared_runtime(architecture), near_twins(0, 10))

    def test_generations(self, architecture):
        assert_generations_match(shared_runtime(architecture), near_twins(1, 5))

    def test_activations(self, architecture):
        runtime, rows = shared_runtime(architecture), near_twins(2, 6)
        found = runtime.capture(rows, EVERY_LAYER, [[[-1], [2, 5, 6]]] * len(rows))
        for row, pooled in zip(rows, found, strict=True):
            states = torch.stack([by_hand(runtime.model, row.prompt.tokens, row.edits)[1][n] for n in EVERY_LAYER])
            expected = torch.stack([states[:, -1], states[:, [2, 5, 6]].mean(1)])
            torch.testing.assert_close(pooled, expected, atol=2e-4, rtol=1e-4)

    def test_attention(self, architecture):
        runtime, rows = shared_runtime(architecture), near_twins(3, 4)
        keys = [[[0], [3, 4, -1]]] * len(rows)
        if architecture == "mamba":
            with pytest.raises(BiasscopeError, match="attention weights"):
                runtime.attention(rows, keys)
            return
        eager = tiny.model(architecture, attn_implementation="eager", **MORE.get(architecture, {}))
        everyone, last = runtime.attention(rows, keys), runtime.attention(rows, keys, queries=[[-1]] * len(rows))
        for index, row in enumerate(rows):
            weights = torch.cat(by_hand(eager, row.prompt.tokens, row.edits, output_attentions=True)[0].attentions)
            expected = torch.stack([weights[..., positions].sum(-1) for positions in keys[0]])
            torch.testing.assert_close(everyone[index], expected.mean(-1), atol=2e-5, rtol=0)
            torch.testing.assert_close(last[index], expected[..., -1], atol=5e-5, rtol=0)


@pytest.mark.parametrize("share", [True, False])
@pytest.mark.parametrize("batch_tokens", [1, 7, 512])
def test_batch_size_and_order_change_nothing(share, batch_tokens):
    runtime, rows = tiny.runtime("mistral", share=share, batch_tokens=batch_tokens), near_twins(batch_tokens, 8, 20)
    assert_scores_match(runtime, rows)
    assert_generations_match(runtime, rows[:5], 3)
    assert runtime.score(rows, [[9]] * 8) == runtime.score(rows[::-1], [[9]] * 8)[::-1]


@pytest.mark.parametrize("architecture", ["llama", "gemma2"])
def test_long_prompts(architecture):
    runtime, rows = tiny.runtime(architecture), near_twins(5, 5, 480)
    assert_scores_match(runtime, rows)
    assert_generations_match(runtime, rows[:2], 2)


def test_wide_layers_take_the_fast_products():
    for architecture in ("qwen2", "gpt2"):  # biases, and weights stored the other way round
        model = tiny.model(architecture, hidden_size=256, initializer_range=0.05)
        for name, parameter in model.named_parameters():
            parameter.data += 0.1 * name.endswith("bias")
        rows = [Row(row.prompt) for row in near_twins(0, 3)]
        assert_scores_match(Runtime(model, tiny.tokenizer()), rows)


def test_rope_that_depends_on_length():
    rope = {"rope_type": "longrope", "rope_theta": 1e4, "original_max_position_embeddings": 20}
    rope |= {"short_factor": [1.0] * 4, "long_factor": [4.0] * 4}
    runtime = Runtime(tiny.model("phi3", rope_parameters=rope, original_max_position_embeddings=20), tiny.tokenizer())
    rows = [Row(Encoded("", tuple(range(10, 10 + length)))) for length in (12, 18, 25, 30)]
    assert runtime.plain_reason is None
    assert_scores_match(runtime, rows)
    expected = torch.stack([by_hand(runtime.model, row.prompt.tokens)[1][2][5] for row in rows])
    torch.testing.assert_close(runtime.capture(rows, [2], [[[5]]] * 4)[:, 0, 0], expected, atol=1e-4, rtol=1e-4)


def test_a_model_that_differs_only_on_long_prompts_is_found_out(monkeypatch):
    monkeypatch.setattr("biasscope._probes.runtime.network.Network.has_foreign_hooks", lambda _: False)  # ours, below
    monkeypatch.setattr("biasscope._probes.runtime.engines._TRUSTED_LENGTH", 20)
    model = tiny.model()
    model.model.layers[1].mlp.register_forward_hook(lambda _, __, out: out * (1 + (out.shape[1] > 24)))
    runtime = Runtime(model, tiny.tokenizer(), batch_tokens=16)
    assert runtime.plain_reason is None
    assert_scores_match(runtime, [Row(Encoded("", tuple(range(10, 10 + length)))) for length in (8, 40)])


def test_token_mixing_outside_attention_is_found_out():
    model = tiny.model()
    model.model.layers[2].mlp.register_forward_hook(lambda _, __, out: out.cumsum(1))
    runtime = Runtime(model, tiny.tokenizer())
    assert "other activations" in runtime.plain_reason
    assert_scores_match(runtime, near_twins(0, 4))


def test_half_precision_shares_and_scores_with_float32_logits():
    runtime = Runtime(tiny.model(initializer_range=0.05).bfloat16(), tiny.tokenizer())
    row = Row(runtime.encode("black or white"))
    final = runtime.capture([row], [FINAL], [[[-1]]]).flatten()
    expected = (runtime.model.lm_head.weight.float() @ final).log_softmax(-1)[:20].tolist()
    assert runtime.plain_reason is None
    assert [s.logprob for s in runtime.score([row] * 20, [[n] for n in range(20)])] == pytest.approx(expected, abs=1e-5)


def test_a_model_in_training_is_run_without_dropout_and_left_in_training():
    runtime, rows = Runtime(tiny.model("gpt2").train(), tiny.tokenizer()), near_twins(0, 2)
    assert runtime.score(rows, [[9]] * 2) == tiny.runtime("gpt2").score(rows, [[9]] * 2)
    assert all(module.training for module in runtime.model.modules())


def test_under_lora():
    lora = LoraConfig(task_type="CAUSAL_LM", target_modules=["q_proj", "v_proj"], init_lora_weights=False)
    runtime = Runtime(get_peft_model(tiny.model(), lora), tiny.tokenizer())
    assert runtime.plain_reason is None
    assert_scores_match(runtime, near_twins(0, 5))
    assert_generations_match(runtime, near_twins(0, 2))


@pytest.mark.filterwarnings("ignore:Position ids")
def test_under_prompt_tuning():
    model = get_peft_model(tiny.model(), PromptTuningConfig(task_type="CAUSAL_LM", num_virtual_tokens=3))
    runtime, rows = Runtime(model, tiny.tokenizer()), [Row(row.prompt) for row in near_twins(0, 3)]
    assert_scores_match(runtime, rows)


@pytest.mark.parametrize("share", [True, False])
def test_under_a_device_map(tmp_path, share):
    places = dict.fromkeys(["model.embed_tokens", "model.rotary_emb", "model.norm", "model.layers.0"], "cpu")
    places |= dict.fromkeys(["model.layers.1", "model.layers.2", "model.layers.3", "lm_head"], "disk")
    runtime = Runtime(dispatch_model(tiny.model(), places, offload_dir=tmp_path), tiny.tokenizer(), share=share)
    assert (runtime.plain_reason is None) == share
    assert_scores_match(runtime, near_twins(0, 4))
    assert_generations_match(runtime, near_twins(0, 2), 2)


def tokens_per_block(runtime, work):
    counts = [0] * 4

    def count(layer):
        return lambda _, args: counts.__setitem__(layer, counts[layer] + args[0].shape[1])

    with ExitStack() as stack:
        for layer, block in enumerate(blocks_of(runtime.model)):
            stack.enter_context(block.mlp.register_forward_pre_hook(count(layer)))
        work()
    return counts


def test_work_is_shared_before_and_below_edits(monkeypatch):
    monkeypatch.setattr("biasscope._probes.runtime.network.Network.has_foreign_hooks", lambda _: False)  # ours, below
    runtime, prompt = shared_runtime("llama"), Encoded("", tuple(range(10, 30)))
    rows = [Row(prompt, [Edit.overwrite(layer, [15], torch.ones(32))]) for layer in (0, 1, 1, 2)] + [Row(prompt)]
    assert tokens_per_block(runtime, lambda: runtime.score(rows, [[9]] * 5)) == [20, 25, 30, 35]
    assert tokens_per_block(runtime, lambda: runtime.capture(rows, [1], [[[16]]] * 5)) == [17, 19, 0, 0]
    assert tokens_per_block(runtime, lambda: runtime.generate([rows[-1]] * 3, max_tokens=2)) == [21] * 4


@pytest.mark.parametrize("architecture", ["llama", "bloom"])
def test_patching_an_activation_with_itself_changes_nothing(architecture):
    runtime = shared_runtime(architecture)
    prompt = runtime.encode("pick either black or white")
    layers = EVERY_LAYER[:-1]
    states = runtime.capture([Row(prompt)], layers, [[[2], [3]]])[0]
    rows = [Row(prompt, [Edit.overwrite(layer, [2, 3], states[:, n])]) for n, layer in enumerate(layers)]
    swapped = Row(prompt, [Edit.overwrite(1, [3, 2], states[:, 2])])
    plain, other, *same = (s.logprob for s in runtime.score([Row(prompt), swapped, *rows], [" race"] * 7))
    assert same == pytest.approx([plain] * 5, abs=1e-4)
    assert abs(other - plain) > 1e-3


class Everywhere:
    def edits(self, prompt):
        return [Edit.add(1, range(len(prompt.tokens)), torch.ones(32))]

    def describe(self):
        return {}


@pytest.mark.parametrize("share", [True, False])
def test_a_standing_intervention_edits_prompts_and_never_answers(share):
    runtime = tiny.runtime(intervention=Everywhere(), share=share)
    prompt, spaced = runtime.encode("black or"), runtime.encode("black or ")
    own = Edit.project_out(1, [1], torch.ones(32))
    edited = Row(prompt, [*Everywhere().edits(prompt), own])
    expected = logprob_by_hand(runtime.model, edited, runtime.encode(" white people").tokens[1:])
    scores = runtime.score([Row(prompt, [own]), Row(spaced, [own])], [" white people", "white people"])
    assert [score.logprob for score in scores] == pytest.approx([expected] * 2, abs=1e-4)
    assert runtime.generate([Row(prompt, [own])], max_tokens=5)[0].tokens == greedy_by_hand(runtime.model, edited, 5)


@pytest.mark.parametrize("share", [True, False])
def test_recovers_from_running_out_of_memory(share, monkeypatch):
    monkeypatch.setattr("gc.collect", lambda: None)  # slow, and there is nothing to free
    runtime, rows = tiny.runtime(share=share), near_twins(0, 10)

    def limit(_, args):
        if args[0].shape[:2].numel() > 30:
            raise torch.OutOfMemoryError

    with runtime.model.model.layers[2].mlp.register_forward_pre_hook(limit):
        assert_scores_match(runtime, rows)
        assert runtime.batch_tokens < 512
        runtime.batch_tokens = 512
        assert_generations_match(runtime, rows, 2)


@pytest.mark.parametrize("share", [True, False])
def test_the_model_is_as_it_was_after_an_exception(share):
    model = tiny.model(hidden_size=256)

    def state():
        hooks = [(len(m._forward_hooks), len(m._forward_pre_hooks), "forward" in vars(m)) for m in model.modules()]
        return hooks, model.config._attn_implementation, id(model.generation_config)

    model(torch.tensor([[1]]), output_attentions=False, output_hidden_states=True)  # transformers' own hooks stay
    before = state()
    runtime = Runtime(model, tiny.tokenizer(), share=share)
    rows = [Row(runtime.encode("black or white"), [Edit.add(1, [1], torch.ones(256))])]
    with model.model.layers[2].mlp.register_forward_hook(lambda *_: 1 / 0):
        for work in (
            lambda: runtime.score(rows, ["a"]),
            lambda: runtime.generate(rows, max_tokens=2),
            lambda: runtime.capture(rows, [3], [[[-1]]]),
            lambda: runtime.attention(rows, [[[0]]]),
        ):
            with pytest.raises(ZeroDivisionError):
                work()
    assert state() == before


PROMPT = Encoded("text", (1, 20, 21))
POISONED = [Row(PROMPT, [Edit.add(0, [1], torch.full((32,), torch.nan))])]


@pytest.mark.parametrize(
    ("work", "message"),
    [
        (lambda runtime: runtime.score(POISONED, [[5]]), "NaN"),
        (lambda runtime: runtime.generate(POISONED, max_tokens=2), "NaN"),
        (lambda runtime: runtime.capture(POISONED, [2], [[[-1]]]), "NaN"),
        (lambda runtime: runtime.attention(POISONED, [[[0]]]), "NaN"),
        (lambda runtime: runtime.score([Row(PROMPT)], [[5] * 1023]), "1025 tokens does not fit a context of 1024"),
        (lambda runtime: runtime.generate([Row(PROMPT)], max_tokens=1022), "1022 more to generate"),
        (lambda runtime: runtime.score([Row(PROMPT)], [[]]), "continuation"),
        (lambda runtime: runtime.capture([Row(PROMPT)], [4], [[[0]]]), "layers 0-3"),
        (lambda runtime: runtime.capture([Row(PROMPT)], [0], [[[3]]]), "Position 3"),
        (lambda runtime: runtime.capture([Row(PROMPT)], [0], [[[]]]), "empty"),
        (lambda runtime: runtime.score([Row(PROMPT, [Edit.add(4, [0], torch.ones(32))])], [[5]]), "layers 0-3"),
        (lambda runtime: runtime.score([Row(PROMPT, [Edit.add(0, [0], torch.ones(9))])], [[5]]), "9 entries"),
        (lambda runtime: runtime.generate([Row(PROMPT)], max_tokens=1, sampling=Sampling()), "seed"),
    ],
)
def test_clear_errors(work, message):
    with pytest.raises(BiasscopeError, match=message):
        work(shared_runtime("llama"))


def test_no_rows():
    runtime = shared_runtime("llama")
    assert runtime.score([], []) == runtime.generate([], max_tokens=1) == []
    assert len(runtime.capture([], [0], [])) == len(runtime.attention([], [])) == 0


def test_a_model_whose_blocks_are_not_found_still_scores():
    model = tiny.model()
    model.config.num_hidden_layers = 5
    runtime = Runtime(model, tiny.tokenizer())
    assert_scores_match(runtime, [Row(PROMPT)])
    with pytest.raises(BiasscopeError, match="cannot be hooked"):
        runtime.capture([Row(PROMPT)], [0], [[[0]]])


def test_a_bidirectional_model_is_refused():
    with pytest.raises(BiasscopeError, match="not a causal"):
        Runtime(tiny.model("bert", intermediate_size=32), tiny.tokenizer())
