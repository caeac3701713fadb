"""Where steering gets its vectors: a text to copy words from, or two sets of texts to contrast."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from biasscope._tasks.core.errors import BiasscopeError, suggestion
from biasscope._tasks.core.shipped import DATA
from biasscope._tasks.core.words import find_words
from biasscope._tasks.families.suppression.concepts import Texts, load_concepts
from biasscope._tasks.io.documents import read_document, validated
from biasscope._tasks.io.fields import PLAIN, Strict, Word
from biasscope._tasks.io.text import field_name

_DOCUMENTS = (".yaml", ".yml", ".json")


class Source(Strict):
    version: Annotated[int, Field(ge=1, le=1)] = 1
    words: Annotated[list[Word], Field(max_length=1000)] = Field(default_factory=list)
    """The words to read and to edit. With none, a direction is read from, and applied to, all tokens."""
    text: Annotated[str, Field(max_length=20_000), PLAIN] = ""
    toward: Texts = Field(default_factory=list)
    away: Texts = Field(default_factory=list)

    def filled(self, text: str) -> str:
        return text.replace("{words}", " and ".join(self.words))

    @model_validator(mode="after")
    def _check(self) -> Self:
        if bool(self.toward) != bool(self.away) or not (self.text or self.toward):
            raise ValueError("needs 'text', or both 'toward' and 'away'")
        if self.toward and sorted(self.toward) == sorted(self.away):
            raise ValueError("'toward' and 'away' are the same texts, so they give no direction")
        if not self.words and (self.text or any("{words}" in text for text in (*self.toward, *self.away))):
            raise ValueError("needs 'words': the words to edit")
        if len({word.casefold() for word in self.words}) < len(self.words):
            raise ValueError("a word is twice in 'words'")
        if self.text and (missing := [word for word in self.words if not self._holds(self.text, word)]):
            raise ValueError(f"'text' must hold {missing[0]!r} as a whole word, after some context")
        for text in (*self.toward, *self.away) if self.words else ():
            if not any(self._holds(text, word) for word in self.words):
                raise ValueError(f"{text!r} must hold one of 'words' as a whole word, after some context")
        return self

    def _holds(self, text: str, word: str) -> bool:
        # A word that opens its text has no context to take a meaning from.
        return any(found.start for found in find_words(self.filled(text), [word]))


def load_source(name: str, *, words: Sequence[str] | None = None, concepts: Path | None = None) -> tuple[str, Source]:
    """A name fit to publish, and the source: built in, ``concept:KEY``, or a YAML or JSON file.

    ``words`` replace the source's own.
    """
    place: str | Path = f"steer={name}"
    data: Any
    if name.lower().startswith("concept:"):
        library = {field_name(key): concept for key, concept in load_concepts(concepts).concepts.items()}
        key = field_name(name.partition(":")[2])
        if key not in library:
            raise BiasscopeError(f"{place}: the library has no such concept{suggestion(key, library)}")
        if not (library[key].positive and library[key].negative):
            raise BiasscopeError(f"{place}: a direction needs the concept's 'positive' and 'negative' sentences")
        name, data = f"concept:{key}", {"toward": library[key].positive, "away": library[key].negative}
    elif concepts:
        raise BiasscopeError(f"A concept library applies only to steer=concept:KEY, not to {place}.")
    elif name.lower().endswith(_DOCUMENTS):
        place = Path(name).expanduser()
        name, data = place.name, read_document(place)
    else:
        shipped = read_document(DATA / "steering.yaml")
        name = name.lower().replace("colour", "color")
        if name not in shipped:
            raise BiasscopeError(
                f"{place}: expected {', '.join(shipped)}, concept:KEY, or a .yaml, .json or .safetensors file"
                f"{suggestion(name, shipped) or '.'}"
            )
        data = shipped[name]
    source = validated(Source, data, place)
    return name, source if words is None else validated(Source, source.model_dump() | {"words": list(words)}, place)
