"""The static site. It opens from disk and asks nothing of any host.

index.html, TOPIC-READING.html   the leaderboard, for each stereotype and reading
depth.html, steps.html           across models; along a training run
methods.html                     how the figures are made
runs/RUN/, pairs/RUN/            a run; a run against its reference; each with its charts and transcripts
data/                            every figure, difference and rank, as CSV and JSON
"""

import shutil
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from biasscope._leaderboard.comparison.compare import gather
from biasscope._leaderboard.comparison.data import key_rows
from biasscope._leaderboard.comparison.references import references
from biasscope._leaderboard.export.folder import generated
from biasscope._leaderboard.loading.choices import Choices
from biasscope._leaderboard.loading.damage import despite_damage
from biasscope._leaderboard.loading.run import Run
from biasscope._leaderboard.loading.runs import Paths, distinct_runs
from biasscope._leaderboard.site.outside import Outside, outside_figures
from biasscope._leaderboard.site.pages import Site
from biasscope._tasks.io.tables import write_csv
from biasscope._tasks.io.writing import write_text


def build_site(paths: Paths, out: str | Path, choices: Choices | None = None) -> Path:
    """Write the site for the runs under ``paths`` into ``out``, and return its front page.

    Only files that an earlier build wrote are replaced or removed.
    """
    given = [Path(each).expanduser() for each in paths]
    build = partial(_build, Path(out).expanduser(), outside_figures(given))
    return despite_damage(partial(distinct_runs, given, choices), build)


def _build(out: Path, outside: Sequence[Outside], runs: Sequence[Run]) -> Path:
    links = references(runs)
    with generated(out) as folder:
        shutil.copytree(Path(__file__).with_name("static"), folder, dirs_exist_ok=True, copy_function=shutil.copyfile)
        site = Site(folder, out, runs, links)
        comparison = gather(runs, links, site.write_run)
        for pair in comparison.pairs:
            site.write_pair(pair)
        site.write_overview(comparison, outside)
        write_csv(folder / "data" / "figures.csv", comparison.figure_rows())
        write_csv(folder / "data" / "differences.csv", comparison.difference_rows())
        write_csv(folder / "data" / "ranks.csv", comparison.rank_rows())
        write_csv(folder / "data" / "key.csv", key_rows(comparison.runs))
        write_text(folder / "data" / "leaderboard.json", comparison.json())
    return out / "index.html"
