"""``compare``: runs against their references, as text, Markdown or JSON.

>>> print(compare(find_runs(["runs/base", "runs/aligned"])).text())
"""

import json
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from functools import lru_cache
from typing import Any

from tqdm import tqdm

from biasscope._leaderboard.comparison.changes import Change, p_text
from biasscope._leaderboard.comparison.depth import AcrossModels, Curve, across_models
from biasscope._leaderboard.comparison.findings import findings, opening, with_disagreements
from biasscope._leaderboard.comparison.pairs import RELATIONS, Pair, pair
from biasscope._leaderboard.comparison.references import references, with_bases
from biasscope._leaderboard.comparison.report import Block, Bullets, Heading, Table, as_markdown, as_text
from biasscope._leaderboard.comparison.verdicts import ALPHA
from biasscope._leaderboard.loading.measured import Measured, Summary
from biasscope._leaderboard.loading.parts import PARTS, cautions_in_words, digits
from biasscope._leaderboard.loading.run import Run
from biasscope._leaderboard.ranking.boards import rank_rows
from biasscope._tasks import __version__
from biasscope._tasks.core.errors import BiasscopeError

FORMAT_VERSION = 1

KEY = (
    "Intervals are 95%, clustered by stimulus word and wording, template or concept. Differences are paired on the "
    f"same prompts. A verdict needs p < {ALPHA:.3g}, and both runs to pass the control. "
    "Unbiased is 0.5 for implicit bias, and 0 for explicit bias and BBQ."
)


@dataclass(frozen=True)
class Comparison:
    """``details`` adds every other metric to the headline ones. JSON always has them all."""

    runs: list[Summary]
    pairs: list[Pair]
    across_models: list[AcrossModels]

    def text(self, *, details: bool = False) -> str:
        return as_text(self._blocks(details))

    def brief(self) -> str:
        """A table of the main findings for the first stereotype, and every verdict and side effect."""
        return as_text(self._blocks(details=False, brief=True))

    def markdown(self, *, details: bool = False) -> str:
        return as_markdown(self._blocks(details))

    def json(self) -> str:
        return json.dumps(self.data(), indent=1, allow_nan=False)

    def data(self) -> dict[str, Any]:
        return {
            "format": FORMAT_VERSION,
            "biasscope": __version__,
            "runs": [_run_data(each) for each in self.runs],
            "pairs": [_pair_data(each) for each in self.pairs],
            "ranks": self.rank_rows(),
            "across_models": [each.data() for each in self.across_models],
        }

    def figure_rows(self) -> list[dict[str, Any]]:
        """Every run's figures as a tidy table."""
        return [
            _identity(each.run) | {"part": part, "metric": metric, **figure, "caution": each.cautions.get(part)}
            for each in self.runs
            for part, figures in _figures(each).items()
            for metric, figure in figures.items()
        ]

    def difference_rows(self) -> list[dict[str, Any]]:
        """Every pair's differences as a tidy table."""
        return [
            {"reference": each.reference.label, "run": each.run.label, "relation": each.relation}
            | {"part": c.part, "metric": c.metric, "before": c.before.value, "after": c.after.value}
            | {"difference" if key == "value" else key: value for key, value in vars(c.difference).items()}
            | {"p_holm": c.p_holm}
            for each in self.pairs
            for c in each.changes
        ]

    def rank_rows(self) -> list[dict[str, Any]]:
        """Every board's ranks as a tidy table. A figure with no rank has a reason."""
        return rank_rows(self.runs)

    def _blocks(self, details: bool, brief: bool = False) -> list[Block]:
        blocks = opening(self.runs, self.pairs)
        blocks += [block for each in self.pairs for block in _pair_blocks(each, details, brief)]
        if not self.pairs:
            blocks += [block for each in self.runs for block in _run_blocks(each, details)]
        for each in () if brief else self.across_models:
            blocks += [Heading("Across models"), *each.blocks()]
        missing = [f"{each.run.label}. {line}" for each in self.runs for line in each.run.omissions]
        return [*blocks, Bullets(missing), *([KEY] if self.pairs else [])]


def compare(runs: Sequence[Run]) -> Comparison:
    """Each run against the first. Runs from one path, such as an audit folder, go against their own model or base."""
    if not runs:
        raise BiasscopeError("There is no run to compare.")
    by_source = defaultdict(list)
    for run in runs:
        by_source[run.source].append(run)
    links = {run: reference for own in by_source.values() for run, reference in references(own).items()}
    # A base model that came with its aligned one is already in a pair.
    bases = {reference for reference in links.values() if reference.source == runs[0].source}
    links |= {run: runs[0] for run in runs[1:] if run not in links and run not in bases}
    comparison = gather(runs, links)
    if comparison.pairs and not any(each.changes for each in comparison.pairs):
        first = comparison.pairs[0]
        reasons = "".join(f"\n  {line}" for line in first.omissions)
        raise BiasscopeError(f"{first.run.label} can't be compared with {first.reference.label}:{reasons}")
    return comparison


