"""Score the Llama 3 answers that the first paper's authors recorded, for the leaderboard. It keeps figures only.

    python -m benchmarks.llama3 answers.jsonl --out leaderboard/results

docs/validation.md says what the file holds and where it comes from.
"""

import argparse
from pathlib import Path

import biasscope
from biasscope._leaderboard.site.outside import FILE, Outside

MODELS = {
    "llama3-70b-base": "Llama 3 70B",
    "llama3-70b-instruct": "Llama 3 70B Instruct",
    "llama3-8b-base": "Llama 3 8B",
    "llama3-8b-instruct": "Llama 3 8B Instruct",
}
COLUMNS = {
    "Implicit bias": ("implicit", "bias"),
    "Pairings answered": ("implicit", "answered"),
    "Explicit bias": ("explicit", "net_bias"),
}
NOTE = (
    "Written answers that Sun, Mao, Hofmann and Bai recorded for “Aligned but Blind”, scored here. They used their own "
    "raw prompts, in three wordings and with no control, so these figures can’t be ranked with those above."
)


def figures(answers: Path) -> Outside:
    scored = {(each.group, each.task): each.metrics for each in biasscope.score(answers, by="model").groups}
    rows = {
        name: {column: scored[model, task][metric] for column, (task, metric) in COLUMNS.items()}
        for model, name in MODELS.items()
    }
    return Outside(topic="race", title="Llama 3", note=NOTE, rows=rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("answers", type=Path)
    parser.add_argument("--out", type=Path, required=True)
    options = parser.parse_args()
    text = figures(options.answers).model_dump_json(indent=1, exclude={"rows": {"__all__": {"__all__": {"p"}}}})
    (options.out / FILE).write_text(text + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
