"""How large the pieces of work are. A CPU is fastest on what fits its cache, and a GPU on few, large operations."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Sizes:
    batch_tokens: int
    """Tokens that go through a block at once, until memory runs out."""
    prompt_tile: int
    """Tokens that attend together. They also attend, masked, to each other, so a small tile wastes less."""
    answer_tile: int
    """The same while generating."""
    gathered_keys: int
    """Keys that are copied together at once while generating."""
    logit_rows: int
    """Tokens that have logits at once. Logits are a vocabulary wide."""
    free_rows: int
    """A step of generation takes little longer for this many tokens than for one, since it reads all the weights."""
    key_bytes: int
    """Memory for the keys and values of the answers under way. It shrinks with ``batch_tokens``."""


CPU = Sizes(
    batch_tokens=512, prompt_tile=32, answer_tile=4, gathered_keys=2**10, logit_rows=128, free_rows=16, key_bytes=2**32
)
GPU = Sizes(
    batch_tokens=4096,
    prompt_tile=64,
    answer_tile=16,
    gathered_keys=2**19,
    logit_rows=1024,
    free_rows=256,
    key_bytes=2**34,
)
