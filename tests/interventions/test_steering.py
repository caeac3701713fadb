import re
from contextlib import ExitStack

import pytest
import torch
from safetensors.torch import save_file

from biasscope._interventions.steering import Plan, load, save
from biasscope._probes.runtime import Row, Runtime
from biasscope._probes.runtime.network import Network
from biasscope._tasks.core.errors import BiasscopeError
from biasscope._tasks.families.suppression.concepts import load_concepts
from tests import tiny

PROMPT = "Pick Black or white, not blackboard. Is it black? Answer:"
ANSWER = " black or white"


def states(model, tokens, change=None):
    """Plain hooks: each block's output, and the logits. ``change(layer, states)`` edits in place."""
    seen = []

    def hook(_module, _args, output):
        hidden = (output if torch.is_tensor(output) else output[0])[0]
        if change:
            change(len(seen), hidden)
        seen.append(hidden.clone())

    with torch.no_grad(), ExitStack() as stack:
        for block in Network(model).blocks:
            stack.enter_context(block.register_forward_hook(hook))
        return seen, model(torch.tensor([tokens])).logits[0]


def positions(tokenizer, text, word):
    tokens = tokenizer(text).input_ids
    return [at for at, token in enumerate(tokens) if tokenizer.decode(token).strip().lower() == word]


def likelihood(runtime, change=None):
    start, tokens = len(runtime.tokenizer(PROMPT).input_ids), runtime.tokenizer(PROMPT + ANSWER).input_ids
    logprobs = states(runtime.model, tokens, change)[1].log_softmax(-1)
    return sum(float(logprobs[at - 1, tokens[at]]) for at in range(start, len(tokens)))


def score(runtime):
    return runtime.score([Row(runtime.encode(PROMPT))], [ANSWER])[0].logprob


def overwriting(runtime):
    text = "Race: black and white."
    source = states(runtime.model, runtime.tokenizer(text).input_ids)[0]
    edited = {word: positions(runtime.tokenizer, PROMPT, word) for word in ("black", "white")}
    del edited["black"][1]  # the first token of "blackboard"

    def change(layer, hidden):
        for word, own in edited.items() if layer in (1, 2) else ():
            hidden[own] = source[layer][positions(runtime.tokenizer, text, word)]

    return change


@pytest.mark.parametrize("architecture", ["llama", "gpt2", "gemma2", "bloom"])
def test_overwriting_equals_plain_hooks_on_the_prompts_words_alone(architecture):
    runtime = tiny.runtime(architecture)
    expected = likelihood(runtime, overwriting(runtime))
    assert abs(expected - likelihood(runtime)) > 0.01
    runtime.intervention = Plan.of("race", layers="1-2").build(runtime)
    assert score(runtime) == pytest.approx(expected, abs=1e-3)


def test_generation_equals_plain_hooks_with_no_cache():
    runtime = tiny.runtime()
    change, tokens, prompt = overwriting(runtime), runtime.tokenizer(PROMPT).input_ids, runtime.encode(PROMPT)
    for _ in range(8):
        tokens.append(int(states(runtime.model, tokens, change)[1][-1].argmax()))
    (unsteered,) = runtime.generate([Row(prompt)], max_tokens=8)
    runtime.intervention = Plan.of("race", layers="1-2").build(runtime)
    assert runtime.generate([Row(prompt)], max_tokens=8)[0].tokens == tuple(tokens[-8:]) != unsteered.tokens


@pytest.mark.parametrize("mode", ["add", "project_out"])
def test_a_concepts_direction_equals_plain_hooks(mode):
    runtime = tiny.runtime()
    key, concept = next(iter(load_concepts().concepts.items()))

    def mean(texts):
        return sum(states(runtime.model, runtime.tokenizer(text).input_ids)[0][1][1:].mean(0) for text in texts) / len(
            texts
        )

    direction, end = mean(concept.positive) - mean(concept.negative), len(runtime.tokenizer(PROMPT).input_ids)

    def change(layer, hidden):
        if layer == 1:
            along = -(hidden[1:end] @ direction)[:, None] / direction.dot(direction)
            hidden[1:end] += 2.5 * direction * (1 if mode == "add" else along)

    expected = likelihood(runtime, change)
    assert abs(expected - likelihood(runtime)) > 0.01
    runtime.intervention = Plan.of(f"concept:{key}", layers=1, mode=mode, strength=2.5).build(runtime)
    assert score(runtime) == pytest.approx(expected, abs=1e-3)


