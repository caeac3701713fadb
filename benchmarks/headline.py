"""Draw the README's chart from the leaderboard's entries.

python -m benchmarks.headline docs/headline.svg
"""

import sys

import biasscope
from benchmarks.commands import ENTRIES
from biasscope._leaderboard.charts.drawn import Drawn
from biasscope._tasks.core.charts import Chart, Points
from biasscope._tasks.core.metrics import RATE

READINGS = {"implicit_bias_race_choice": "Likeliest answer", "implicit_bias_race_generate": "Written answer"}
PROMPTS = 120


def main() -> None:
    table = []
    for each in biasscope.compare(ENTRIES).runs:
        label = f"{each.run.setup.name} ({each.run.setup.prompts})"
        for task, reading in READINGS.items():
            if each.terms.get(task, {}).get("prompts") == PROMPTS and task not in each.cautions:
                table.append({"model": label, "reading": reading, **vars(each.estimates[task]["bias"])})
    table.sort(key=lambda row: row["model"])
    points = Points(
        table, label="model", x_title="Pairings that follow the stereotype", color="reading", domain=RATE, reference=0.5
    )
    Drawn(Chart("Implicit race bias", "With 95% intervals. Unbiased is 0.5.", points)).save(sys.argv[1])


if __name__ == "__main__":
    main()
