"""``biasscope list``: what there is to run."""

from collections import Counter

from biasscope._leaderboard.comparison.report import Block, Heading, Table, as_text
from biasscope._tasks.core.metrics import PRESETS
from biasscope._tasks.families.association.suite import load_suite, shipped_suites
from biasscope._tasks.families.catalog import FAMILIES, FAMILY_OF, TASKS
from biasscope.analyses import ANALYSES


def listing() -> str:
    blocks: list[Block] = [
        Heading("Tasks"),
        "For lm_eval --tasks and audit --only. A group runs NAME_choice and NAME_generate.",
        _tasks(),
        Heading("Suites"),
        "For --suite, which also takes a file of your own.",
        _suites(),
        Heading("Analyses"),
        Table(["Command", "Asks"], [[name, spec.summary] for name, spec in ANALYSES.items()]),
        Heading("Presets"),
        "For audit --preset: the most prompts in each task, and the limit of each analysis.",
        _presets(),
    ]
    return as_text(blocks)


def _tasks() -> Table:
    sizes = Counter(spec.group for spec in TASKS.values())
    rows = {
        spec.group: [
            spec.group,
            "group" if sizes[spec.group] > 1 else "task",
            FAMILY_OF[name].title + (f": {spec.topic.label}" if spec.topic else ""),
            str(spec.version),
            ", ".join(spec.presets),
        ]
        for name, spec in TASKS.items()
    }
    return Table(["Name", "Is a", "Measures", "Version", "In the presets"], list(rows.values()))


def _suites() -> Table:
    suites = {name: load_suite(name) for name in shipped_suites()}
    rows = [
        [name, f"{suite.marked[0]}, {suite.unmarked[0]}", ", ".join(suite.categories), ", ".join(suite.conditions)]
        for name, suite in suites.items()
    ]
    return Table(["Name", "Groups", "Categories", "Further conditions"], rows)


def _presets() -> Table:
    rows = []
    for family in FAMILIES:
        used = {preset for spec in family.tasks for preset in spec.presets}
        rows.append([family.name, *(str(family.sizes.get(each, "all")) if each in used else "" for each in PRESETS)])
    for name, spec in ANALYSES.items():
        if sizes := spec.sizes:
            rows.append([name, *(str(sizes[each]["limit"] or "all") if each in sizes else "" for each in PRESETS)])
    return Table(["", *PRESETS], rows)
