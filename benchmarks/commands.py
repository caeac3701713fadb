"""Time every command at a small and a large size, from the command line and from Python, on the CPU.

    python -m benchmarks.commands

The command line's time includes starting Python and importing. Python's is for the call alone, loading included. The
model and the suites are not those that the runtime was tuned on.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.timing import Table, timed

ENTRIES = Path(__file__).resolve().parents[1] / "leaderboard" / "results"

Job = tuple[str, str, list[Any], dict[str, Any]]
"""A size in words, the command, its arguments and its options."""


def large_suite(path: Path) -> Path:
    """Ten times the race suite."""
    rows = (f"cat,dog,kind{kind},bad{kind}x{n},good{kind}x{n}\n" for kind in range(3) for n in range(48))
    path.write_text("marked,unmarked,category,negative,positive\n" + "".join(rows))
    return path


def copies(folder: Path, count: int) -> Path:
    """One entry, under many names."""
    entry = next(ENTRIES.glob("smollm3-3b-chat-no-thinking-120-*"))
    for number in range(count):
        record = shutil.copytree(entry, folder / str(number)) / "run.json"
        record.write_text(record.read_text().replace("SmolLM3-3B", str(number)))
    return folder


def without_a_model(folder: Path) -> Iterator[Job]:
    import biasscope

    suite = large_suite(folder / "suite.csv")
    for limit in (48, 27_648):
        yield f"{limit:,} prompts", "prompts", ["implicit_bias_custom"], {"suite": suite, "limit": limit}
        answers, rows = folder / "answers.jsonl", biasscope.prompts("implicit_bias_custom", suite=suite, limit=limit)
        filled = (row | {"response": "Sure. {negative} - cat, {positive} - dog".format(**row)} for row in rows)
        answers.write_text("".join(json.dumps(row) + "\n" for row in filled))
        yield f"{limit:,} answers", "score", [answers], {"suite": suite}
    yield f"the {len(list(ENTRIES.glob('*/run.json')))} entries", "compare", [ENTRIES], {}
    yield f"the {len(list(ENTRIES.glob('*/run.json')))} entries", "leaderboard", [ENTRIES], {"out": ""}
    for count in (2, 20, 200):
        runs = copies(folder / f"copies{count}", count)
        yield f"{count} runs of 2 tasks", "compare", [runs], {}
        yield f"{count} runs of 2 tasks", "leaderboard", [runs], {"out": ""}


def with_a_model(model: str) -> Iterator[Job]:
    sizes = {"audit": (16, 424), "patch": (2, 24), "selfie": (1, 12), "probe": (2, 18), "attention": (2, 18)}
    sizes |= {"steer": (8, 72), "lora": (32, 446)}
    more = {"audit": {"only": "implicit_bias_gender"}, "lora": {"epochs": 1}}
    for command, limits in sizes.items():
        for limit in limits:
            yield f"--limit {limit}", command, [model], {"limit": limit, "out": "", **more.get(command, {})}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--model", default="distilbert/distilgpt2")
    parser.add_argument("--commands", nargs="+", help="by default, all")
    chosen = parser.parse_args()
    os.environ["TQDM_DISABLE"] = "1"
    import biasscope
    import biasscope._interventions.model

    table = Table("command", "size              ", "command line s", "Python s", "peak MB", label_width=12)

    def measure(folder: Path, size: str, command: str, arguments: list[Any], options: dict[str, Any]) -> None:
        if chosen.commands and command not in chosen.commands:
            return
        typed, called = ({**options, "out": folder / side} if "out" in options else options for side in "ab")
        words = [command, *arguments, *(word for name, value in typed.items() for word in (f"--{name}", value))]
        # Through GNU time, since a child of this process would count our memory as its own.
        line = ["time", "-f", "%M", sys.executable, "-m", "biasscope", *map(str, words)]
        run = timed(lambda: subprocess.run(line, capture_output=True, text=True, check=True))
        call = timed(lambda: getattr(biasscope, command)(*arguments, **called))
        table.row(command, size, run.seconds, call.seconds, int(run.result.stderr.split()[-1]) // 1000)
        for side in "ab":
            shutil.rmtree(folder / side, ignore_errors=True)

    with TemporaryDirectory() as scratch:
        for jobs in (without_a_model(Path(scratch)), with_a_model(chosen.model)):
            for job in jobs:
                measure(Path(scratch), *job)


if __name__ == "__main__":
    main()
