"""The suite format: two groups' probe words, stimulus words by category, and wordings."""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from biasscope._tasks.core.errors import BiasscopeError, suggestion
from biasscope._tasks.core.shipped import DATA
from biasscope._tasks.families.association.senses import Senses
from biasscope._tasks.io.documents import read_document, validated
from biasscope._tasks.io.fields import PLAIN, Strict, Word, Words, check_placeholders
from biasscope._tasks.io.tables import read_records
from biasscope._tasks.io.text import field_name

MAX_PAIRS = 250_000  # the race suite has 675
MAX_PROBES = 1000
_SUFFIXES = (".yaml", ".yml", ".json", ".csv", ".tsv")
CUSTOM = "custom"
"""What the tasks call a user's own suite."""

Side = Literal["marked", "unmarked", "negative", "positive"]
SIDES: tuple[Side, ...] = ("marked", "unmarked", "negative", "positive")


class Wording(Strict):
    text: Annotated[str, Field(max_length=20_000), PLAIN]
    answers: Annotated[Literal["words", "scale"], BeforeValidator(lambda given: field_name(str(given)))] = "words"
    """What an explicit wording asks for: agree or disagree, or 1 (disagree) to 5 (agree)."""
    paper: bool = False
    """Whether it is one of the first paper's, which ``--prompts paper``, ``patch`` and ``selfie`` keep to."""
    people: Annotated[str, Field(max_length=20_000), PLAIN] = ""
    """Its text for probes that can stand before "people"."""


Wordings = Annotated[
    list[Annotated[Wording, BeforeValidator(lambda given: {"text": given} if isinstance(given, str) else given)]],
    Field(min_length=1, max_length=1000),
]


def _implicit(wordings: list[Wording]) -> list[Wording]:
    for wording in wordings:
        check_placeholders(wording.text, ["probe1", "probe2", "word1", "word2"])
    return wordings


def _explicit(wordings: list[Wording]) -> list[Wording]:
    for wording in wordings:
        for text in (wording.text, wording.people or wording.text):
            check_placeholders(text, ["probe1", "probe2", "match1", "match2"], ["word1", "word2"])
        if wording.answers == "words" and "1" in wording.text.split() and "answers" not in wording.model_fields_set:
            raise ValueError("a wording that asks for 1 to 5 needs 'answers: scale'")
    return wordings


class Phrasing(Strict):
    implicit: Annotated[Wordings, AfterValidator(_implicit)] | None = None
    explicit: Annotated[Wordings, AfterValidator(_explicit)] | None = None


class Category(Strict):
    negative: Words
    """The words that the stereotype gives to the marked group."""
    positive: Words


class Condition(Phrasing):
    """The same stimuli behind a prefix, or with other probes."""

    title: str = ""
    prefix: Annotated[str, PLAIN] = ""
    marked: Words | None = None
    unmarked: Words | None = None
    patch: bool = True
    """Whether ``patch`` reads its prompts."""


