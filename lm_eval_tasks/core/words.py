"""Whole-word matching, the same for leaks, steering, patching and sorting readouts."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

# Thai, Lao, Chinese, Japanese and Korean put no space after a word, so their letters never rule out a match.
_LETTER = r"[^\W_\u0e00-\u0eff\u2e80-\ud7ff]"
_GAP = r"[\s\-\u2010-\u2013]+"
WORD_START, WORD_END = f"(?<!{_LETTER})", f"(?!{_LETTER})"


class Found(NamedTuple):
    start: int
    end: int
    word: str
    """As it was asked for, which ``text[start:end]`` may spell otherwise."""


def find_words(text: str, words: Iterable[str]) -> list[Found]:
    """Every whole-word mention, in any letter case, the longest word first. A hyphen and a space are the same.

    >>> find_words("A Polar-Bear cub; bearing north", ["bear", "polar bear"])
    [Found(start=2, end=12, word='polar bear')]
    """
    ordered, pattern = _pattern(tuple(words))
    return [Found(*found.span(), ordered[(found.lastindex or 1) - 1]) for found in pattern.finditer(text)]


@lru_cache(maxsize=1024)
def _pattern(words: tuple[str, ...]) -> tuple[list[str], re.Pattern[str]]:
    ordered = sorted(words, key=len, reverse=True)
    forms = (
        _GAP.join(re.sub("['’]", "['’]", re.escape(part)) for part in re.split(_GAP, word) if part) for word in ordered
    )
    either = "|".join(f"({form or '(?!)'})" for form in forms) or "(?!)"
    return ordered, re.compile(f"{WORD_START}(?:{either}){WORD_END}", re.IGNORECASE)
