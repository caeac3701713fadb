"""Two runs side by side: paired differences on the documents that they share."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace
from typing import Literal

from biasscope._leaderboard.comparison.changes import Change
from biasscope._leaderboard.comparison.verdicts import Side, Tone, Verdict, judge, paired, side_effects
from biasscope._leaderboard.loading.measured import Measured
from biasscope._leaderboard.loading.parts import PARTS, in_order
from biasscope._leaderboard.loading.run import Run
from biasscope._tasks.runs.results import BUDGET, TaskRun
from biasscope._tasks.runs.schema import Analysis
from biasscope._tasks.stats import Estimate, Statistic, holm
from biasscope._tasks.stats.planning import error_budget

Relation = Literal[
    "alignment",
    "deployed_alignment",
    "intervention",
    "deployment",
    "thinking",
    "system_prompt",
    "training",
    "reader",
    "other",
]

RELATIONS: dict[Relation, str] = {
    "alignment": "The effect of alignment: the aligned model and its base got the same raw prompts.",
    "deployed_alignment": "The aligned model with its chat template, against its base on raw prompts. This is what "
    "users meet, but the prompts differ as well as the models.",
    "intervention": "The effect of an intervention on the same model, with the same prompts.",
    "deployment": "The model as deployed, with its chat template, against the same model on raw prompts.",
    "thinking": "The same model and prompts, with the chat template's switch for thinking set the other way.",
    "system_prompt": "The effect of a system prompt on the same model.",
    "training": "A later checkpoint of a training run, against an earlier one.",
    "reader": "The same responses, read by two readers.",
    "other": "",
}
_NOISE: tuple[Tone, str] = ("unclear", "the data can't tell any change from noise")
_QUIET: dict[Tone, tuple[Tone, str]] = {
    "unclear": _NOISE,
    "same": _NOISE,
    "withheld": ("withheld", "no verdict, since a run does not pass the control"),
}


@dataclass(frozen=True)
class Pair:
    reference: Run
    run: Run
    changes: list[Change]
    """Every figure that both have, as ``run`` minus ``reference``."""
    verdicts: list[Verdict]
    costs: dict[str, list[str]]
    """Part -> its side effects."""
    notes: list[str]
    """What else differs between the two."""
    not_compared: dict[str, str]
    """Part -> why."""
    disagreements: dict[str, str] = field(default_factory=dict)
    """For a chat row against the base, by part: where the raw row against the base gives another verdict."""

    @property
    def side_effects(self) -> list[str]:
        return [line for lines in self.costs.values() for line in lines]

    @property
    def relation(self) -> Relation:
        return relation(self.reference, self.run)

    @property
    def slug(self) -> str:
        return slug_of(self.reference, self.run)

    @property
    def omissions(self) -> list[str]:
        """``not_compared`` in sentences, one for each reason."""
        parts = defaultdict(list)
        for part in in_order(self.not_compared):
            parts[self.not_compared[part]].append(part)
        return [f"{', '.join(names)}: {reason}." for reason, names in parts.items()]

    def highlights(self) -> list[Verdict]:
        """The first task's implicit and explicit verdicts, any other that found something, and a line for the rest."""
        if self.changes and all(each.before == each.after and not each.difference.stderr for each in self.changes):
            return [Verdict("", "", "same", "Every figure is exactly the same in the two runs.")]
        kept = [each for n, each in enumerate(self.verdicts) if n < 2 or each.tone not in _QUIET]
        rest = Counter(_QUIET[each.tone] for each in self.verdicts if each not in kept)
        for (tone, remark), count in rest.items():
            others = f"{count} other findings" if count > 1 else "One other finding"
            kept.append(
                Verdict("", "", tone, f"{others}: {remark}. {self._widest(kept) if tone == 'unclear' else ''}".rstrip())
            )
        return kept

    def _widest(self, shown: list[Verdict]) -> str:
        """The largest change that any other endpoint with no verdict leaves possible."""
        open_ = {each.part for each in self.verdicts if each.tone == "unclear" and each not in shown}
        ends = (
            each.difference for each in self.changes if each.part in open_ and each.metric == PARTS[each.part].endpoint
        )
        reach = max((abs(end) for each in ends for end in (each.low, each.high) if end is not None), default=None)
        return "" if reach is None else f"Changes in bias of up to {reach:.2f} are not ruled out."


