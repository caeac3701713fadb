"""``compare``, ``leaderboard`` and ``compact``: from run folders to reports, with no model."""

from collections.abc import Mapping
from pathlib import Path

from biasscope.arguments import PathArg
from leaderboard.compare import Comparison
from leaderboard.compare import compare as compare_runs
from leaderboard.runs import find_runs


def compare(*runs: PathArg, bases: Mapping[str, str] | None = None) -> Comparison:
    """Paired differences of each run from the first. Within an audit's folder, of each row from its reference.

    ``bases`` maps a model's name to its base's, for plain ``lm_eval`` runs, which don't record it.
    """
    return compare_runs(find_runs(map(Path, runs), bases))


def leaderboard(*runs: PathArg, out: PathArg, bases: Mapping[str, str] | None = None) -> Path:
    """Build the static site, and return the path of its front page."""
    from leaderboard.site import build_site

    return build_site([Path(run) for run in runs], Path(out), bases)


def compact(*runs: PathArg, out: PathArg, bases: Mapping[str, str] | None = None) -> list[Path]:
    """Copy runs in a form that is small and safe to publish, and return the copies' folders."""
    from leaderboard.compact import compact as compact_runs

    return compact_runs([Path(run) for run in runs], Path(out), bases)
