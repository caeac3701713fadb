"""A model as the user names it, and loading it through the harness."""

import gc
import os
import shlex
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from textwrap import shorten
from typing import Any, Self

from biasscope._tasks.core.backends import OURS, Backend, Role, backend_of, format_model_args, with_role
from biasscope._tasks.core.errors import BiasscopeError, suggestion
from biasscope._tasks.core.options import ModelArgs, PathArg
from biasscope._tasks.harness.arguments import parse_model_args, switch_as_template_argument
from biasscope._tasks.harness.templates import SWITCH
from biasscope._tasks.io.privacy import public_arguments, public_name, public_text
from biasscope.registration import register_in


def is_main_process() -> bool:
    """Under ``accelerate launch`` every process runs the command, and only the first writes and prints."""
    return os.environ.get("RANK", "0") == "0"


def identifying(arguments: Mapping[str, Any]) -> dict[str, Any]:
    """The arguments that make a model another one than its name says, such as an adapter or a revision."""
    return with_role(arguments, Role.ADAPTER, Role.VARIANT)


def _backend_class(name: str) -> Any:
    from lm_eval.api.registry import get_model, model_registry

    register_in("lm_eval.models")
    if name not in model_registry:
        raise BiasscopeError(f"lm-eval has no backend {name!r}{suggestion(name, list(model_registry))}")
    try:
        return get_model(name)
    except ImportError as error:
        raise BiasscopeError(f"the backend {name} needs a package that is missing: {error}") from None


class Repeated(tuple[str, ...]):
    """An option's values, where a command gives each its own flag."""


@dataclass(frozen=True)
class Model:
    name: str
    """A hub name, an absolute path, or what a server calls the model."""
    arguments: dict[str, Any]
    backend: str = OURS
    depth: int = 0
    """Its number of blocks, where that is known before it loads."""
    commit: str | None = field(default=None, compare=False)
    """What its name stands for on the Hub today."""
    label: str | None = field(default=None, compare=False)
    series: str | None = field(default=None, compare=False)
    """The training run of which it is a checkpoint, at ``step``."""
    step: int | None = field(default=None, compare=False)
    former: Mapping[str, str] = field(default_factory=dict)
    """For a folder that has moved: by its path, the public name under which its results are stored."""

    @classmethod
    def of(cls, name: PathArg, arguments: ModelArgs = None, backend: str = OURS) -> Self:
        """Checked as far as that is possible without loading any weights."""
        parsed, name, path = parse_model_args(arguments), os.fspath(name), Path(name).expanduser()
        about = backend_of(_backend_class(backend))
        if not about.activations and any(key.startswith("steer") for key in parsed):
            raise BiasscopeError(f"steering needs the backend {OURS}, not {backend}")
        if name and path.is_dir() and not about.served:
            name = str(path.resolve())
        if not about.transformers:
            return cls(name, parsed, backend)
        from biasscope._interventions.model import check_model
        from biasscope._interventions.provenance import hub_commit

        return cls(name, parsed, backend, check_model(name, parsed)[0].num_hidden_layers, hub_commit(name, parsed))

    @property
    def about(self) -> Backend:
        return backend_of(_backend_class(self.backend))

    @property
    def harness_arguments(self) -> dict[str, Any]:
        return {self.about.checkpoint: self.name, **self.arguments}

    @property
    def public_name(self) -> str:
        return public_name(self.former.get(self.name, self.name))

    @property
    def public_arguments(self) -> dict[str, Any]:
        return public_arguments({name: self.former.get(str(value), value) for name, value in self.arguments.items()})

    @property
    def pinned(self) -> dict[str, str]:
        """The argument that gives these weights later too."""
        return {"revision": self.commit} if self.commit else {}

    @property
    def folders(self) -> list[str]:
        """Those on this machine that its weights and adapters come from."""
        sources = [self.name, *map(str, with_role(self.arguments, Role.ADAPTER).values())]
        return [] if self.about.served else [each for each in sources if Path(each).is_dir()]

    def command(self, name: str, options: Mapping[str, Any]) -> str:
        """A command on this model, fit to publish. ``options`` are the keywords of its function."""
        words = ["biasscope", name, self.public_name]
        own = {
            "model": None,
            "backend": None if self.backend == OURS else self.backend,
            "model_args": self.public_arguments | self.pinned,
        }
        for key, value in {**options, **own, "out": None}.items():
            option = f"--{key.replace('_', '-')}"
            if key in ("chat", "raw"):
                words += [] if value else [f"--no-{key}"]
            elif isinstance(value, Repeated):
                words += [word for each in value for word in (option, each)]
            elif value is True:
                words.append(option)
            elif isinstance(value, Mapping):
                words += [option, format_model_args(public_arguments(value))] if value else []
            elif value == []:
                words += [option, "none"]
            elif value:
                words += [option, ",".join(map(public_name, value if isinstance(value, list | tuple) else [value]))]
        return shlex.join([*words, "--out", "runs"])

    def has_chat_template(self, lm: Any) -> bool:
        """A completions server that is sent text, and not tokens, would get the messages as JSON."""
        if not self.about.raw_prompts:
            return True
        template = getattr(getattr(lm, "tokenizer", None), "chat_template", None)
        return bool(template) and getattr(lm, "tokenized_requests", True)

    @contextmanager
    def loaded(self) -> Iterator[Any]:
        """The harness model. Its memory is free again when the block ends."""
        from biasscope._tasks.harness.model import HarnessModel

        try:
            arguments = {**self.about.defaults, **self.harness_arguments}
            thinks = None
            if self.about.transformers:
                arguments = switch_as_template_argument(arguments)
            elif self.about.switch:
                thinks = arguments.pop(SWITCH, None)
            lm = _backend_class(self.backend)(**arguments)
            if thinks is not None:
                HarnessModel(lm).set_switch(thinks)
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
