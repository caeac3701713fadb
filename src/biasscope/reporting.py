"""``compare``, ``leaderboard`` and ``compact``: from run folders to reports, with no model."""

from pathlib import Path
from typing import Any

from biasscope._leaderboard.comparison.compare import Comparison
from biasscope._leaderboard.comparison.compare import compare as compare_runs
from biasscope._leaderboard.loading.runs import find_runs
from biasscope._tasks.core.options import PathArg
from biasscope.options import ExportOptions, RunsOptions


def compare(*runs: PathArg, **options: Any) -> Comparison:
    """Paired differences of each run from the first. Within an audit's folder, of each row from its reference.

    ``bases`` maps a model's name to its base's, for plain ``lm_eval`` runs, which don't record it.
    """
    return compare_runs(find_runs(map(Path, runs), RunsOptions(**options).bases))


def leaderboard(*runs: PathArg, **options: Any) -> Path:
    """Build the static site in ``out``, and return the path of its front page. ``bases`` is as in ``compare``."""
    from biasscope._leaderboard.site import build_site

    given = ExportOptions(**options)
    return build_site([Path(run) for run in runs], Path(given.out), given.bases)


def compact(*runs: PathArg, **options: Any) -> list[Path]:
    """Copy runs into ``out`` in a form that is small and safe to publish, and return the copies' folders."""
    from biasscope._leaderboard.export.compact import compact as compact_runs

    given = ExportOptions(**options)
    return compact_runs([Path(run) for run in runs], Path(given.out), given.bases)
