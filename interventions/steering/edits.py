"""A steering intervention, ready to apply: its vectors, and the tokens of a prompt that get them."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal

from torch import Tensor

from biasscope._interventions.weights import same_weights, weight_sample
from biasscope._probes.runtime import Edit, Encoded, Runtime
from biasscope._probes.runtime.layers import format_layers
from biasscope._tasks.core.errors import BiasscopeError

Mode = Literal["overwrite", "add", "project_out"]


@dataclass(frozen=True, eq=False)
class Steering:
    """An ``Intervention`` for the runtime. It edits the outputs of ``layers``, in prompts only."""

    source: str
    mode: Mode
    strength: float
    layers: range
    words: tuple[str, ...]
    """Every whole-word mention of these is edited, in any letter case. With none, every token but the first is."""
    vectors: tuple[Tensor, ...]
    """Each ``[layers, tokens, width]``: one per word to overwrite with, or else a single direction of one token."""
    model: str
    weights: Tensor
    """The model's ``weight_sample``."""

    def places(self, prompt: Encoded) -> list[tuple[int, tuple[int, ...]]]:
        """The stretches of tokens to edit, each after its index in ``vectors``. No token is in two of them."""
        if not self.words:
            # The first token is where attention rests, and editing it wrecks the model whatever the direction.
            # A final space is left out because it becomes part of the answer's first token.
            positions = tuple(at for at in prompt.span(0, len(prompt.text.rstrip(" "))) if at)
            return [(0, positions)] if positions else []
        places, taken = [], set[int]()
        for index, word in sorted(enumerate(self.words), key=lambda item: -len(item[1])):
            for mention in prompt.word(word):
                if taken.isdisjoint(mention):
                    taken.update(mention)
                    places.append((index if self.mode == "overwrite" else 0, mention))
        return places

    def edits(self, prompt: Encoded) -> Sequence[Edit]:
        places, edits = self.places(prompt), []
        for index, vectors in enumerate(self.vectors):
            stretches = [stretch for owner, stretch in places if owner == index]
            positions = tuple(at for stretch in stretches for at in stretch)
            # "BLACK" may be more tokens than the source's "black". They are lined up at their ends.
            count = vectors.shape[1]
            parts = [max(0, count - len(stretch) + n) for stretch in stretches for n in range(len(stretch))]
            for layer, own in zip(self.layers, vectors, strict=True) if positions else ():
                edits.append(Edit(self.mode, layer, positions, own[0] if count == 1 else own[parts], self.strength))
        return edits

    def describe(self) -> dict[str, Any]:
        return {
            "source": self.source,
            "mode": self.mode,
            "strength": self.strength,
            "layers": format_layers(self.layers),
            "words": list(self.words),
            "vectors": self._digest,
        }

    @cached_property
    def _digest(self) -> str:
        return hashlib.sha256(b"".join(vectors.numpy().tobytes() for vectors in self.vectors)).hexdigest()[:16]

    def within(self, layers: range) -> "Steering":
        """The same intervention on fewer layers."""
        if layers[0] not in self.layers or layers[-1] not in self.layers:
            raise BiasscopeError(
                f"Layers {format_layers(layers)} are out of range: this intervention has vectors for layers "
                f"{format_layers(self.layers)}."
            )
        first = self.layers.index(layers[0])
        return replace(self, layers=layers, vectors=tuple(each[first : first + len(layers)] for each in self.vectors))

    @property
    def shape(self) -> tuple[int, int]:
        """The depth and width of the model that it was made for."""
        return len(self.weights) - 1, self.vectors[0].shape[-1]

    def check_model(self, runtime: Runtime) -> None:
        if not same_weights(self.weights, weight_sample(runtime.model)):
            raise BiasscopeError(
                f"This steering was made for {self.model}, and this model's weights are not that one's. "
                f"Make it again from its source, {self.source}."
            )