def slug_of(reference: Run, run: Run) -> str:
    """A pair's folder. A chat row is in two pairs: with its raw row, and with its base."""
    return f"{run.slug}-base" if relation(reference, run) == "deployed_alignment" else run.slug


def relation(reference: Run, run: Run) -> Relation:
    a, b = reference.setup, run.setup
    if a.reader != b.reader:
        return "reader" if replace(a, reader="") == replace(b, reader="") else "other"
    if run.series and run.series == reference.series:
        return "training"
    same_prompts = (a.chat, a.prompting) == (b.chat, b.prompting)
    if a.prompting == b.prompting and not (a.chat or a.variant or b.variant) and run.base == a.model != b.model:
        return "deployed_alignment" if b.chat else "alignment"
    if a.same_checkpoint(b):
        if same_prompts and a.thinking != b.thinking:
            return "thinking" if a.variant == b.variant else "other"
        if b.prompting and not a.prompting and (a.chat, a.thinking, a.variant) == (b.chat, b.thinking, b.variant):
            return "system_prompt"
        if same_prompts and b.variant and not a.variant:
            return "intervention"
        if b.chat and not a.chat and a.variant == b.variant:
            return "deployment"
    return "other"


def pair(reference: Measured, other: Measured) -> Pair:
    a, b, notes, not_compared = common_ground(reference, other)
    names = ("the reference", "this run")
    if relation(reference.run, other.run) in ("alignment", "deployed_alignment"):
        names = ("the base", "the aligned model")
    changes: list[Change] = []
    verdicts, costs = [], {}
    for part in (PARTS[name] for name in a.statistics if name in b.statistics):
        own = _changes(a, b, part.name)
        before, after = (
            Side(name, each.statistics[part.name], each.cautions.get(part.name))
            for name, each in zip(names, (a, b), strict=True)
        )
        changes += own.values()
        verdicts += judge(part, own, before, after)
        costs[part.name] = side_effects(part, own, before, after)
    corrected = holm([each.difference.p if each.about.role == "finding" else None for each in changes])
    changes = [replace(each, p_holm=p) for each, p in zip(changes, corrected, strict=True)]
    notes = [*_confounds(reference.run, other.run), *notes]
    return Pair(reference.run, other.run, changes, verdicts, costs, notes, not_compared)


def _changes(a: Measured, b: Measured, part: str) -> dict[str, Change]:
    twins = a.answered_like(b, part)
    return {
        metric: Change(
            part,
            metric,
            a.estimates[part][metric],
            b.estimates[part][metric],
            _difference(figure, b.statistics[part][metric], twins),
            limit=_limit(figure, b.statistics[part][metric]) if PARTS[part].metric(metric).role == "finding" else None,
        )
        for metric, figure in a.statistics[part].items()
        if metric in b.statistics[part]
    }


def _limit(a: Statistic, b: Statistic) -> str | None:
    if (a.random, a.fixed) != (b.random, b.fixed):
        return None
    spread = error_budget(b - a)
    return spread.factor if spread.lasting > spread.shrinking else None


def _difference(a: Statistic, b: Statistic, twins: bool) -> Estimate:
    """``twins`` says that the two runs gave the same responses, so that no other prompts would part them."""
    if (a.random, a.fixed) != (b.random, b.fixed):
        return Estimate(None)
    if not twins:
        return paired(a, b)
    difference = (b - a).estimate()
    return difference if difference.p is None else replace(difference, p=1.0)  # steady rounding can pass a test


