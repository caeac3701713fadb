"""The one exception that stands for a problem the user can fix."""

from collections.abc import Iterable
from difflib import get_close_matches


class BiasscopeError(Exception):
    """Bad input or an unusable model. The message names the cause and the place, and is shown without a traceback."""


class Unavailable(BiasscopeError):
    """The data for one task or analysis is not to be had. Nothing else is wrong, so the rest of an audit goes ahead."""


class NothingToSteer(BiasscopeError):
    """No prompt of a run holds anything that its intervention edits."""


def suggestion(typed: str, known: Iterable[str]) -> str:
    """A "did you mean" to append to a message, or nothing."""
    close = get_close_matches(typed.lower(), list(known), n=1)
    return f". Did you mean {close[0]!r}?" if close else ""
