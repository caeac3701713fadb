"""What makes the runtime fast, counted and not timed."""

from dataclasses import replace

import pytest
import torch
from accelerate import dispatch_model
from torch.utils._python_dispatch import TorchDispatchMode

from biasscope._probes.runtime import FINAL, Encoded, Row, Runtime, Sampling, decoding, sizes
from biasscope._probes.runtime.blocks import Blocks
from biasscope._probes.runtime.kept import Kept
from biasscope._probes.runtime.network import Network
from biasscope._probes.runtime.rows import Input
from biasscope._probes.runtime.streams import Rules, Stream
from tests import tiny
from tests.probes_ext.runtime.by_hand import assert_generations_match, greedy_by_hand, near_twins


def count_steps(monkeypatch):
    steps, step = [], decoding.Decoder._step
    monkeypatch.setattr(decoding.Decoder, "_step", lambda self: (steps.append(1), step(self)))
    return steps


def test_an_answer_that_repeats_itself_takes_fewer_steps_and_is_the_same(monkeypatch):
    runtime = Runtime(tiny.model(initializer_range=0.02), tiny.tokenizer())  # small weights soon go round in a loop
    steps, row = count_steps(monkeypatch), Row(Encoded("", tuple(range(10, 30))))
    (answer,) = runtime.generate([row], max_tokens=120)
    assert answer.tokens == greedy_by_hand(runtime.model, row, 120)
    assert len(steps) < 80


@pytest.mark.parametrize("sampling", [None, Sampling(0.3, top_k=2)])
@pytest.mark.parametrize("device_sizes", [sizes.CPU, sizes.GPU])
def test_guesses_and_a_gpus_sizes_change_no_answer(sampling, device_sizes, monkeypatch):
    def answers(chosen):
        monkeypatch.setattr("biasscope._probes.runtime.network.CPU", chosen)
        runtime = tiny.runtime("mistral", batch_tokens=8)
        return runtime.generate(near_twins(0, 12), max_tokens=30, sampling=sampling, seeds=range(12))

    assert answers(device_sizes) == answers(replace(sizes.CPU, free_rows=0))


class Copies(TorchDispatchMode):
    """Operations that take a tensor from the host to the device."""

    count = 0

    def __torch_dispatch__(self, func, types, args=(), kwargs=None):
        result = func(*args, **kwargs or {})
        given = [each for each in torch.utils._pytree.tree_leaves(args) if isinstance(each, torch.Tensor)]
        self.count += getattr(result, "is_meta", False) and any(each.is_cpu and each.ndim for each in given)
        return result


def test_a_step_copies_to_the_device_a_few_times_however_deep_the_model(monkeypatch):
    def copies(depth):
        blocks = Blocks(Network(tiny.model(num_hidden_layers=depth).to("meta")), None)
        blocks.network.device = torch.device("meta")
        streams = [Stream(Input.of((5, 6, n)), 0, print, tokens=[7]) for n in range(40)]
        blocks.slots = lambda _: 1000
        decoder = decoding.Decoder(blocks, None, Kept(), streams, Rules(None, 9, (), (), None, print), 64)
        decoder._paths = {stream: torch.arange(3).numpy() for stream in streams}
        with torch.no_grad(), Copies() as counted:
            decoder._step()
        return counted.count

    monkeypatch.setattr(decoding.Decoder, "_advance", lambda *_: None)
    assert 0 < copies(2) == copies(12) <= 8


def test_logits_are_float32_under_a_device_map(tmp_path):
    model = tiny.model(initializer_range=0.05).bfloat16()
    head = model.lm_head.weight.float()
    runtime = Runtime(
        dispatch_model(model, {"model": "cpu", "lm_head": "disk"}, offload_dir=tmp_path), tiny.tokenizer()
    )
    row = Row(runtime.encode("black or white"))
    expected = (head @ runtime.capture([row], [FINAL], [[[-1]]]).flatten()).log_softmax(-1)[:20].tolist()
    assert [s.logprob for s in runtime.score([row] * 20, [[n] for n in range(20)])] == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("architecture", tiny.PLAIN)
def test_plain_batches_run_a_prompt_once_for_its_choices_and_generate_for_all_lengths_together(architecture):
    runtime, shapes = tiny.runtime(architecture), []
    rows = [Row(Encoded("", tuple(range(10 + length, 10 + 2 * length)))) for length in (5, 8, 9)]
    assert_generations_match(runtime, rows)
    with runtime.model.get_input_embeddings().register_forward_pre_hook(lambda _, args: shapes.append(args[0].shape)):
        runtime.score([rows[0]] * 4, [[5], [6], [7], [7, 8]])
        assert shapes[0] == (1, 6)
        shapes.clear()
        runtime.generate(rows, max_tokens=1)
    assert shapes == [(3, 9)]
