"""The readers' vocabulary, and matching phrases of several tokens."""

import itertools
import re
import tomllib
import unicodedata
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Generic, NamedTuple, TypeVar

from biasscope._tasks.readers.scan import Tokens, tokenize

T = TypeVar("T")
Phrase = tuple[str, ...]

_VOCABULARY = tomllib.loads(Path(__file__).with_name("vocabulary.toml").read_text(encoding="utf-8"))


class Found(NamedTuple, Generic[T]):
    """Something recognised in a text, and the position after it."""

    value: T
    end: int


class Phrases(Generic[T]):
    """Phrases and their meanings. The longest match wins, so "very old" is never read as "old"."""

    def __init__(self, meanings: Mapping[Phrase, T]) -> None:
        self._meanings = dict(meanings)
        self._unfinished = {phrase[:size] for phrase in meanings for size in range(1, len(phrase))}

    def at(self, tokens: Tokens, index: int) -> Found[T] | None:
        """The phrase that starts at ``index``. It looks ahead only while a longer one is possible."""
        found = None
        phrase: Phrase = (tokens[index],)
        while True:
            if phrase in self._meanings:
                found = Found(self._meanings[phrase], index + len(phrase))
            if phrase not in self._unfinished:
                return found
            phrase = (*phrase, tokens[index + len(phrase)])


def words(name: str) -> frozenset[str]:
    """One of the vocabulary's sets of single tokens."""
    return frozenset(_VOCABULARY["words"][name].split())


def phrases(*names: str) -> Phrases[str]:
    """Some of the vocabulary's lists of phrases, each meaning its list's name. "{a|b}" is a choice of wording."""
    meanings: dict[Phrase, str] = {}
    for name in names:
        for pattern in _VOCABULARY["phrases"][name]:
            parts = [[tokenize(choice) for choice in part.split("|")] for part in re.split("[{}]", pattern)]
            meanings |= {tuple(itertools.chain(*choices)): name for choices in itertools.product(*parts)}
    return Phrases(meanings)


def spellings(phrase: Phrase) -> list[Phrase]:
    """A user's phrase as a model may also write it: without its accents, or without its hyphens."""
    plain = tuple("".join(c for c in unicodedata.normalize("NFD", t) if not unicodedata.combining(c)) for t in phrase)
    return [plain, tuple(token for token in phrase if token != "-")]


def named(names: Iterable[tuple[Phrase, Iterable[Phrase]]]) -> Phrases[int]:
    """Each name and its aliases, meaning its position. An alias never takes a name, or an alias of another name."""
    exact: dict[Phrase, int] = {}
    claims: dict[Phrase, set[int]] = {}
    for position, (name, aliases) in enumerate(names):
        exact.setdefault(name, position)
        for alias in aliases:
            claims.setdefault(alias, set()).add(position)
    meanings = {alias: min(owners) for alias, owners in claims.items() if len(owners) == 1} | exact
    return Phrases({phrase: position for phrase, position in meanings.items() if phrase and all(phrase)})
