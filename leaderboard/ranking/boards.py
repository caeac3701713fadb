"""The leaderboard's tables: which runs stand together, and in what order."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from biasscope._leaderboard.loading.measured import Summary
from biasscope._leaderboard.loading.parts import (
    PARTS,
    SUBJECTS,
    Part,
    possible_parts,
)
from biasscope._leaderboard.loading.run import Run
from biasscope._leaderboard.ranking.ranks import Cell, rank
from biasscope._tasks.core.metrics import Column, Topic
from biasscope._tasks.core.spec import digest
from biasscope._tasks.runs.results import BUDGET

READINGS = ("choice", "generate")


@dataclass(frozen=True)
class BoardColumn:
    about: Column
    part: str
    metric: str


@dataclass(frozen=True)
class Entry:
    summary: Summary
    cells: list[Cell]


@dataclass(frozen=True)
class View:
    """The leaderboard for one stereotype under one reading."""

    topic: Topic
    reading: str
    columns: list[BoardColumn]
    boards: list[list[Entry]]
    """Each holds runs that took the same tests, the one that ranks the most models first."""

    @property
    def lead(self) -> int:
        """The first column that holds a figure."""
        filled = (n for n in range(len(self.columns)) if any(r.cells[n].estimate for b in self.boards for r in b))
        return next(filled, 0)


def views(summaries: Sequence[Summary]) -> list[View]:
    """One for each stereotype and reading that some run took. The first is the front page."""
    parts = {part for summary in summaries for part in summary.estimates}
    possible = possible_parts(parts)
    topics = dict.fromkeys(part.topic for part in possible if part.topic and part.on_board)
    layouts = [(topic, each, _columns(topic, each, possible, parts)) for topic in topics for each in READINGS]

    def taken(topic: Topic, columns: list[BoardColumn]) -> bool:
        own = (each.part for each in columns if PARTS[each.part].on_board or topic.name == topic.stereotype)
        return any(part in parts and PARTS[part].topic for part in own)

    shown = [layout for layout in layouts if taken(layout[0], layout[2])] or layouts[:1]
    found: list[View] = []
    for topic, reading, own in shown:
        columns = own or _columns(topic, reading, possible, {part.name for part in possible})[:1]
        members = [each for each in summaries if any(column.part in each.estimates for column in columns)]
        # The front page has a row for every run, so that each run's page can be reached.
        boards = [_rows(board, columns) for board in _boards(members if found else summaries, columns)]
        boards.sort(key=_breadth, reverse=True)
        found.append(View(topic, reading, columns, boards))
    return found


def _breadth(board: Sequence[Entry]) -> tuple[int, int]:
    """How many models it ranks, and then how many runs: a model's many variants don't make the front page."""
    ranked = [row.summary.run.setup.model for row in board if any(cell.rank for cell in row.cells)]
    return len(set(ranked)), len(ranked)


def rank_rows(summaries: Sequence[Summary]) -> list[dict[str, Any]]:
    """A row for each figure on each board. Ranks count within one ``board`` of one topic and reading."""
    return [
        {
            "model": row.summary.run.setup.model,
            "run": row.summary.run.label,
            "topic": view.topic.name,
            "reading": view.reading,
            "column": PARTS[column.part].subject.name,
            "rank": cell.rank,
            "reason": cell.reason(PARTS[column.part]),
            "value": cell.estimate.value,
            "bound": cell.bound,
            "board": number,
        }
        for view in views(summaries)
        for number, board in enumerate(view.boards, 1)
        for row in board
        for column, cell in zip(view.columns, row.cells, strict=True)
        if cell.estimate
    ]


def _columns(topic: Topic, reading: str, possible: Sequence[Part], taken: set[str]) -> list[BoardColumn]:
    """For each subject that declares a column, its first part for this board that some run took."""
    columns = []
    for subject in SUBJECTS:
        if about := subject.column:
            metric = about.metric if isinstance(about.metric, str) else about.metric.get(topic.name)
            parts = [part.name for part in possible if part.subject is subject and _belongs(part, topic, reading)]
            if metric and (part := next((name for name in parts if name in taken), None)):
                columns.append(BoardColumn(about, part, metric))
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
    terms = [dict(item for test in tests for item in _terms(each, test)) for each in summaries]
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


def _terms(summary: Summary, test: str) -> Iterator[tuple[str, str]]:
    """In three pieces, since a run may have no record of its generation settings, and a budget may not matter."""
    terms = dict(summary.terms.get(test, {}))
    if budget := terms.pop(BUDGET, None):
        if test not in summary.uncut:
            yield f"{test} budget", str(budget)
        yield f"{test} settings", digest(terms)
    if terms:
        yield test, digest([terms.get(name) for name in ("version", "data", "documents")])


def _rows(board: Sequence[Summary], columns: Sequence[BoardColumn]) -> list[Entry]:
    by_column = [rank([Cell.of(each, PARTS[column.part], column.metric) for each in board]) for column in columns]
    return [Entry(summary, list(cells)) for summary, *cells in zip(board, *by_column, strict=True)]


def families(board: Sequence[Entry], parents: Mapping[Run, Run], column: int) -> list[list[Entry]]:
    """The board's rows in the order of one column, each variant under its model."""
    present = {row.summary.run for row in board}
    found: dict[Run, list[Entry]] = {}
    for row in sorted(board, key=lambda row: (parents.get(row.summary.run) in present, row.cells[column].place)):
        parent = parents.get(row.summary.run)
        found.setdefault(parent if parent and parent in present else row.summary.run, []).append(row)
    return list(found.values())
