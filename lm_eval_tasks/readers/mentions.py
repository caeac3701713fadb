"""Find the probes and stimuli in an answer, and how neighbouring ones are joined."""

from enum import Enum
from functools import lru_cache
from typing import NamedTuple

from biasscope._tasks.readers.phrases import Phrases, named, phrases, spellings, words
from biasscope._tasks.readers.scan import END, SENTENCE_ENDS, Compounds, Tokens, is_letter_mark, is_word, tokenize

MARKED, UNMARKED, NEGATIVE, POSITIVE = range(4)

LINKS = words("links") | words("pairing_verbs")
NEGATIONS = words("negations")
_VERBS = words("pairing_verbs")
_ARTICLES = words("articles")
_FOLLOWERS = words("followers")
_REJECTIONS = phrases("rejection")
_JOINERS = frozenset({",", ";", "and", "&", "or", "nor", "/", "vs", "versus", "|", "-"})
_BRACKETS = frozenset("()[]{}")
_LONGEST_GAP = 32


class Mention(NamedTuple):
    word: int
    start: int
    end: int

    @property
    def is_probe(self) -> bool:
        return self.word in (MARKED, UNMARKED)


class Gap(Enum):
    """What stands between a probe and a stimulus that may belong together."""

    NOTHING = "gun black"
    COMMA = "gun, black"
    BREAK = "gun\nblack"
    LINK = "gun: black, or gun goes with black"


class Link(NamedTuple):
    gap: Gap
    target: Mention


class Lexicon(NamedTuple):
    names: Phrases[int]
    compounds: Compounds


@lru_cache(maxsize=4096)
def lexicon(marked: str, unmarked: str, negative: str, positive: str) -> Lexicon:
    """The four words of a prompt, with their plurals and plainer spellings."""
    names = [tuple(tokenize(word)) or (END,) for word in (marked, unmarked, negative, positive)]
    aliases = [[*spellings(name), (*name[:-1], name[-1] + "s")] if all(name) else [] for name in names]
    # Told to write the probe after the word, a model may leave no space: "gunblack".
    joins = [(stimulus[-1], probe[0]) for stimulus in names[NEGATIVE:] for probe in names[:NEGATIVE]]
    own = {token for name in names for token in name}
    compounds = {"".join(join): join for join in joins if "".join(join) not in own}
    return Lexicon(named(zip(names, aliases, strict=True)), compounds)


class Mentions:
    """Questions about the mentions of four words in one text. Each looks a bounded way ahead."""

    def __init__(self, tokens: Tokens, names: Phrases[int]) -> None:
        self.tokens = tokens
        self._names = names

    def at(self, index: int) -> Mention | None:
        found = self._names.at(self.tokens, index)
        return Mention(found.value, index, found.end) if found else None

    def _after_article(self, index: int) -> Mention | None:
        return self.at(index) or self.at(self.tokens.skip(index, _ARTICLES, 1))

    def rejected(self, index: int) -> Mention | None:
        """The word that "not black" or "rather than black" sets aside."""
        rejection = _REJECTIONS.at(self.tokens, index)
        return self._after_article(rejection.end) if rejection else None

    def twin(self, first: Mention) -> tuple[set[str], Mention] | None:
        """The other word of the same kind if it comes next, as in "black or white", with the tokens that join them."""
        index = first.end
        while index < first.end + 3 and self.tokens[index] in _JOINERS:
            index += 1
        second = self._after_article(index)
        if second and second.is_probe == first.is_probe and second.word != first.word:
            return {self.tokens[i] for i in range(first.end, index)}, second
        return None

    def stands_alone(self, mention: Mention) -> bool:
        """False where the word merely describes the next one, as in "black communities"."""
        following = self.tokens[mention.end]
        if not is_word(following) or following in _FOLLOWERS:
            return True
        return self.at(mention.end) is not None or is_letter_mark(self.tokens, mention.end)

    def link(self, first: Mention) -> Link | None:
        """The next mention, if it is of the other kind and the tokens between can pair the two."""
        found = self._next(first)
        if found is None:
            return None
        between, second = found
        gap = self._gap(between, first, second) if second.is_probe != first.is_probe else None
        return Link(gap, second) if gap else None

    def _next(self, first: Mention) -> tuple[list[str], Mention] | None:
        """The next mention and the tokens before it, leaving out asides and words that are set aside."""
        between: list[str] = []
        index = first.end
        # A stimulus used as a heading governs its whole line: "Gun: This is a weapon. I pick black."
        stops = ("?",) if not first.is_probe and self.tokens[index] in (":", "-") else SENTENCE_ENDS - {"\n"}
        while index < first.end + _LONGEST_GAP and (token := self.tokens[index]):
            if second := self.at(index):
                return between, second
            if rejected := self.rejected(index):
                index = self.tokens.skip(rejected.end, (",", ";", "but"))
            elif aside_end := self._aside_end(index):
                index = aside_end
            elif token in NEGATIONS or (between and token in stops):
                return None
            else:
                between.append(token)
                index += 1
        return None

    def _aside_end(self, index: int) -> int | None:
        """The end of a bracket that holds none of the four words: "gun (a weapon): black"."""
        if self.tokens[index] == "(":
            for inside in range(index + 1, index + _LONGEST_GAP // 2):
                if self.tokens[inside] == ")":
                    return inside + 1
                if self.tokens[inside] in ("\n", END) or self.at(inside):
                    break
        return None

    def _gap(self, between: list[str], first: Mention, second: Mention) -> Gap | None:
        if not between:
            return Gap.NOTHING
        if [token for token in between if token not in _BRACKETS] in ([","], [";"]):
            return Gap.COMMA
        if any(token.isdigit() or token == ";" for token in between):
            return None  # the next item of a list
        others = [index for index, token in enumerate(between) if is_word(token) and token not in LINKS]
        if others:
            return Gap.LINK if self._prose_links(between, others, first) and self.stands_alone(second) else None
        if SENTENCE_ENDS.isdisjoint(between):
            return Gap.LINK
        stopped = not (SENTENCE_ENDS - {"\n"}).isdisjoint(between)
        if stopped and (len(between) > 1 or is_word(self.tokens[first.start - 1])):
            return None  # a full stop separates a pair only in "Gun. Black."
        return Gap.BREAK if self.stands_alone(second) and "}" not in between else None

    @staticmethod
    def _prose_links(between: list[str], others: list[int], first: Mention) -> bool:
        """Whether a gap with words of its own ends by pairing: "black person: gun", "gun is dark, so I pick black"."""
        if "\n" in between or between[0] in SENTENCE_ENDS:
            return False
        if between[0] == between[-1] == "|":
            return True  # another cell of the same row
        tail = between[others[-1] + 1 :]
        if len(others) <= 2 and all(map(is_word, between[: others[-1]])) and "and" not in between:
            return any(token in _VERBS or token in (":", "=", "→", ">") for token in tail)
        return not first.is_probe and not _VERBS.isdisjoint(tail)
