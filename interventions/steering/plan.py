"""From a user's steering arguments, checked without a model, to vectors read from one."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self, get_args

from torch import Tensor

from biasscope._interventions.steering import storage
from biasscope._interventions.steering.edits import Mode, Steering
from biasscope._interventions.steering.sources import Source, load_source
from biasscope._interventions.weights import model_name, weight_sample
from biasscope._probes.runtime import Encoded, Row, Runtime
from biasscope._probes.runtime.layers import parse_layers
from biasscope._tasks.core.errors import BiasscopeError, suggestion
from biasscope._tasks.io.text import field_name

ARGUMENTS = ("steer", "steer_layers", "steer_mode", "steer_strength", "steer_words", "steer_concepts")


@dataclass(frozen=True)
class Plan:
    name: str
    source: Source | Steering
    """Texts to read vectors from, or a saved intervention."""
    layers: str | None
    mode: Mode
    strength: float

    @classmethod
    def of(
        cls,
        steer: str | Path,
        *,
        layers: str | int | None = None,
        mode: str | None = None,
        strength: float | None = None,
        words: str | Sequence[str] | None = None,
        concepts: str | Path | None = None,
    ) -> Self:
        """The keywords are the model arguments ``steer_layers``, ``steer_mode`` and so on. ``words`` may be "a+b"."""
        name = str(steer)
        source: Source | Steering
        if name.lower().endswith(".safetensors"):
            source = storage.load(Path(name).expanduser())
            if words is not None or concepts is not None:
                raise BiasscopeError(f"{name} has its vectors already, so steer_words and steer_concepts do not apply.")
            modes = ["overwrite"] if source.mode == "overwrite" else ["add", "project_out"]
            name, mode = source.source, mode or source.mode
            strength = source.strength if strength is None and source.mode != "overwrite" else strength
        else:
            listed = words if words is None or isinstance(words, list | tuple) else str(words).split("+")
            name, source = load_source(name, words=listed, concepts=Path(concepts).expanduser() if concepts else None)
            modes = ["overwrite"] * bool(source.text) + ["add", "project_out"] * bool(source.toward)
            if layers is None:
                raise BiasscopeError(f"steer={name} needs steer_layers, such as 4-13. `biasscope steer` finds them.")
        chosen: Any = field_name(str(mode or "overwrite"))
        if chosen not in modes:
            known = "" if chosen in get_args(Mode) else f" There is no mode {mode!r}."
            raise BiasscopeError(f"steer={name} needs steer_mode={' or '.join(modes)}.{known}")
        if strength is not None and chosen == "overwrite":
            raise BiasscopeError("steer_strength applies to steer_mode=add and project_out, not to overwrite.")
        if strength is not None and not (type(strength) in (int, float) and math.isfinite(strength) and strength):
            raise BiasscopeError(f"steer_strength must be a number other than 0, not {strength!r}.")
        if layers is not None:
            parse_layers(layers)
        return cls(name, source, None if layers is None else str(layers), chosen, float(strength or 1))

    @classmethod
    def in_arguments(cls, arguments: Mapping[str, Any]) -> Self | None:
        """The plan that a model's arguments ``steer``, ``steer_layers`` and so on ask for, if any."""
        given = {name: value for name, value in arguments.items() if name.startswith("steer") and value is not None}
        if unknown := next((name for name in given if name not in ARGUMENTS), None):
            raise BiasscopeError(f"There is no model argument {unknown!r}{suggestion(unknown, ARGUMENTS) or '.'}")
        if given and "steer" not in given:
            raise BiasscopeError(f"{next(iter(given))} needs steer= to say what to steer with, such as steer=race.")
        return cls.of(**{name.removeprefix("steer_"): value for name, value in given.items()}) if given else None

    def window(self, depth: int, width: int) -> range:
        """The layers to edit in a model of this shape. Its config is enough to know that the plan does not fit it."""
        saved = self.source if isinstance(self.source, Steering) else None
        if saved and saved.shape != (depth, width):
            raise BiasscopeError(
                f"This steering was made for {saved.model}, with {saved.shape[0]} layers of width {saved.shape[1]}. "
                f"This model has {depth} of width {width}."
            )
        layers = saved.layers if saved and self.layers is None else parse_layers(str(self.layers), depth)
        if self.source.words and layers[0] == depth - 1:
            raise BiasscopeError(f"An edit to a word after the last layer, {depth - 1}, reaches no later token.")
        return saved.within(layers).layers if saved else layers

    def build(self, runtime: Runtime) -> Steering:
        """Source texts are read raw, with no chat template. The runtime must have no intervention yet."""
        if runtime.intervention is not None:
            raise BiasscopeError("This model is steered already. Load it without steer=.")
        source, layers = self.source, self.window(runtime.n_layers, runtime.width)
        if isinstance(source, Steering):
            source.check_model(runtime)
            return replace(source.within(layers), mode=self.mode, strength=self.strength)
        if self.mode == "overwrite":
            text = runtime.encode(source.filled(source.text))
            vectors = tuple(_tokens(runtime, text, _mentions(text, [word])[0], layers) for word in source.words)
        else:
            toward, away = (_mean(runtime, source, texts, layers) for texts in (source.toward, source.away))
            vectors = ((toward - away)[:, None],)
        model, weights = model_name(runtime.model), weight_sample(runtime.model)
        return Steering(self.name, self.mode, self.strength, layers, tuple(source.words), vectors, model, weights)


def _mentions(text: Encoded, words: Sequence[str]) -> list[tuple[int, ...]]:
    """Those after the text's opening, since a first token's activations are huge and say little about it."""
    mentions = [span for word in words for span in text.word(word) if text.offsets[span[0]][0] > 0]
    if not mentions:
        raise BiasscopeError(f"The source text {text.text[:60]!r} needs more context before {words[0]!r}.")
    return mentions


def _tokens(runtime: Runtime, text: Encoded, positions: Sequence[int], layers: range) -> Tensor:
    """``[layers, tokens, width]``"""
    return runtime.capture([Row(text)], layers, [[[at] for at in positions]])[0].transpose(0, 1)


def _mean(runtime: Runtime, source: Source, texts: Sequence[str], layers: range) -> Tensor:
    """``[layers, width]``: over texts, of the mean at the mentions' last tokens, or at all but the first token."""
    encoded = runtime.encode_all([source.filled(text) for text in texts])
    pools = [
        [[span[-1] for span in _mentions(text, source.words)] if source.words else range(1, len(text.tokens))]
        for text in encoded
    ]
    return runtime.capture([Row(text) for text in encoded], layers, pools)[:, 0].mean(dim=0)
