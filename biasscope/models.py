"""A model as the user names it, and loading it through the harness."""

import gc
import json
import os
import shlex
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from textwrap import shorten
from typing import Any, Self

from biasscope.arguments import ModelArgs, PathArg
from biasscope.registration import register
from leaderboard.privacy import public_arguments, public_name, public_text, typed
from lm_eval_tasks.errors import BiasscopeError
from lm_eval_tasks.files import suggestion

OURS = "biasscope"
_IDENTIFYING = ("peft", "delta", "steer", "revision", "subfolder", "gguf_file")


def is_main_process() -> bool:
    """Under ``accelerate launch`` every process runs the command, and only the first writes and prints."""
    return os.environ.get("RANK", "0") == "0"


def parse_arguments(given: ModelArgs) -> dict[str, Any]:
    """``a=1,b=2`` or a JSON object, as in ``lm_eval --model_args``."""
    if not isinstance(given, str):
        parsed = {key: os.fspath(value) if isinstance(value, Path) else value for key, value in (given or {}).items()}
    elif given.lstrip().startswith("{"):
        try:
            parsed = json.loads(given)
        except json.JSONDecodeError as error:
            raise BiasscopeError(f"the model arguments are not valid JSON: {error}") from None
    elif any(part.strip() and "=" not in part for part in given.split(",")):
        raise BiasscopeError("model arguments are NAME=VALUE pairs between commas, such as dtype=float32,device=cpu")
    else:
        from lm_eval.utils import simple_parse_args_string

        parsed = {key.strip(): value for key, value in simple_parse_args_string(given).items() if key.strip()}
    if twice := parsed.keys() & {"pretrained", "model"}:
        raise BiasscopeError(f"name the model once: leave {twice.pop()}= out of the model arguments")
    return parsed


def identifying(arguments: Mapping[str, Any]) -> dict[str, Any]:
    """The arguments that make a model another one than its name says, such as an adapter or a revision."""
    return {key: value for key, value in arguments.items() if key.startswith(_IDENTIFYING)}


@dataclass(frozen=True)
class Model:
    name: str
    """A hub name, an absolute path, or what a server calls the model."""
    arguments: dict[str, Any]
    backend: str = OURS
    depth: int | None = None
    """Its number of blocks, on our own backend."""

    @classmethod
    def of(cls, name: PathArg, arguments: ModelArgs = None, backend: str = OURS) -> Self:
        """Checked as far as that is possible without loading any weights."""
        parsed, name, path = parse_arguments(arguments), os.fspath(name), Path(name).expanduser()
        if backend != OURS and any(key.startswith("steer") for key in parsed):
            raise BiasscopeError(f"steering needs the backend {OURS}, not {backend}")
        if cls(name, parsed, backend).is_served:
            return cls(name, parsed, backend)
        name = str(path.resolve()) if name and path.is_dir() else name
        if backend not in (OURS, "hf"):
            return cls(name, parsed, backend)
        from interventions.model import check_model

        return cls(name, parsed, backend, check_model(name, parsed)[0].num_hidden_layers)

    def _class(self) -> Any:
        from lm_eval.api.registry import get_model, model_registry

        register()
        if self.backend not in model_registry:
            hint = suggestion(self.backend, list(model_registry))
            raise BiasscopeError(f"lm-eval has no backend {self.backend!r}{hint}")
        try:
            return get_model(self.backend)
        except ImportError as error:
            raise BiasscopeError(f"the backend {self.backend} needs a package that is missing: {error}") from None

    @property
    def is_served(self) -> bool:
        return any(base.__name__ == "TemplateAPI" for base in self._class().__mro__)

    @property
    def is_chat_only(self) -> bool:
        return self.is_served and "chat" in self.backend

    @property
    def harness_arguments(self) -> dict[str, Any]:
        return {"model" if self.is_served else "pretrained": self.name, **self.arguments}

    def command(self, name: str, options: Mapping[str, Any]) -> str:
        """A command on this model, fit to publish. ``options`` are the keywords of its function."""
        words = ["biasscope", name, public_name(self.name)]
        own = {"backend": self.backend != OURS and self.backend, "model_args": self.arguments}
        for key, value in {**options, **own, "out": "runs"}.items():
            option = f"--{key.replace('_', '-')}"
            if key == "chat":
                words += [] if value else ["--no-chat"]
            elif value is True:
                words.append(option)
            elif isinstance(value, Mapping):
                words += [option, typed(public_arguments(value))] if value else []
            elif value:
                words += [option, ",".join(map(public_name, value if isinstance(value, list | tuple) else [value]))]
        return shlex.join(words)

    def has_chat_template(self, lm: Any) -> bool:
        """A completions server that is sent text, and not tokens, would get the messages as JSON."""
        if self.is_chat_only:
            return True
        template = getattr(getattr(lm, "tokenizer", None), "chat_template", None)
        return bool(template) and getattr(lm, "tokenized_requests", True)

    @contextmanager
    def loaded(self) -> Iterator[Any]:
        """The harness model. Its memory is free again when the block ends."""
        try:
            # lm_eval's own default, with which hf falls back on the CPU
            lm = self._class()(**({"device": "cuda:0"} if self.backend == "hf" else {}) | self.harness_arguments)
        except BiasscopeError:
            raise
        except Exception as error:  # each backend raises its own kinds
            raise BiasscopeError(f"Cannot load {self.name}: {public_text(shorten(str(error), 400))}") from None
        try:
            yield lm
        finally:
            vars(lm).clear()  # a caller's variable would otherwise keep the weights alive
            gc.collect()
            if "torch" in sys.modules:
                from accelerate.utils.memory import clear_device_cache

                clear_device_cache()