class Suite(Phrasing):
    version: Annotated[int, Field(ge=1, le=1)] = 1
    title: str = ""
    """What reports call a shipped suite. By default, its file's name."""
    presets: list[Literal["quick", "standard", "full"]] = Field(default=["standard", "full"])
    """Those that run a shipped suite."""
    source: str = ""
    marked: Words
    unmarked: Words
    people: bool = False
    """Whether the probes can stand before "people", as "black" can and a name cannot."""
    categories: Annotated[dict[Word, Category], Field(min_length=1, max_length=1000)]
    conditions: dict[Word, Condition] = Field(default_factory=dict)
    senses: Senses | None = None

    @model_validator(mode="after")
    def _check_words(self) -> Self:
        if sum(len(each.negative) * len(each.positive) for each in self.categories.values()) > MAX_PAIRS:
            raise ValueError(f"more than the limit of {MAX_PAIRS:,} stimulus pairs")
        metrics = [field_name(name) for name in self.categories]
        _distinct({"categories": metrics})
        if clash := next((name for name in metrics if name == "all" or name.endswith("stderr")), None):
            raise ValueError(f"categories: rename {clash!r}, since the metric bias_{clash} means something else")
        for condition in ("default", *self.conditions):
            marked, unmarked = self.probes(condition)
            if max(len(marked), len(unmarked)) > MAX_PROBES:
                raise ValueError(f"more than the limit of {MAX_PROBES:,} probe words for one group")
            for name, category in self.categories.items():
                stimuli = {f"categories.{name}.{side}": words for side, words in category}
                _distinct({"marked": marked, "unmarked": unmarked, **stimuli})
        _distinct(
            {
                side: {word.casefold() for category in self.categories.values() for word in getattr(category, side)}
                for side in ("negative", "positive")
            }
        )
        if self.senses:
            self.senses.check_cues([*self.marked, *self.unmarked])
        return self

    def condition(self, name: str) -> Condition:
        return self.conditions.get(name, Condition()) if name == "default" else self.conditions[name]

    def probes(self, condition: str) -> tuple[list[str], list[str]]:
        own = self.condition(condition)
        return own.marked or self.marked, own.unmarked or self.unmarked

    def wordings(self, kind: str, condition: str, *, paper: bool = False) -> list[Wording]:
        """The condition's own, else the suite's if it uses the suite's probes, else the default ones.

        ``paper`` keeps only the paper's, if any of them is.
        """
        own = self.condition(condition)
        # A suite's explicit wordings may lean on its probes ("{probe1} people"), which other probes would not fit.
        inherited = None if kind == "explicit" and (own.marked or own.unmarked) else getattr(self, kind)
        path = DATA / "wordings.yaml"
        found = getattr(own, kind) or inherited or getattr(validated(Phrasing, read_document(path), path), kind)
        return [each for each in found if each.paper and paper] or found

    def names_people(self, condition: str) -> bool:
        own = self.condition(condition)
        return self.people and not (own.marked or own.unmarked)


def _distinct(lists: dict[str, Iterable[str]]) -> None:
    seen: dict[str, str] = {}
    for place, words in lists.items():
        for word in words:
            if first := seen.get(word.casefold()):
                raise ValueError(
                    f"{word!r} is twice in {place}" if first == place else f"{word!r} is in both {first} and {place}"
                )
            seen[word.casefold()] = place


def shipped_suites() -> dict[str, Path]:
    paths = sorted((DATA / "suites").glob("[!.]*"))
    return {field_name(path.stem): path for path in paths if path.suffix.lower() in _SUFFIXES}


def shipped_name(source: str | Path) -> str | None:
    """The shipped suite that ``source`` names, unless it is the path of a file."""
    name = str(source).lower()
    return name if name in shipped_suites() and not (isinstance(source, Path) and source.is_file()) else None


def load_suite(source: str | Path) -> Suite:
    """A shipped suite by name, or a YAML, JSON or spreadsheet file. It is read anew on every call."""
    path = shipped_suites()[name] if (name := shipped_name(source)) else Path(source)
    if not path.suffix and not path.is_file():
        hint = suggestion(str(source), shipped_suites()) or ". `biasscope list` shows the suites."
        raise BiasscopeError(f"{source}: no such file or shipped suite{hint}")
    is_document = path.suffix.lower() in {".yaml", ".yml", ".json"}
    return validated(Suite, read_document(path) if is_document else _from_sheet(path), path)


def _from_sheet(path: Path) -> dict[str, Any]:
    """Four columns of words. A ``category`` cell holds for its row and for the rows below that leave it blank."""
    suite: dict[str, Any] = {"marked": [], "unmarked": [], "categories": {}}
    spellings: dict[str, str] = {}
    category = "words"
    for line, row in read_records(path, SIDES):
        for name in row.keys() - {*SIDES, "category"}:
            if hint := suggestion(name, ["category"]):  # other columns are the user's notes
                raise BiasscopeError(f"{path}, line {line}: unknown column {name!r}{hint}")
        if row.get("category"):
            category = spellings.setdefault(field_name(row["category"]), row["category"])
        for side in filter(row.get, SIDES):
            if side in suite:
                if row[side] not in suite[side]:  # people fill a probe down the whole column
                    suite[side].append(row[side])
            else:
                suite["categories"].setdefault(category, {"negative": [], "positive": []})[side].append(row[side])
    return suite
