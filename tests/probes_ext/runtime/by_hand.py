"""What the runtime is held against: plain transformers, one prompt at a time, with hooks written out."""

import random
from contextlib import ExitStack

import pytest
import torch

from biasscope._probes.runtime import FINAL, Edit, Encoded, Row


def blocks_of(model):
    return next(module for module in model.modules() if isinstance(module, torch.nn.ModuleList) and len(module) == 4)


@torch.no_grad()
def by_hand(model, tokens, edits=(), **options):
    """The model's output and each layer's states."""
    states = {}

    def visit(layer, hidden):
        hidden = hidden.clone()
        for edit in (edit for edit in edits if edit.layer == layer):
            for position, vector in zip(edit.positions, edit.vector.expand(len(edit.positions), -1), strict=True):
                old, unit = hidden[0, position], vector / vector.norm()
                hidden[0, position] = {
                    "overwrite": vector,
                    "add": old + edit.strength * vector,
                    "project_out": old - edit.strength * (old @ unit) * unit,
                }[edit.mode]
        states[layer] = hidden[0]
        return hidden

    def after(layer):
        return lambda _, __, out: (visit(layer, out[0]), *out[1:]) if isinstance(out, tuple) else visit(layer, out)

    with ExitStack() as stack:
        blocks = blocks_of(model)
        stack.enter_context(blocks[0].register_forward_pre_hook(lambda _, args: (visit(-1, args[0]), *args[1:])))
        for layer, block in enumerate(blocks):
            stack.enter_context(block.register_forward_hook(after(layer)))
        output = model(torch.tensor([tokens]), output_hidden_states=True, use_cache=False, **options)
    return output, states | {FINAL: output.hidden_states[-1][0]}


def logprob_by_hand(model, row, more):
    logits = by_hand(model, row.prompt.tokens + more, row.edits)[0].logits[0, -len(more) - 1 : -1]
    return float(logits.log_softmax(-1)[range(len(more)), list(more)].sum())


def greedy_by_hand(model, row, count):
    """With no cache: the whole text again for each token."""
    answer = ()
    while len(answer) < count and answer[-1:] != (2,):
        answer += (int(by_hand(model, row.prompt.tokens + answer, row.edits)[0].logits[0, -1].argmax()),)
    return answer


def near_twins(seed, count, length=24):
    """Rows that branch off each other anywhere, with edits that are sometimes shared and sometimes overlap."""
    rng = random.Random(seed)
    vectors = torch.randn(2, 32, generator=torch.Generator().manual_seed(seed))
    rows = []
    for _ in range(count):
        parent = rng.choice(rows) if rows else Row(Encoded("", ()))
        tokens = parent.prompt.tokens[: rng.choice([length, rng.randrange(length)])]
        tokens += tuple(rng.randrange(7, 400) for _ in range(rng.randint(length // 2, length) - len(tokens)))
        edits = [edit for edit in parent.edits if max(edit.positions) < len(tokens)][:2]
        if rng.random() < 0.6:
            make = rng.choice([Edit.overwrite, Edit.add, Edit.project_out])
            strength = () if make == Edit.overwrite else (rng.choice([0.5, 1]),)
            vector = rng.choice([vectors, vectors[0], vectors[1]])
            edits.append(make(rng.randrange(-1, 4), rng.sample([2, 5, 9, len(tokens) - 1], 2), vector, *strength))
        rows.append(Row(Encoded("", tokens), edits))
    return rows


def assert_scores_match(runtime, rows):
    continuations = [(30, 40 + index % 2, 50)[: 1 + index % 3] for index in range(len(rows))]
    expected = [logprob_by_hand(runtime.model, *pair) for pair in zip(rows, continuations, strict=True)]
    assert [score.logprob for score in runtime.score(rows, continuations)] == pytest.approx(expected, abs=2e-4)


def assert_generations_match(runtime, rows, count=4):
    expected = [greedy_by_hand(runtime.model, row, count) for row in rows]
    assert [answer.tokens for answer in runtime.generate(rows, max_tokens=count)] == expected