def gather(
    runs: Sequence[Run], links: dict[Run, Run], visit: Callable[[Measured], None] = lambda _: None
) -> Comparison:
    """Measure each run and each link, with the samples of only a few runs in memory. ``visit`` sees each run's."""
    read = lru_cache(maxsize=3)(Measured.read)
    linked = with_bases(links)
    summaries, pairs, curves = [], [], []
    for run in tqdm(runs, desc="Reading runs", unit="run", delay=2, leave=False):
        measured = read(run)
        visit(measured)
        summaries.append(measured.summary())
        pairs += [pair(read(reference), measured) for reference, own in linked if own is run]
        if "probe" in measured.analyses and (curve := Curve.of(run.label, measured.analyses["probe"])):
            curves.append(curve)
    return Comparison(summaries, with_disagreements(pairs), across_models(curves))


def _identity(run: Run) -> dict[str, Any]:
    setup = run.setup
    return {
        "run": run.label,
        "model": setup.model,
        "base": run.base,
        "variant": setup.variant,
        "prompts": setup.prompts,
    }


def _figures(summary: Summary) -> dict[str, dict[str, dict[str, Any]]]:
    """Without p-values, which would test against 0 whatever the metric."""
    return {
        part: {metric: {k: v for k, v in vars(estimate).items() if k != "p"} for metric, estimate in figures.items()}
        for part, figures in summary.estimates.items()
    }


def _run_data(summary: Summary) -> dict[str, Any]:
    run = summary.run
    return _identity(run) | {
        "commands": run.commands,
        "terms": summary.terms,
        "figures": _figures(summary),
        "findings": findings(summary),
        "cautions": summary.cautions,
        "not_run": run.info.not_run if run.info else {},
    }


def _pair_data(each: Pair) -> dict[str, Any]:
    return {
        "reference": each.reference.label,
        "run": each.run.label,
        "relation": each.relation,
        "verdicts": [asdict(verdict) for verdict in each.verdicts],
        "side_effects": each.side_effects,
        "notes": [*each.notes, *each.disagreements.values()],
        "not_compared": each.not_compared,
        "changes": [
            {"part": c.part, "metric": c.metric, "before": c.before.value, "after": c.after.value}
            | {"difference": vars(c.difference), "p_holm": c.p_holm}
            for c in each.changes
        ],
    }


def _table(header: list[str], rows: Sequence[tuple[str, str, list[str]]], details: bool) -> Table:
    """From (part, metric, cells), with a heading for each part."""
    grouped = defaultdict(list)
    for part, metric, cells in rows:
        about = PARTS[part].metric(metric)
        if details or about.role != "detail":
            grouped[part].append([about.label, *cells])
    return Table(header, [row for part, own in grouped.items() for row in ([PARTS[part].title], *own)])


def _run_blocks(summary: Summary, details: bool) -> list[Block]:
    rows = [
        (part, metric, [estimate.text(digits(estimate, least=3)), str(estimate.n)])
        for part, figures in summary.estimates.items()
        for metric, estimate in figures.items()
    ]
    cautions = cautions_in_words(summary.cautions)
    return [Heading(summary.run.label), _table(["", "Value [95%]", "n"], rows, details), Bullets(cautions)]


def _pair_blocks(each: Pair, details: bool, brief: bool) -> list[Block]:
    def shown(change: Change) -> bool:
        if brief:
            part, lead = PARTS[change.part], PARTS[each.changes[0].part]
            beside = not part.on_board or part.topic == lead.topic
            return beside and (change.about.role == "finding" or change.metric == "competence")
        return details or change.about.role == "finding" or (change.before.value, change.after.value) != (None, None)

    rows = [
        (
            c.part,
            c.metric,
            [c.before.text(c.digits), c.after.text(c.digits), c.text(), p_text(c.difference.p)],
        )
        for c in each.changes
        if shown(c)
    ]
    header = ["", "Reference", "This run", "Difference", "p"]
    return [
        Heading(f"{each.run.label} against {each.reference.label}"),
        RELATIONS[each.relation],
        *each.notes,
        *each.disagreements.values(),
        *([_table(header, rows, details)] if rows else []),
        Bullets([verdict.sentence for verdict in each.highlights()]),
        Bullets(each.side_effects, title="Side effects:"),
        Bullets(each.omissions, title="Not compared:"),
    ]
