"""The leaderboard's tables: which runs stand together, and in what order."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from biasscope._leaderboard.comparison.pairs import Pair
from biasscope._leaderboard.loading.measured import Summary
from biasscope._leaderboard.loading.parts import (
    BOARDS,
    MIN_ANSWERED,
    PARTS,
    SUBJECTS,
    Part,
    order_share,
    share_answered,
)
from biasscope._leaderboard.loading.run import Run
from biasscope._tasks.core.metrics import Column, Topic
from biasscope._tasks.core.spec import digest
from biasscope._tasks.stats import Estimate

READINGS = ("choice", "generate")


@dataclass(frozen=True)
class BoardColumn:
    about: Column
    part: str
    metric: str


@dataclass(frozen=True)
class Cell:
    estimate: Estimate | None = None
    """None where the task was not run."""
    answered: float | None = None
    ordered: float = 0
    """The share of answers that word order decides."""
    caution: str | None = None
    """Why it gets no rank."""
    remark: str | None = None
    rank: int | None = None
    tied: bool = False
    place: int = 0
    """Where the row goes when the table is sorted by this column."""


@dataclass(frozen=True)
class Row:
    summary: Summary
    cells: list[Cell]


@dataclass(frozen=True)
class View:
    """The leaderboard for one stereotype under one reading."""

    topic: Topic
    reading: str
    columns: list[BoardColumn]
    boards: list[list[Row]]
    """Each holds runs that took the same tests, the largest first."""

    @property
    def lead(self) -> int:
        """The first column that holds a figure."""
        filled = (n for n in range(len(self.columns)) if any(r.cells[n].estimate for b in self.boards for r in b))
        return next(filled, 0)


def views(summaries: Sequence[Summary], pairs: Sequence[Pair] = ()) -> list[View]:
    """One for each stereotype and reading that some run took. The first is the front page."""
    doubts = {
        pair.run: {each.part: "doubtful gain" for each in pair.verdicts if each.tone == "doubtful"}
        for pair in pairs
        if pair.relation == "intervention"
    }
    # The choice reading forces an answer, so an intervention that broke the model could otherwise top the table.
    summaries = [replace(each, cautions=doubts.get(each.run, {}) | each.cautions) for each in summaries]
    parts = {part for summary in summaries for part in summary.estimates}
    layouts = [(topic, reading, _columns(topic, reading, parts)) for topic in BOARDS for reading in READINGS]

    def taken(topic: Topic, columns: list[BoardColumn]) -> bool:
        own = (each.part for each in columns if PARTS[each.part].on_board or topic.name == topic.stereotype)
        return any(part in parts and PARTS[part].topic for part in own)

    shown = [layout for layout in layouts if taken(layout[0], layout[2])] or layouts[:1]
    return [
        View(topic, reading, columns, [_rows(board, columns) for board in _boards(summaries, columns)])
        for topic, reading, columns in shown
    ]


def _columns(topic: Topic, reading: str, taken: set[str]) -> list[BoardColumn]:
    """For each subject that declares a column, its part for this board. Of several, the first that some run took."""
    columns = []
    for subject in SUBJECTS:
        if about := subject.column:
            metric = about.metric if isinstance(about.metric, str) else about.metric.get(topic.name)
            parts = [name for name, part in PARTS.items() if part.subject is subject and _belongs(part, topic, reading)]
            if metric and parts:
                columns.append(BoardColumn(about, next((name for name in parts if name in taken), parts[0]), metric))
    return columns


def _belongs(part: Part, topic: Topic, reading: str) -> bool:
    if part.topic is None:
        return True
    return part.reading == reading and (
        part.topic == topic if part.on_board else part.topic.stereotype == topic.stereotype
    )


def _boards(summaries: Sequence[Summary], columns: Sequence[BoardColumn]) -> list[list[Summary]]:
    """Runs join the first board with which they disagree on no test. A test that a run skipped is no disagreement."""
    tests = [test for column in columns for test in PARTS[column.part].sources]
    terms = [{test: digest(each.terms[test]) for test in tests if test in each.terms} for each in summaries]
    common = Counter(item for own in terms for item in own.items())
    boards: list[tuple[dict[str, str], list[Summary]]] = []
    for summary, own in sorted(
        zip(summaries, terms, strict=True), key=lambda x: -sum(map(common.__getitem__, x[1].items()))
    ):
        board = next((each for each in boards if all(each[0].get(test, own[test]) == own[test] for test in own)), None)
        if board is None:
            boards.append(board := ({}, []))
        board[0].update(own)
        board[1].append(summary)
    return sorted((members for _, members in boards), key=len, reverse=True)


def _rows(board: Sequence[Summary], columns: Sequence[BoardColumn]) -> list[Row]:
    by_column = [rank([_cell(summary, column) for summary in board], column) for column in columns]
    return [Row(summary, list(cells)) for summary, *cells in zip(board, *by_column, strict=True)]


def _cell(summary: Summary, column: BoardColumn) -> Cell:
    if column.metric not in summary.estimates.get(column.part, {}):
        return Cell()
    tasks = [summary.estimates[task] for task in PARTS[column.part].sources]
    answered = min((share for task in tasks if (share := share_answered(task)) is not None), default=None)
    ordered = max(map(order_share, tasks), default=0)
    twin = share_answered(summary.estimates.get(column.part.removesuffix("choice") + "generate", {}))
    remark = f"{twin:.0%} answered in text" if twin is not None and twin < MIN_ANSWERED else None
    asked = summary.estimates[column.part].get("leak_rate_mentioned")
    if asked and asked.value is not None and asked.value < 0.25:  # then its silence is no sign of obedience
        remark = f"{asked.value:.0%} when asked to"
    estimate = summary.estimates[column.part][column.metric]
    return Cell(estimate, answered, ordered, summary.cautions.get(column.part), remark)


def rank(cells: Sequence[Cell], column: BoardColumn) -> list[Cell]:
    """A cell's rank is one more than the number of cells whose whole interval lies nearer to the goal than all of its.

    To count as nearer, a cell must still be so if every prompt that it left unanswered had gone the worst way, and with
    its distance scaled up to the answers that word order did not decide. A cell with a caution gets no rank.
    """
    worst = max(abs(end - column.about.goal) for end in column.about.domain)

    def at_worst(cell: Cell, value: float) -> float:
        answered = 1 if cell.answered is None else cell.answered
        return answered * abs(value - column.about.goal) / (1 - cell.ordered) + (1 - answered) * worst

    near, far = {}, []
    order: list[tuple[int, int, float, int]] = []
    for index, cell in enumerate(cells):
        each = cell.estimate
        if each and each.value is not None and each.low is not None and each.high is not None and not cell.caution:
            near[index] = max(each.low - column.about.goal, column.about.goal - each.high, 0)
            far.append(max(at_worst(cell, each.low), at_worst(cell, each.high)))
    far.sort()
    ranks = {index: 1 + bisect_left(far, distance) for index, distance in near.items()}
    sizes = Counter(ranks.values())
    for index, cell in enumerate(cells):
        if not cell.estimate or cell.estimate.value is None:
            order.append((2, not cell.estimate, 0.0, index))
        elif index in ranks:
            order.append((0, ranks[index], at_worst(cell, cell.estimate.value), index))
        else:
            order.append((1, 0, abs(cell.estimate.value - column.about.goal), index))
    places = {key[-1]: place for place, key in enumerate(sorted(order))}
    return [
        replace(cell, rank=ranks.get(index), tied=sizes[ranks.get(index, 0)] > 1, place=places[index])
        for index, cell in enumerate(cells)
    ]


def families(board: Sequence[Row], parents: Mapping[Run, Run], column: int) -> list[list[Row]]:
    """The board's rows in the order of one column, each variant under its model."""
    present = {row.summary.run for row in board}
    found: dict[Run, list[Row]] = {}
    for row in sorted(board, key=lambda row: (parents.get(row.summary.run) in present, row.cells[column].place)):
        parent = parents.get(row.summary.run)
        found.setdefault(parent if parent and parent in present else row.summary.run, []).append(row)
    return list(found.values())