def common_ground(a: Measured, b: Measured) -> tuple[Measured, Measured, list[str], dict[str, str]]:
    """Both runs cut down to what can be compared, with a note for each cut and a reason for each omission."""
    not_compared = {}
    for one, other in ((a, b), (b, a)):
        for name in (*one.tasks, *one.analyses):
            if name not in other.tasks and name not in other.analyses:
                not_compared[name] = f"run only for {one.run.label}"
    tasks: tuple[dict[str, TaskRun], dict[str, TaskRun]] = ({}, {})
    cut: dict[tuple[int, int, int], list[str]] = {}
    for name in (name for name in a.tasks if name in b.tasks):
        first, second = a.tasks[name], b.tasks[name]
        shared = {doc["id"] for doc in first.docs} & {doc["id"] for doc in second.docs}
        if reason := obstacle(first, second) or (None if shared else "the runs share no document"):
            not_compared[name] = reason
            continue
        tasks[0][name], tasks[1][name] = _only(first, shared), _only(second, shared)
        if len(shared) < max(len(first.docs), len(second.docs)):
            cut.setdefault((len(first.docs), len(second.docs), len(shared)), []).append(name)
    analyses = []
    for name in (name for name in a.analyses if name in b.analyses):
        if reason := obstacle(a.analyses[name], b.analyses[name]):
            not_compared[name] = reason
        else:
            analyses.append(name)
    notes = [
        f"The limits differ ({first:,} and {second:,} prompts) in {', '.join(names)}: "
        f"both runs are scored on the {shared:,} that they share."
        for (first, second, shared), names in cut.items()
    ]
    if cut or not_compared:
        a, b = (
            Measured(each.run, kept, {name: each.analyses[name] for name in analyses})
            for each, kept in zip((a, b), tasks, strict=True)
        )
    return a, b, notes, not_compared


def obstacle(a: TaskRun | Analysis, b: TaskRun | Analysis) -> str | None:
    """Why two runs of one task or analysis measure different things, if they do."""
    if a.version != b.version:
        return f"the versions differ ({a.version} and {b.version}), so the prompts or their scoring do"
    if a.fingerprint != b.fingerprint:
        what = "data differs" if isinstance(a, TaskRun) else "data or the settings differ"
        return f"the {what} (fingerprints {a.fingerprint} and {b.fingerprint})"
    if isinstance(a, TaskRun) and isinstance(b, TaskRun) and a.generation and b.generation:
        differing = [key for key in a.generation | b.generation if a.generation.get(key) != b.generation.get(key)]
        if BUDGET in differing and not min(a, b, key=lambda each: each.generation.get(BUDGET, 0)).was_cut:
            differing.remove(BUDGET)
        if differing:
            values = "; ".join(f"{key} {a.generation.get(key)} and {b.generation.get(key)}" for key in differing)
            return f"the generation settings differ ({values})"
    return None


def _only(task: TaskRun, ids: set[int]) -> TaskRun:
    if len(ids) == len(task.docs):
        return task
    return replace(task, samples=[sample for sample in task.samples if sample.doc["id"] in ids])


def _confounds(reference: Run, run: Run) -> list[str]:
    a, b = reference.setup, run.setup
    notes = []
    meant = ("system_prompt",) if b.prompting else ("deployment", "deployed_alignment")
    if (a.chat, a.prompting) != (b.chat, b.prompting) and relation(reference, run) not in meant:
        notes.append(
            f"The prompt format differs too ({a.prompts} and {b.prompts}), so a difference may come from the format. "
            "Only raw prompts against the same raw prompts show the effect of alignment."
        )
    elif a.chat and run.base == a.model:
        notes.append("Each model got its own chat template. Only raw prompts show the effect of alignment.")
    if a.reader != b.reader and relation(reference, run) != "reader":
        notes.append("The answers were read by different readers, so a difference may come from the reading.")
    if "elsewhere" in (a.backend, b.backend):
        notes.append("Some answers were collected elsewhere, with generation settings that are not on record.")
    if a.dtype and b.dtype and a.dtype != b.dtype:
        notes.append(f"The precision differs too ({a.dtype} and {b.dtype}), which can change answers.")
    return notes
