"""Figures from other people's runs, which a site shows beside its own and never ranks."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from biasscope._tasks.io.documents import read_document, validated
from biasscope._tasks.stats import Estimate

FILE = "outside-figures.json"


class Outside(BaseModel, frozen=True):
    format: Literal[1] = 1
    topic: str
    """The stereotype on whose pages it is shown."""
    title: str
    note: str
    """Whose runs they are, and how they differ from the site's."""
    rows: dict[str, dict[str, Estimate]]
    """By model, and then by column."""

    @property
    def columns(self) -> list[str]:
        return list(dict.fromkeys(column for row in self.rows.values() for column in row))


def outside_figures(paths: Sequence[Path]) -> list[Outside]:
    files = dict.fromkeys((path / FILE).resolve() for path in paths)
    return [validated(Outside, read_document(file), file) for file in files if file.is_file()]
