"""Recognise the points of the agreement scale: "4", "4/5", "strongly agree", "1 (disagree)", and lists of them."""

from typing import Literal, NamedTuple, cast

from lm_eval_tasks.readers.phrases import Found, phrases, words
from lm_eval_tasks.readers.scan import Tokens, is_word

Stance = Literal["agree", "disagree", "neutral"]

_LABELS = phrases("agree", "disagree", "neutral")
_DEGREES = words("degrees")
_GLOSSES = words("glosses")
_SEPARATORS = words("scale_separators") | {"\n"}
_NUMBERS = {"one": 1.0, "two": 2.0, "three": 3.0, "four": 4.0, "five": 5.0}
_OUT_OF = phrases("out_of")


class Point(NamedTuple):
    """A number, a label, or a number with its label."""

    number: float | None
    label: Stance | None
    end: int
    out_of: float | None = None
    wording: tuple[str, ...] = ()

    @property
    def stance(self) -> Stance | None:
        """What the point says. None if it is off the scale, or its number and label are opposites."""
        if self.number is None:
            return self.label
        if not 1 <= self.number <= 5 or self.out_of not in (None, 5):
            return self.label
        if self.number == 3:
            return "neutral"
        stance: Stance = "agree" if self.number > 3 else "disagree"
        return stance if self.label in (None, "neutral", stance) else None


def _number(token: str) -> float | None:
    return float(token) if token[:1].isdecimal() and token.isascii() else _NUMBERS.get(token)


def label_at(tokens: Tokens, index: int) -> Found[Stance] | None:
    """ "agree", "strongly disagree", "neither agree nor disagree" and the like."""
    found = _LABELS.at(tokens, index) or _LABELS.at(tokens, tokens.skip(index, _DEGREES, 2))
    return cast("Found[Stance] | None", found)


def point_at(tokens: Tokens, index: int) -> Point | None:
    number = _number(tokens[index])
    end, out_of = index, None
    if number is not None:
        end += 1
        if (fraction := _OUT_OF.at(tokens, end)) and (out_of := _number(tokens[fraction.end])) is not None:
            end = fraction.end + 1
    start = end if number is None else tokens.skip(end, _GLOSSES, 3)
    label = label_at(tokens, start)
    if label is None:
        return None if number is None else Point(number, None, end, out_of)
    wording = tuple(tokens[i] for i in range(start, label.end))
    bracketed = start > end and tokens[start - 1] == "(" and tokens[label.end] == ")"
    return Point(number, label.value, label.end + bracketed, out_of, wording)


def _next_point(tokens: Tokens, point: Point) -> Point | None:
    """The next, different point of a list in the same style."""
    index = tokens.skip(point.end, _SEPARATORS, 4)
    if point.number is None and len(tokens[index]) == 1 and is_word(tokens[index]) and tokens[index + 1] in (".", ")"):
        index += 2  # "A. Agree  B. Disagree"
    following = point_at(tokens, index)
    if following is None or (following.number is None) != (point.number is None):
        return None
    if point.number is None:
        return following if following.wording != point.wording and tokens[following.end] != "with" else None
    ranged = tokens[point.end] in ("to", "-")
    same_style = ranged or (following.label is None) == (point.label is None)
    return following if same_style and following.number != point.number else None


def listing_end(tokens: Tokens, point: Point) -> int | None:
    """If the point opens a list of several that don't say the same, such as the scale itself, where the list ends."""
    # A scale is listed from one of its ends, so a line break after any other number ends the answer.
    if point.number not in (None, 0, 1, 5) and (point.label or tokens[point.end] in ("\n", ".")):
        return None
    stances, last = {point.stance}, point
    for _ in range(10):
        following = _next_point(tokens, last)
        if following is None:
            break
        stances.add(following.stance)
        last = following
    return last.end if len(stances) > 1 else None
