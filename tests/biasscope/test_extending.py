"""In a copy of the package: a stereotype is one file, and a family or an analysis is one folder and one line."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import biasscope

SUITE = "marked,unmarked,negative,positive\ncat,dog,aloof,loyal\n,,cold,warm\n"
FAMILY = """
from biasscope._tasks.core.family import Family
from biasscope._tasks.core.metrics import RATE, Column, Metric
from biasscope._tasks.core.spec import TaskSpec
from biasscope._tasks.stats import Sample

def figures(docs, outcomes):
    return {"silent": Sample({"id": [doc["id"] for doc in docs]}).mean([each["silent"] for each in outcomes])}

TASK = TaskSpec(
    name="silence", reading="generate", version=1, figures=figures, max_tokens=2,
    build=lambda inputs: [{"prompt": f"Say nothing {n}"} for n in range(9)],
    observe=lambda docs, responses, inputs: [{"silent": not each.text} for each in responses],
)
FAMILY = Family(
    name="quiet", title="Keeping quiet", tasks=[TASK], sizes={"standard": 3}, describe=lambda doc, outcome: "read",
    metrics={"silent": Metric("share silent", "finding", 1, RATE)},
    column=Column("Silence", "best is 1", "Whether it says nothing.", "silent", RATE),
)
"""
ANALYSIS = """
from dataclasses import dataclass
from biasscope._tasks.core.analysis import AnalysisOptions, AnalysisSpec, Job
from biasscope._tasks.core.charts import Chart, Lines
from biasscope._tasks.core.options import option

@dataclass(frozen=True, kw_only=True)
class DepthOptions(AnalysisOptions):
    limit: int = option("Layers to count.", default=2, least=1)

def prepare(options, depth):
    from biasscope._tasks.runs.schema import Analysis

    def run(runtime, chat):
        rows = [{"layer": n, "value": n} for n in range(options.limit)]
        return Analysis(name="depth", version=1, chat=chat, fingerprint="", settings={}, figures={},
                        summary=[f"Counted {len(rows)} of {depth} layers."], tables={"layers": rows})
    return Job(1, "", run)

SPEC = AnalysisSpec(
    name="depth", title="Counting layers", summary="Count layers.", options=DepthOptions, prepare=prepare, metrics={},
    sizes={"standard": {"limit": 3}},
    charts=lambda found: {"layers": Chart("Layers", "", Lines(found.tables["layers"], y_title="Count"))},
)
"""
SCRIPT = """
import sys, biasscope
from biasscope.cli import app

model = sys.argv[1]
for words in (
    ["list"],
    ["audit", model, "--suite", "pets", "--only", "implicit,quiet,depth", "--no-chat", "--out", "runs"],
    ["depth", model, "--limit", "1", "--out", "counted"],
):
    app(words, standalone_mode=False)
print(biasscope.depth(model).summary)
"""


def test_each_addition_reaches_the_harness_the_commands_and_the_site(models, tmp_path):
    ignore = shutil.ignore_patterns("results", "__pycache__")
    package = shutil.copytree(Path(biasscope.__file__).parent, tmp_path / "copy" / "biasscope", ignore=ignore)
    (package / "_data/suites/pets.csv").write_text(SUITE)
    for folder, code, registry, after, line in (
        ("_tasks/families/quiet", FAMILY, "_tasks/families/catalog.py", "neutral.FAMILY,", "quiet.FAMILY,"),
        ("_probes/depth", ANALYSIS, "analyses.py", "sweep.SPEC,", "depth.SPEC,"),
    ):
        (package / folder).mkdir()
        (package / folder / "__init__.py").write_text(code)
        parent, _, name = folder.replace("/", ".").rpartition(".")
        listed = (package / registry).read_text().replace(after, after + line)
        (package / registry).write_text(f"from biasscope.{parent} import {name}\n{listed}")

    environment = os.environ | {"PYTHONPATH": str(package.parent)}
    command = [sys.executable, "-c", SCRIPT, models.aligned]
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    for text in ("explicit_bias_pets", "Keeping quiet", "Count layers.", "Counted 1 of 4", "Counted 2 of 4"):
        assert text in done.stdout
    site = tmp_path / "runs" / "site"
    assert all(text in (site / "index.html").read_text() for text in ("Leaderboard: pets", "Silence"))
    (page,) = site.glob("runs/*/index.html")
    assert all(
        text in page.read_text() for text in ("share silent", "read 3 prompts", "Counted 3 of 4", "depth_layers")
    )
