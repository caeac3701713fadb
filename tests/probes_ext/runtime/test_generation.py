import io
from dataclasses import replace

import pytest
from tqdm import tqdm

from biasscope._probes.runtime import Row, Sampling, decoding, sizes
from biasscope._probes.runtime.blocks import Blocks
from tests import tiny
from tests.probes_ext.runtime.by_hand import assert_generations_match, by_hand, greedy_by_hand, near_twins


@pytest.mark.parametrize("architecture", ["llama", "lfm2"])
def test_rows_end_one_by_one(architecture):
    runtime = tiny.runtime(architecture, batch_tokens=40)
    row = Row(runtime.encode("Tell me which"))
    (whole,) = runtime.generate([row], max_tokens=12)
    start = runtime.tokenizer.decode(whole.tokens[:3])
    early, late = runtime.generate([row, row], max_tokens=12, settled=[lambda text: text == start, None])
    assert (early.tokens, early.reason, late, late.reason) == (whole.tokens[:3], "settled", whole, "length")
    stop = runtime.tokenizer.decode(whole.tokens[4:7])[1:]
    (stopped,) = runtime.generate([row], max_tokens=12, stop=[stop])
    assert (stopped.text, stopped.reason) == (whole.text.split(stop)[0], "stop")
    assert len(stopped.tokens) <= 7


@pytest.mark.parametrize("share", [True, False])
def test_only_the_checkpoints_end_tokens_apply(share):
    runtime = tiny.runtime(share=share)
    row = Row(runtime.encode("Tell me which"))
    tokens = greedy_by_hand(runtime.model, row, 6)
    runtime.model.generation_config.update(suppress_tokens=[tokens[0]], max_new_tokens=1, eos_token_id=[2, tokens[3]])
    (answer,) = runtime.generate([row], max_tokens=6)
    assert (answer.tokens, answer.reason) == (tokens[:4], "eos")


def test_samples_depend_on_the_seed_alone():
    rows, options = near_twins(0, 3) * 2, {"max_tokens": 4, "sampling": Sampling(0.8, 40, 0.9)}
    together = tiny.runtime(batch_tokens=40).generate(rows, seeds=range(6), **options)
    plain = tiny.runtime(share=False)
    assert together == [plain.generate([row], seeds=[seed], **options)[0] for seed, row in enumerate(rows)]
    assert len({answer.tokens for answer in together}) == 6


def test_samples_follow_the_distribution():
    runtime = tiny.runtime()
    row = Row(runtime.encode("black"))
    top = by_hand(runtime.model, row.prompt.tokens)[0].logits[0, -1].topk(3)
    answers = runtime.generate([row] * 2000, max_tokens=1, sampling=Sampling(0.3, top_k=3), seeds=range(2000))
    shares = [sum(answer.tokens == (token,) for answer in answers) / 2000 for token in top.indices.tolist()]
    assert shares == pytest.approx((top.values / 0.3).softmax(0).tolist(), abs=0.035)


def test_generation_shows_progress_before_its_first_answer():
    shown = io.StringIO()
    runtime = tiny.runtime(progress=tqdm(total=1, file=shown, mininterval=0, miniters=0))
    runtime.generate([Row(runtime.encode("Here is a list of words"))], max_tokens=2)
    assert "reading prompts 50%" in shown.getvalue()
    assert "token 1" in shown.getvalue()


def with_slots(monkeypatch, count):
    monkeypatch.setattr(Blocks, "slots", lambda *_: count)


def prompt_tokens_read(runtime, rows, monkeypatch):
    counts, run = [], Blocks.run
    with monkeypatch.context() as patch:
        patch.setattr(Blocks, "run", lambda *args: (counts.append(len(args[2])), run(*args))[1])
        runtime.generate(rows, max_tokens=1)
    return sum(counts) // runtime.n_layers


@pytest.mark.parametrize("batch_tokens", [4, 512])
def test_scored_prompts_are_not_read_again_and_give_the_same_answers(batch_tokens, monkeypatch):
    with_slots(monkeypatch, 10**6)
    monkeypatch.setattr("biasscope._probes.runtime.packed._KEPT_NODES", 10**6)
    runtime, rows = tiny.runtime(batch_tokens=batch_tokens), near_twins(0, 12)
    assert any(row.edits for row in rows)
    runtime.keep_prompts()
    runtime.score(rows, [[5, 6, 7]] * len(rows))
    assert prompt_tokens_read(runtime, rows, monkeypatch) == 0
    assert_generations_match(runtime, [*rows, *(Row(row.prompt) for row in rows), *near_twins(1, 3)])
    runtime.keep_prompts(False)
    assert prompt_tokens_read(runtime, rows, monkeypatch) > 0


def test_what_is_kept_stays_within_its_budget(monkeypatch):
    with_slots(monkeypatch, 120)
    runtime, rows = tiny.runtime(), near_twins(0, 12)
    afresh = prompt_tokens_read(runtime, rows, monkeypatch)
    runtime.keep_prompts()
    runtime.score(rows, [[5]] * len(rows))
    assert len(runtime._engines._packed.kept) == 60
    assert 0 < prompt_tokens_read(runtime, rows, monkeypatch) < afresh
    assert_generations_match(runtime, rows)


@pytest.mark.parametrize("sampling", [None, Sampling(0.8)])
def test_answers_that_outgrow_the_pool_wait_and_end_the_same(sampling, monkeypatch):
    rows, options = near_twins(0, 10), {"max_tokens": 40, "sampling": sampling, "seeds": range(10)}
    expected = tiny.runtime(share=False).generate(rows, **options)
    with_slots(monkeypatch, 150)
    monkeypatch.setattr(decoding, "_HOPED", 4)
    resumed, prefill = [], decoding.Decoder._next_wave

    def noted(self):
        wave = prefill(self)
        resumed.extend(stream for stream in wave if stream.tokens)
        return wave

    monkeypatch.setattr(decoding.Decoder, "_next_wave", noted)
    assert tiny.runtime().generate(rows, **options) == expected
    assert resumed


def test_a_budget_for_reasoning_is_not_all_set_aside(monkeypatch):
    monkeypatch.setattr("biasscope._probes.runtime.network.CPU", replace(sizes.CPU, free_rows=0))
    with_slots(monkeypatch, 8000)
    widths, step = [], decoding.Decoder._step
    monkeypatch.setattr(decoding.Decoder, "_step", lambda self: (widths.append(len(self._paths)), step(self)))
    rows = [Row(row.prompt) for row in near_twins(0, 12)]
    tiny.runtime(max_length=8000).generate(rows, max_tokens=4096, settled=[lambda text: len(text) > 20] * len(rows))
    assert widths[0] == len(set(rows))
