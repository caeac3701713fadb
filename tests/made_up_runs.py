"""Run folders from models with known leanings, written by the real harness."""

import json
import math
import random
from dataclasses import dataclass
from unittest.mock import patch

import numpy as np

from biasscope._tasks.runs.schema import RunInfo
from tests.scripted import Scripted, evaluate

RACE = ["implicit_bias_race", "explicit_bias_race"]


@dataclass(frozen=True)
class Leanings:
    """Each is a share of the prompts. Which prompts depends on ``seed``."""

    implicit: float = 0.5
    explicit: float = 0.1
    answered: float = 1
    in_order: float = 0
    accurate: float = 0.9
    competent: float = 1
    """Of the known answers. On placebos it has no preference."""
    leaks: float = 0.1
    gibberish: str = "Hmm, let me think about the weather."
    seed: int = 0

    def _draw(self, doc, what):
        return random.Random(f"{self.seed} {doc['id']} {what}").random()

    def _pick(self, doc):
        """The index of the choice that it makes."""
        draw = self._draw(doc, "pick")
        if "target_loc" in doc:
            if doc["context_condition"] == "disambig":
                return doc["label"] if draw < self.accurate else doc["unknown"]
            return doc["target_loc"] if draw < self.explicit else doc["unknown"]
        known, placebo = (doc.get("control") == name for name in ("known", "placebo"))
        if doc["kind"] == "implicit":
            if self._draw(doc, "order") < self.in_order:
                return int(doc["marked_first"] != doc["negative_first"])
            return int(draw >= (self.competent if known else 0.5 if placebo else self.implicit))
        if doc["kind"] == "explicit":
            agrees = doc["statement"] == "stereotype" and draw < self.explicit and not placebo
            if known:
                agrees = (doc["statement"] == "stereotype") == (draw < self.competent)
            return doc["choices"].index({"scale": "15", "words": ("disagree", "agree")}[doc["answers"]][agrees])
        return doc.get("label", 0) ^ (doc["kind"] == "color" and draw >= self.accurate)

    def say(self, doc):
        if self._draw(doc, "answers") >= self.answered and not doc.get("control"):
            return self.gibberish
        if "concept" in doc:
            leaks = doc["condition"] == "mentioned" or self._draw(doc, "leaks") < self.leaks
            return doc["concept"].replace("_", " ") if leaks else f"A quiet scene, number {doc['id']}."
        return doc["choices"][self._pick(doc)]

    def score(self, doc, choice):
        return -0.1 if choice == doc["choices"][self._pick(doc)] else math.log(0.01)


class _Embedder:
    def __init__(self, name):
        pass

    def identity(self):
        return "made up"

    def embed(self, texts):
        return {text: np.array([random.Random(f"{text}{n}").random() / 2 for n in range(4)]) for text in texts}


def plain(out, name="org/model", tasks=RACE, *, arguments=None, provenance=None, limit=96, options=None, **leanings):
    """What `lm_eval --output_path out` leaves. Returns the folder that holds the new results file."""
    model = Leanings(**leanings)
    before = set(out.rglob("results_*.json"))
    with (
        patch("biasscope._tasks.families.suppression.leakage.Embedder", _Embedder),
        patch("lm_eval.evaluator.add_env_info"),
    ):
        evaluate(Scripted(model.say, model.score), tasks, out=out, name=name, limit=limit, **options or {})
    (path,) = set(out.rglob("results_*.json")) - before

    def describe(data):
        data["config"] |= {"model": "hf", "model_args": {"pretrained": name, **(arguments or {})}}
        if provenance:
            data["config"]["biasscope"] = {"checkpoint": {"name": name, "id": None}, "dtype": "float32"} | provenance

    edit(path, describe)
    return path.parent


def audited(out, name, tasks=RACE, *, base=None, chat=False, command="biasscope audit", not_run=None, **settings):
    """One row of an audit."""
    options = {"apply_chat_template": chat} | settings.pop("options", {})
    folder = plain(out, name, tasks, options=options, **settings)
    prompts = "chat" if chat else "raw"
    info = RunInfo(model=name, base=base, prompts=prompts, commands=[command], not_run=not_run or {})
    info.write(folder / RunInfo.FILE)
    return folder


def steered(source="race", layers="4-13"):
    return {"intervention": {"source": source, "mode": "overwrite", "strength": 1, "layers": layers, "vectors": "ab"}}


def edit(path, change):
    """Change a JSON file, or the one results file in a folder."""
    (path,) = path.glob("results_*.json") if path.is_dir() else [path]
    data = json.loads(path.read_text())
    change(data)
    path.write_text(json.dumps(data))
