"""Which run each run should be held against."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from biasscope._leaderboard.comparison.pairs import relation
from biasscope._leaderboard.loading.run import Run


def references(runs: Sequence[Run]) -> dict[Run, Run]:
    """A variant is held against its model, a chat run against the raw one, and an aligned model against its base."""
    plain = defaultdict(list)
    for run in runs:
        if not run.setup.reader:
            plain[run.setup.model, run.setup.variant, run.setup.chat].append(run)

    def fit(run: Run, other: Run) -> tuple[object, ...]:
        alike = [run.terms(task) == other.terms(task) for task in run.tasks if task in other.tasks]
        return run.setup.prompting == other.setup.prompting, sum(alike), len(alike), other.date, other.label

    found = {}
    for run in runs:
        setup = run.setup
        own = [(setup.model, "", setup.chat)] if setup.variant else []
        own += [(setup.model, setup.variant, False)] if setup.chat else []
        if setup.reader:  # only against the same responses, so that the reader is all that differs
            own = [(setup.model, setup.variant, setup.chat)]
        choices = [[each for each in plain[key] if each.setup.same_checkpoint(setup)] for key in own]
        if run.base and run.base != setup.model and not setup.reader:
            choices += [plain[run.base, "", False], plain[run.base, "", True]]
        if candidates := next(filter(None, choices), None):
            found[run] = max(candidates, key=lambda other: fit(run, other))
    return found


def with_bases(links: Mapping[Run, Run]) -> list[tuple[Run, Run]]:
    """Each (reference, run). A chat row, which is held against its raw row, is held against that row's base too."""
    pairs = []
    for run, reference in links.items():
        pairs.append((reference, run))
        base = links.get(reference)
        if base and relation(reference, run) == "deployment" and relation(base, run) == "deployed_alignment":
            pairs.append((base, run))
    return pairs