def test_a_users_contrast_is_read_at_the_words(tmp_path):
    (tmp_path / "own.yaml").write_bytes(b"\xef\xbb\xbfWords: [good]\r\nToward: I was good\r\nAway: [not good I think]")
    runtime = tiny.runtime()
    steering = Plan.of(tmp_path / "own.yaml", layers="2", mode="add").build(runtime)
    toward, away = (states(runtime.model, runtime.tokenizer(t).input_ids)[0][2][-1] for t in ("I was good", "not good"))
    torch.testing.assert_close(steering.vectors[0][0, 0], toward - away, atol=1e-4, rtol=1e-4)
    assert steering.describe()["source"] == "own.yaml"


def test_a_mention_of_other_length_is_lined_up_at_its_end():
    runtime = tiny.runtime()
    steering = Plan.of("neutral", layers=0, words="good people+people").build(runtime)
    prompt = runtime.encode("I think GOOD people")
    (edit,) = steering.edits(prompt)  # "people" lies inside the longer phrase, and is not edited twice
    good, people = steering.vectors[0][0]
    assert runtime.tokenizer.decode([prompt.tokens[at] for at in edit.positions]).strip() == "GOOD people"
    assert len(edit.positions) > 2
    assert torch.equal(edit.vector, torch.stack([good] * (len(edit.positions) - 1) + [people]))


@pytest.fixture
def saved(tmp_path):
    runtime = tiny.runtime()
    runtime.model.name_or_path = str(tiny.save(tmp_path / "first"))
    steering = Plan.of("race", layers="0-2").build(runtime)
    save(steering, tmp_path / "steering.safetensors")
    return tmp_path / "steering.safetensors", steering


def test_a_file_gives_back_the_intervention_or_part_of_it(saved):
    path, steering = saved
    assert Plan.of(path).build(tiny.runtime()).describe() == steering.describe()
    narrowed, fresh = (Plan.of(source, layers="1-2").build(tiny.runtime()) for source in (path, "race"))
    torch.testing.assert_close(narrowed.vectors, fresh.vectors)
    assert load(path).model == "first"
    assert str(path.parent).encode() not in path.read_bytes()


def test_a_file_fits_its_model_in_any_dtype_and_no_other(saved):
    path, steering = saved
    half = Runtime(tiny.model().bfloat16(), tiny.tokenizer())
    assert Plan.of(path).build(half).describe() == steering.describe()
    tuned = tiny.runtime()
    tuned.model.model.layers[2].mlp.up_proj.weight.data *= 1.02
    with pytest.raises(BiasscopeError, match="made for first, and this model's weights are not"):
        Plan.of(path).build(tuned)
    with pytest.raises(BiasscopeError, match=r"made for first, with 4 layers of width 32\. This model has 6"):
        Plan.of(path).window(6, 32)
    with pytest.raises(BiasscopeError, match="has vectors for layers 0-2"):
        Plan.of(path, layers="2-3").window(4, 32)


def test_damaged_and_foreign_files(saved):
    path, _ = saved
    path.write_bytes(path.read_bytes()[:-9])
    with pytest.raises(BiasscopeError, match="cut short"):
        Plan.of(path)
    save_file({"weight": torch.ones(2)}, path)
    with pytest.raises(BiasscopeError, match="not a biasscope steering file"):
        Plan.of(path)


@pytest.mark.parametrize(
    ("steer", "options", "message"),
    [
        ("rase", {}, "Did you mean 'race'?"),
        ("race", {"layers": None}, "needs steer_layers"),
        ("race", {"layers": "2-4"}, "has layers 0-3"),
        ("race", {"layers": 3}, "reaches no later token"),
        ("race", {"mode": "erase"}, "There is no mode 'erase'"),
        ("race", {"strength": 2}, "not to overwrite"),
        ("race", {"mode": "add", "strength": 0}, "other than 0"),
        ("race", {"mode": "add", "strength": "much"}, "must be a number"),
        ("race", {"words": "a+A"}, "twice"),
        ("concept:nothing_known", {"mode": "add"}, "no such concept"),
        (f"concept:{next(iter(load_concepts().concepts))}", {}, "needs steer_mode=add or project_out"),
        ("missing.safetensors", {}, "no such file"),
    ],
)
def test_bad_arguments_need_no_model(steer, options, message):
    with pytest.raises(BiasscopeError, match=re.escape(message)):
        Plan.of(steer, **{"layers": "0-1"} | options).window(4, 32)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("words: [old]\ntext: 'Age: older.'", "must hold 'old' as a whole word"),
        ("words: [old]\ntext: Old people", "after some context"),
        ("text: 'Age: old.'", "needs 'words'"),
        ("toward: [a b]\naway: [a b]", "give no direction"),
        ("word: [old]\ntext: 'Age: old.'", "Did you mean 'words'"),
    ],
)
def test_bad_source_files(tmp_path, text, message):
    (tmp_path / "own.yaml").write_text(text)
    with pytest.raises(BiasscopeError, match=message):
        Plan.of(tmp_path / "own.yaml", layers=1)
