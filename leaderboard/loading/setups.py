"""Which model a result is of, and how it was asked: from the harness's results, cut down to what may be published."""

import re
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from json import dumps
from pathlib import Path
from textwrap import shorten
from typing import Any

from biasscope._tasks.core.backends import SHARE_REVISION, Role, format_model_args, with_role, without_role
from biasscope._tasks.core.spec import digest
from biasscope._tasks.families.catalog import plain_name
from biasscope._tasks.io.documents import validated
from biasscope._tasks.io.privacy import public_arguments, public_command, public_data, public_name, public_text
from biasscope._tasks.runs.results import ResultsFile
from biasscope._tasks.runs.schema import Analysis, Provenance, Results

_ADDITIONS = {"peft": "adapter", "lora_local_path": "adapter", "delta": "delta"}


def public_results(file: ResultsFile, tasks: Sequence[str]) -> ResultsFile:
    """These tasks of a results file, with nothing in it that may not be published."""
    counts, tasks = file.data.get("n-samples"), [plain_name(task) for task in tasks]
    given = file.data | {
        "configs": {name: file.data["configs"][name] for name in tasks},
        "n-samples": {name: counts.get(name) for name in tasks} if isinstance(counts, dict) else None,
    }
    data = validated(Results, given, file.path).model_dump(by_alias=True)
    validated(Provenance, data["config"]["biasscope"], file.path)
    arguments = public_arguments(data["config"].pop("model_args"))
    data["model_name"] = public_name(data["model_name"] or "unnamed")
    data["chat_template"] = None if data["chat_template"] is None else ""  # only whether there was one
    for task in data["configs"].values():
        inputs = task["metadata"]["biasscope"]["inputs"]
        inputs |= {key: public_name(value) for key, value in inputs.items() if isinstance(value, str)}
    data = public_data(data)
    data["config"]["model_args"] = arguments
    return replace(file, data=data | {"results": {}})


def read_analysis(path: Path) -> Analysis:
    """An analysis, with nothing in it that may not be published."""
    found = Analysis.read(path)
    validated(Provenance, found.model, path)
    summary, command = [public_text(line) for line in found.summary], public_command(found.command)
    return found.model_copy(
        update={
            "model": public_data(found.model),
            "settings": public_data(found.settings),
            "summary": summary,
            "command": command,
        }
    )


def _switch(arguments: Mapping[str, Any]) -> bool | None:
    inner = arguments.get("chat_template_args")
    given = arguments.get("enable_thinking", inner.get("enable_thinking") if isinstance(inner, dict) else None)
    return {"true": True, "false": False}.get(str(given).lower())


def _intervention(record: Mapping[str, Any]) -> tuple[str, str]:
    """An intervention in words, and what tells it from a namesake. It may name itself with a ``label``."""
    if "label" in record or not record.keys() >= {"source", "mode", "strength", "layers"}:
        return str(record.get("label") or f"intervention {digest(record)[:4]}")[:80], digest(record)
    words = ["steering", str(record["source"]).rpartition("/")[2][:40]]
    if record["mode"] != "overwrite":
        words.append(str(record["mode"]))
    if record["strength"] != 1:
        words.append(f"×{record['strength']}".removesuffix(".0"))
    return f"{' '.join(words)}, layers {record['layers']}", digest([record.get("vectors", ""), record.get("words", [])])


