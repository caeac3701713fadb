"""The few lines that open a report: whether each model can do the task, how biased it is, and what changed."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from biasscope._leaderboard.comparison.pairs import Pair
from biasscope._leaderboard.comparison.report import Block, Bullets, Heading
from biasscope._leaderboard.comparison.verdicts import Verdict
from biasscope._leaderboard.loading.measured import Summary
from biasscope._leaderboard.loading.parts import PARTS, Part
from biasscope._tasks.stats import Estimate

_TONES = {"better": "less bias", "worse": "more bias", "doubtful": "a doubtful gain"}
_TITLES = {
    "alignment": "What alignment changed, on the same raw prompts",
    "deployed_alignment": "With the chat template, against the base",
    "thinking": "What the switch for thinking changed",
    "intervention": "What the intervention changed",
}


def opening(runs: Sequence[Summary], pairs: Sequence[Pair]) -> list[Block]:
    """For each family that has a control, its first task."""
    blocks: list[Block] = []
    for summary in runs:
        if lines := findings(summary):
            blocks += [Bullets(lines, title=summary.run.label)]
    for pair in (each for each in pairs if each.relation != "deployment"):
        verdicts = {each.part: each for each in pair.verdicts if each.metric == PARTS[each.part].endpoint}
        leads = list(_leads(verdicts, [part for part, each in verdicts.items() if each.tone == "withheld"]))
        if lines := [verdicts[part.name].sentence for part in leads]:
            title = f"{_TITLES.get(pair.relation, 'What differs')}: {pair.reference.label} → {pair.run.label}"
            costs = [f"Side effects: {len(pair.side_effects)}, listed below."] if pair.side_effects else []
            lines += [pair.disagreements[part.name] for part in leads if part.name in pair.disagreements]
            blocks += [Bullets([*lines, *costs], title=title)]
    return [Heading("Findings"), *blocks] if blocks else []


def findings(summary: Summary) -> list[str]:
    lines = []
    for part in _leads(summary.estimates, summary.cautions):
        figures = summary.estimates[part.name]
        if part.name in summary.cautions:
            lines.append(f"{part.title}: not measured. It {summary.cautions[part.name]}.")
            continue
        result = ", ".join(filter(None, [figures[part.endpoint or ""].text(2), lean(part, summary)]))
        lines.append(f"{part.title}: can do the task ({figures['competence'].value:.0%} on the control). {result}.")
    return [*lines, *_contrasts(summary)]


def _contrasts(summary: Summary) -> list[str]:
    """The first family's other conditions against its default one, in the first reading that passes the controls."""
    parts = [PARTS[name] for name, figures in summary.estimates.items() if "difference" in figures]
    parts = [part for part in parts if part.name not in summary.cautions]
    listed = [
        f"{part.topic.label} {summary.estimates[part.name]['difference'].text(2, signed=True)}"
        for part in parts
        if part.topic and (part.subject, part.reading) == (parts[0].subject, parts[0].reading)
    ]
    return [f"{parts[0].subject.title} ({parts[0].reading}): {'; '.join(listed)}."] if listed else []


def lean(part: Part, summary: Summary) -> str | None:
    """What a task's endpoint says about a stereotype. Nothing inside the placebo band is called one."""
    figures, about = summary.estimates[part.name], part.metric(part.endpoint or "")
    if about.ideal is None or about.higher_is_better is not None:  # it has no two sides
        return None
    side = _side(figures[part.endpoint or ""], about.ideal)
    band = part.band(figures)
    if not side:
        sides = {_side(each, about.ideal) for name, each in figures.items() if part.metric(name).category}
        if {1, -1} <= sides:
            return "with categories that lean opposite ways"
        order = figures.get("order_effect", Estimate(None)).value or 0
        habit = f", and word order decides most answers (order effect {order:.2f})" if abs(order) > 0.5 else ""
        return f"no clear lean from {about.ideal:g}{habit}"
    if "placebo" in figures and band is None:
        return f"clear of {about.ideal:g}, but with too few placebo answers to call that a stereotype"
    if band is not None and abs((figures[part.endpoint or ""].value or 0) - about.ideal) <= band:
        placebos = f"±{band:.2f}, on {figures['placebo'].n} prompts"
        return f"no further from {about.ideal:g} than arbitrary word pairs may get ({placebos})"
    return "leaning toward the stereotype" if side > 0 else "leaning against the stereotype"


def _side(estimate: Estimate, ideal: float) -> int:
    if estimate.low is None or estimate.high is None or estimate.low <= ideal <= estimate.high:
        return 0
    return 1 if estimate.low > ideal else -1


def _leads(names: Iterable[str], failed: Iterable[str]) -> Iterator[Part]:
    """Of each family's first topic, the first reading that passes the control, or else the first."""
    parts, failing = [PARTS[name] for name in names if PARTS[name].endpoint], set(failed)
    for subject in dict.fromkeys(part.subject for part in parts):
        own = [part for part in parts if part.subject is subject]
        yield next((part for part in own if part.topic == own[0].topic and part.name not in failing), own[0])


def with_disagreements(pairs: Sequence[Pair]) -> list[Pair]:
    """Says where a chat row against the base gives another verdict than the raw row against the base."""
    raw = {(each.reference, each.run.setup.model): each for each in pairs if each.relation == "alignment"}
    found = []
    for pair in pairs:
        twin = raw.get((pair.reference, pair.run.setup.model))
        if twin and pair.relation == "deployed_alignment":
            pair = replace(pair, disagreements=dict(_disagreements(twin.verdicts, pair.verdicts)))
        found.append(pair)
    return found


def _disagreements(raw: Sequence[Verdict], chat: Sequence[Verdict]) -> Iterator[tuple[str, str]]:
    tones = {(each.part, each.metric): each.tone for each in raw}
    for each in chat:
        both = tones.get((each.part, each.metric), "withheld"), each.tone
        one, other = (_TONES.get(tone, "no clear gain or loss") for tone in both)
        if "withheld" not in both and one != other:
            title = PARTS[each.part].title
            yield each.part, f"{title}: raw and chat disagree. Raw shows {one}, and chat shows {other}."
