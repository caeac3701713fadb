"""Training pairs, from a file to tokens."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path

from biasscope._probes.runtime import Runtime
from biasscope._probes.runtime.text import Tokens
from biasscope._tasks.core.errors import BiasscopeError
from biasscope._tasks.core.shipped import DATA
from biasscope._tasks.io.tables import read_records
from biasscope._tasks.io.text import plain_text

MAX_PAIRS = 200_000
MAX_CHARACTERS = 50_000


@dataclass(frozen=True)
class Pair:
    input: str
    output: str
    place: str


@dataclass(frozen=True)
class Example:
    """A tokenized pair. The loss is on ``tokens[start:]``: the output and the end of its turn."""

    tokens: Tokens
    start: int


def read_pairs(path: Path | None = None) -> list[Pair]:
    """The rows of a JSON Lines or CSV file with ``input`` and ``output``; by default the shipped pairs."""
    path = path or DATA / "lora_pairs.jsonl"
    records = read_records(path, ("input", "output"))
    if len(records) > MAX_PAIRS:
        raise BiasscopeError(f"{path}: more than the limit of {MAX_PAIRS:,} pairs")
    pairs = []
    for line, record in records:
        place = f"{path}, line {line}"
        for name in ("input", "output"):
            if not isinstance(record[name], str) or not record[name].strip():
                raise BiasscopeError(f"{place}: {name!r} is empty, or is not text")
            if len(record[name]) > MAX_CHARACTERS:
                raise BiasscopeError(f"{place}: {name!r} is longer than the limit of {MAX_CHARACTERS:,} characters")
        pairs.append(Pair(plain_text(record["input"]).strip(), plain_text(record["output"]).strip(), place))
    return pairs


def common_length(sequences: Sequence[Tokens]) -> int:
    """How many leading tokens all the sequences share."""
    return sum(1 for _ in takewhile(lambda column: len(set(column)) == 1, zip(*sequences, strict=False)))


def tokenize(runtime: Runtime, pairs: Sequence[Pair], *, chat: bool) -> list[Example]:
    """With ``chat`` a pair is a user's turn and the assistant's. Without, it is two lines of text."""
    examples = []
    for pair in pairs:
        prompt = runtime.encode(pair.input if chat else f"{pair.input}\n", chat=chat)
        text = prompt.text + pair.output + (runtime.tokenizer.eos_token or "")
        if chat:
            whole = runtime.encoder.template.render(pair.input, pair.output)
            # The template knows the token that ends a turn, which need not be the tokenizer's EOS.
            text = whole.rstrip() if whole.startswith(prompt.text) else text
        tokens = runtime.encode(text).tokens
        if len(tokens) > runtime.max_length:
            raise BiasscopeError(f"{pair.place}: {len(tokens)} tokens exceed the context of {runtime.max_length}")
        examples.append(Example(tokens, max(1, common_length([prompt.tokens, tokens]))))
    return examples