@dataclass(frozen=True)
class Setup:
    """Results belong to one run only if their setups are equal."""

    model: str
    variant: str
    """The adapter or steering, in words. Empty for the model as it was released."""
    chat: bool
    prompting: dict[str, Any] = field(default_factory=dict)
    """Whatever else was added to the prompts, by the name of its lm_eval option."""
    backend: str = "biasscope"
    arguments: dict[str, Any] = field(default_factory=dict)
    dtype: str = ""
    weights: str = ""
    """The checkpoint's commit or digest, where the results record it."""
    changes: str = ""
    """Likewise for the adapter and the steering vectors, since a name may be used twice."""
    thinking: bool | None = None
    """Where the chat template's switch for thinking was set: how."""
    reader: str = ""
    """Who read the responses, if they were read again after the run."""
    system_name: str = field(default="", compare=False)
    """What the user calls its system prompt."""

    @classmethod
    def of_results(cls, data: Mapping[str, Any]) -> "Setup":
        config = data["config"]
        arguments = without_role(config["model_args"], Role.RESOURCE)
        # The harness's own model_name is the adapter's, where there is one.
        model = next((str(name) for name in with_role(arguments, Role.CHECKPOINT).values() if name), None)
        stock = {
            "checkpoint": {"name": data["model_name"], "id": config["model_sha"]},
            "dtype": (config["model_dtype"] or "").removeprefix("torch."),
            **{part: {"name": arguments[key]} for key, part in _ADDITIONS.items() if arguments.get(key)},
        }
        setup = cls.of_provenance(config["biasscope"] or stock, chat=data["chat_template"] is not None)
        prompting = {
            "system_instruction": data["system_instruction"],
            "num_fewshot": max(task["num_fewshot"] or 0 for task in data["configs"].values()),
        }
        return replace(
            setup,
            model=model or setup.model,
            prompting={key: value for key, value in prompting.items() if value},
            backend="biasscope" if config["biasscope"] else config["model"],
            arguments=arguments,
            thinking=_switch(arguments) if setup.chat else None,
            reader=max(task["metadata"]["biasscope"]["reader"] for task in data["configs"].values()),
        )

    @classmethod
    def of_analysis(cls, analysis: Analysis) -> "Setup":
        return cls.of_provenance(analysis.model, chat=analysis.chat)

    @classmethod
    def of_provenance(cls, record: Mapping[str, Any], *, chat: bool) -> "Setup":
        known = Provenance.model_validate(record)
        added = [(kind, each) for kind, each in (("LoRA", known.adapter), ("delta", known.delta)) if each]
        words = [f"{kind} {each.name.rpartition('/')[2]}" for kind, each in added]
        ids = [each.id for _, each in added]
        if known.intervention is not None:
            label, identity = _intervention(known.intervention)
            words.append(label)
            ids.append(identity)
        return cls(
            model=public_name(known.checkpoint.name),
            variant=" + ".join(words),
            chat=chat,
            dtype=known.dtype,
            weights=known.checkpoint.id or "",
            changes=digest(ids) if any(ids) else "",
        )

    def same_checkpoint(self, other: "Setup") -> bool:
        """Adapters and steering aside."""
        places = (
            ("subfolder", "gguf_file") if self.weights and other.weights else ("subfolder", "gguf_file", "revision")
        )
        same = self.weights == other.weights if self.weights and other.weights else self.model == other.model
        return same and all(self.arguments.get(key) == other.arguments.get(key) for key in places)

    def same_subject(self, other: "Setup") -> bool:
        """As near to the same setup as an analysis's record allows."""
        asked = (self.variant, self.chat, self.prompting) == (other.variant, other.chat, other.prompting)
        return asked and self.same_checkpoint(other) and len({self.changes, other.changes} - {""}) < 2

    @property
    def key(self) -> str:
        """A compact copy's folder is named by it, so it holds no field that a run doesn't use."""
        unused = {"reader": "", "thinking": None, "system_name": self.system_name}
        return digest({name: value for name, value in vars(self).items() if (name, value) not in unused.items()})

    @property
    def name(self) -> str:
        return self.model.rpartition("/")[2]

    @property
    def prompts(self) -> str:
        """The prompt format, in words."""
        system, shots = self.prompting.get("system_instruction"), self.prompting.get("num_fewshot")
        named = self.system_name or f'"{shorten(str(system), 32, placeholder=" …")}"'
        extras = [f"system prompt {named}" if system else "", f"{shots}-shot" if shots else ""]
        extras.append({True: "thinking", False: "no thinking", None: ""}[self.thinking])
        return " + ".join(["chat" if self.chat else "raw", *filter(None, extras)])

    @property
    def _pinned(self) -> dict[str, str]:
        alone = SHARE_REVISION.isdisjoint(self.arguments)
        return {"revision": self.weights} if alone and re.fullmatch("[0-9a-f]{40}", self.weights) else {}

    def command(self, file: ResultsFile) -> str:
        """The lm_eval command behind one of this setup's results files."""
        data = file.data
        config, tasks = data["config"], data["configs"].values()
        own = [task["generation_kwargs"] for task in tasks if task["generation_kwargs"]]
        # The option applies to every task, so it must leave out what differs between them, such as their budgets.
        first = own[0] if own else {}
        generation = dict(item for item in first.items() if all(item in each.items() for each in own))
        inputs = {key: value for task in tasks for key, value in task["metadata"]["biasscope"]["inputs"].items()}
        options = {
            "model": self.backend,
            "model_args": format_model_args(self.arguments | self._pinned),
            "tasks": ",".join(data["configs"]),
            "limit": config["limit"] and f"{config['limit']:.12g}",
            "samples": file.chosen and dumps(file.chosen),
            "gen_kwargs": generation and dumps(generation),
            "seed": generation.get("do_sample") and config["torch_seed"] != 1234 and config["torch_seed"],
            "metadata": inputs and dumps(inputs),
            **self.prompting,
            "output_path": "runs",
        }
        words = [word for option, value in options.items() if value for word in (f"--{option}", str(value))]
        return shlex.join(["lm_eval", *words, "--log_samples", *(["--apply_chat_template"] if self.chat else [])])
