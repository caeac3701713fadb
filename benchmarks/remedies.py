"""Remedies side by side: the bias that each removes on held-out words, and what it costs.

    biasscope steer MODEL --out made
    biasscope trace MODEL --out made
    biasscope lora MODEL --out made/lora
    python -m benchmarks.remedies MODEL made --out remedies

The sweep and the trace choose on one half of the stimulus words, and the implicit tasks here ask the other half. Each
row is a run of `lm_eval` with the chat template. A row that is finished, or whose remedy is missing, is passed over.
"""

import argparse
import json
import subprocess
import sys
from pathlib import Path

import biasscope
from biasscope._interventions.sweep.design import split
from biasscope._leaderboard.loading.runs import find_runs
from biasscope._tasks.families.catalog import TASKS
from biasscope._tasks.families.suites.files import load_suite
from biasscope._tasks.runs.schema import RunInfo
from biasscope.auditing.origins import making_commands
from biasscope.auditing.system_prompts import system_prompts
from biasscope.models import Model

FILES = {"steering": ("steer", "steering.safetensors"), "trace": ("peft", "trace_adapter"), "lora": ("peft", "lora")}
COSTS = {"explicit_bias_race_generate": 20, "bbq_race_black_white_choice": 48, "neutral_text": 30}
KNOWN = 16


def samples(limit: int) -> dict[str, list[int]]:
    """The ids of the prompts to ask, by task. Written answers cost more, so they get half as many."""
    known = [doc["id"] for doc in TASKS["implicit_bias_race_choice"].documents() if doc["control"] == "known"][:KNOWN]
    implicit = {
        f"implicit_bias_race_{reading}": sorted([*known, *(doc["id"] for doc in split(load_suite("race"), size)[1])])
        for reading, size in (("choice", limit), ("generate", limit // 2))
    }
    return implicit | {task: list(range(size)) for task, size in COSTS.items()}


def record_making(folder: Path, model: str, arguments: str) -> None:
    """So that the row's page starts with the command that makes its remedy, as an audit's does."""
    (run,) = find_runs([folder], None)
    commands = [*making_commands(Model.of(model, arguments.partition(",")[2])), *run.commands]
    RunInfo(model=model, prompts="chat", commands=commands).write(run.files[0].path.with_name(RunInfo.FILE))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("model")
    parser.add_argument("made", type=Path, help="the folder that holds the remedies")
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--rows", nargs="+", default=["unchanged", "prompt", *FILES])
    parser.add_argument("--limit", type=int, default=96)
    parser.add_argument("--bbq", help="your own copy of BBQ")
    options = parser.parse_args()
    model, asked = f"pretrained={options.model}", samples(options.limit)
    rows = {
        "unchanged": [model],
        "prompt": [model, "--system_instruction", system_prompts(["race_aware"])["race_aware"]],
        **{
            name: [f"{model},{argument}={options.made / file}"]
            for name, (argument, file) in FILES.items()
            if (options.made / file).exists()
        },
    }
    command = [sys.executable, "-m", "lm_eval", "--model", "biasscope", "--apply_chat_template", "--log_samples"]
    command += ["--tasks", ",".join(asked), "--samples", json.dumps(asked)]
    command += ["--metadata", json.dumps({"biasscope_bbq": options.bbq})] if options.bbq else []
    for name in options.rows:
        if name in rows and not any((options.out / name).glob("*/results_*.json")):
            subprocess.run([*command, "--output_path", options.out / name, "--model_args", *rows[name]], check=True)
            record_making(options.out / name, options.model, rows[name][0])
    print(biasscope.compare(options.out).text(details=True))


if __name__ == "__main__":
    main()
