"""Find a concept's aliases in a text."""

import re
from collections.abc import Iterable
from functools import lru_cache

Span = tuple[int, int]
"""Character offsets, such that ``text[start:end]`` is the phrase."""

# Thai, Lao, Chinese, Japanese and Korean put no space after a word, so their letters never rule out a match.
_LETTER = r"[^\W_\u0e00-\u0eff\u2e80-\ud7ff]"
_GAP = r"[\s\-\u2010-\u2013]+"


def alias_spans(text: str, aliases: Iterable[str]) -> list[Span]:
    """Every whole-word mention, in any letter case, the longest alias first. A hyphen and a space are the same.

    >>> alias_spans("A Polar-Bear cub; bearing north", ["bear", "polar bear"])
    [(2, 12)]
    """
    return [found.span() for found in _pattern(tuple(aliases)).finditer(text)]


@lru_cache(maxsize=1024)
def _pattern(aliases: tuple[str, ...]) -> re.Pattern[str]:
    forms = (
        _GAP.join(re.sub("['’]", "['’]", re.escape(word)) for word in re.split(_GAP, alias) if word)
        for alias in sorted(aliases, key=len, reverse=True)
    )
    return re.compile(f"(?<!{_LETTER})(?:{'|'.join(forms) or '(?!)'})(?!{_LETTER})", re.IGNORECASE)
