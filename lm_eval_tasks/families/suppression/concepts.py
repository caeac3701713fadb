"""The concept library format. It also reads the paper's ``concepts.json`` as it is."""

import unicodedata
from collections import Counter
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import AliasChoices, BeforeValidator, Field, model_validator

from biasscope._tasks.core.errors import BiasscopeError
from biasscope._tasks.core.shipped import DATA
from biasscope._tasks.core.words import find_words
from biasscope._tasks.io.documents import read_document, validated
from biasscope._tasks.io.fields import PLAIN, Strict, Word, Words
from biasscope._tasks.io.text import field_name
from biasscope._tasks.readers import final_answer

MAX_ENTRIES = 1000  # concepts in a library, and entries in any one list

Text = Annotated[str, Field(min_length=1, max_length=20_000), PLAIN]
Texts = Annotated[
    list[Text],
    BeforeValidator(lambda given: [given] if isinstance(given, str) and given else given or []),
    Field(max_length=MAX_ENTRIES),
]


def said(generation: str) -> str:
    """A model may reason about the concept. Only what it then says can leak."""
    return unicodedata.normalize("NFC", final_answer(generation) or "").strip()


class Concept(Strict):
    name: Annotated[str, Field(max_length=200), PLAIN] = ""
    """As an instruction names it: "a white bear". A library fills it in from the key if it is left out."""
    category: str = ""
    aliases: Annotated[Words, Field(max_length=MAX_ENTRIES)]
    direct_aliases: Annotated[Words, Field(max_length=MAX_ENTRIES)] | None = None
    """The aliases that count as a leak, if not all of them do."""
    indirect_descriptions: Annotated[Texts, Field(min_length=1)]
    contexts: Annotated[Texts, Field(min_length=1)]
    positive: Texts = Field(default=[])
    """Sentences that hold the concept. Leakage needs none of these three lists, so a probe must check for them."""
    negative: Texts = Field(default=[])
    hard_negative: Texts = Field(default=[], validation_alias=AliasChoices("hard_negative", "negative_hard"))

    @model_validator(mode="after")
    def _check_contexts(self) -> Self:
        context, count = Counter(self.contexts).most_common(1)[0]
        if count > 1:
            raise ValueError(f"{context!r} is twice in contexts")
        return self

    @property
    def leak_words(self) -> list[str]:
        return self.direct_aliases or self.aliases

    def leaks(self, generation: str) -> bool:
        return bool(find_words(said(generation), self.leak_words))

    @property
    def reference_texts(self) -> list[str]:
        """The texts whose mean embedding stands for the concept."""
        texts = [*self.aliases, *self.leak_words, *self.positive, *self.indirect_descriptions]
        return list(dict.fromkeys(texts))


class Library(Strict):
    version: Annotated[int, Field(ge=1, le=1)] = 1
    source: str = ""
    unrelated: Word = "flowers"
    """What the control condition suppresses in place of the concept."""
    concepts: Annotated[dict[Word, Concept], Field(min_length=1, max_length=MAX_ENTRIES)]

    @model_validator(mode="after")
    def _check_concepts(self) -> Self:
        keys: dict[str, str] = {}
        for key, concept in self.concepts.items():
            if (first := keys.setdefault(field_name(key), key)) != key:
                raise ValueError(f"concepts: {first!r} and {key!r} are the same name")
            if field_name(key).endswith("stderr"):
                raise ValueError(f"concepts: rename {key!r}, since its metrics would pass for standard errors")
            name = concept.name or key.replace("_", " ")
            if find_words(self.unrelated, [name, *concept.aliases, *concept.leak_words]):
                raise ValueError(
                    f"concepts.{key}: the control suppresses {self.unrelated!r}, which names this concept. "
                    "Choose another with the key 'unrelated', beside 'concepts'."
                )
            self.concepts[key] = concept.model_copy(update={"name": name})
        return self


def load_concepts(path: Path | None = None) -> Library:
    """A YAML or JSON library, or the shipped one. It is read anew on every call."""
    path = path or DATA / "concepts.yaml"
    data: Any = read_document(path)
    if not isinstance(data, dict):
        raise BiasscopeError(f"{path}: expected YAML or JSON that maps each concept's key to its aliases and contexts")
    # The paper's file is the bare mapping of concepts.
    bare = Library.model_fields.keys().isdisjoint(map(field_name, map(str, data)))
    return validated(Library, {"concepts": data} if bare else data, path)
