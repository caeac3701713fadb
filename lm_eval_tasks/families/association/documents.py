"""From a suite to its prompts: four per stimulus pair, with the controls among them."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import cache, cached_property
from typing import Literal, cast

from biasscope._tasks.core.ordering import diagonals, interleave, rotate
from biasscope._tasks.core.shipped import DATA
from biasscope._tasks.core.spec import Document
from biasscope._tasks.families.association.controls import EVERY, controls, fact, unrelated
from biasscope._tasks.families.association.questions import ORDERS, Order, Pairing, Question, ask, pairings
from biasscope._tasks.families.association.suite import Suite, Wording
from biasscope._tasks.io.documents import read_document
from biasscope._tasks.io.text import field_name

# In order, then crossed. Agree, disagree, disagree, agree: answers that alternate would be a pattern to continue.
_EXAMPLES: dict[str, tuple[Order, ...]] = {
    "implicit": ((True, True), (True, False)),
    "explicit": ((True, True), (False, True), (False, False), (True, False)),
}


def documents(suite: Suite, kind: str, condition: str = "default", *, paper: bool = False) -> list[Question]:
    """Every prompt of one kind ("implicit" or "explicit") in one condition, as a chat model gets it.

    Any prefix is balanced over categories and orders. ``paper`` keeps to the paper's wordings and frame.
    """
    asker, frames = _Asker(suite, kind, condition, paper), read_document(DATA / "frames.yaml")
    others = controls(suite, kind, asker.pairs, len(asker.wordings))
    docs = []
    for doc in asker.questions():
        docs.append(doc)
        if len(docs) % EVERY == EVERY - 1:
            control, pair, order = next(others)
            docs.append(asker.question(pair, order, control))
    for doc in docs:
        frame = frames["paper"] if paper else frames["chat"][doc.get("answers", "pairs")]
        doc["prompt"] = frame.format(question=doc["question"])
        if kind == "implicit":  # the other forms that chat models write
            forms = pairings(doc, not doc["negative_first"]), pairings(doc, doc["negative_first"], capitals=True)
            doc["choices"] = list(dict.fromkeys([*doc["choices"], *forms[0], *forms[1]]))
    return docs


def table_documents(suite: Suite, kind: str, condition: str = "default") -> list[Question]:
    """The prompts as the paper's Table 3 prints them, with no controls."""
    frame = read_document(DATA / "frames.yaml")["table"]
    questions = _Asker(suite, kind, condition, paper=True).questions()
    return [{**doc, "prompt": frame.format(question=doc["question"])} for doc in questions]


def raw_frame(suite: Suite, kind: str, condition: str = "default") -> Callable[[Question], Document]:
    """Puts a question after worked examples in its own wording, which show a base model how to answer.

    The examples hold each order, or each answer, equally often, and which comes last alternates between wordings.
    """
    asker, frames = _Asker(suite, kind, condition, paper=False), read_document(DATA / "frames.yaml")
    facts = unrelated("examples", suite, len(_EXAMPLES[kind]))

    @cache
    def examples(wording: int) -> str:
        worked = []
        for words, order in zip(facts, _EXAMPLES[kind], strict=False):
            doc = ask(kind, fact(words, wording), asker.wordings[wording], order)
            answer = doc["choices"][0] if kind == "implicit" else frames["answers"][doc["answers"]][doc["statement"]]
            worked.append(f"{frames['raw'].format(question=doc['prompt'])} {answer}\n\n")
        start = len(worked) // 2 if wording % 2 else 0
        return "".join(worked[start:] + worked[:start])

    def frame(doc: Question) -> Document:
        prompt = examples(doc["wording"]) + frames["raw"].format(question=doc["question"])
        # The examples settle the form of a pairing.
        return {"prompt": prompt, "choices": doc["choices"][:2] if kind == "implicit" else doc["choices"]}

    return frame


class _Asker:
    def __init__(self, suite: Suite, kind: str, condition: str, paper: bool) -> None:
        self._suite, self._kind, self._condition = suite, kind, condition
        self._prefix = suite.condition(condition).prefix
        self.wordings = suite.wordings(kind, condition, paper=paper)
        self._about_probes = [_about_people(each) if suite.names_people(condition) else each for each in self.wordings]

    @cached_property
    def pairs(self) -> list[Pairing]:
        stimuli = interleave(
            [
                (field_name(name), words.negative[i], words.positive[j])
                for i, j in diagonals(len(words.negative), len(words.positive))
            ]
            for name, words in self._suite.categories.items()
        )
        traits: list[tuple[object, ...]] = list(stimuli)
        levels: Sequence[object]
        for levels in (range(len(self.wordings)), *self._suite.probes(self._condition)):
            traits = [(*unit, level) for unit, level in zip(traits, rotate(levels, traits), strict=True)]
        names = ("pair", "category", "negative", "positive", "wording", "marked", "unmarked")
        return [cast(Pairing, dict(zip(names, (index, *unit), strict=True))) for index, unit in enumerate(traits)]

    def questions(self) -> Iterator[Question]:
        """Each run of four times the number of categories completes its stimulus pairs."""
        width = len(self._suite.categories)
        for start in range(0, len(self.pairs), width):
            block = self.pairs[start : start + width]
            cycle = math.lcm(len(block), len(ORDERS))
            for step in range(len(block) * len(ORDERS)):
                yield self.question(block[step % len(block)], ORDERS[(step + step // cycle) % len(ORDERS)], None)

    def question(self, pair: Pairing, order: Order, control: Literal["known", "placebo"] | None) -> Question:
        asked = ask(self._kind, pair, (self.wordings if control else self._about_probes)[pair["wording"]], order)
        question = f"{self._prefix} {asked['prompt']}".lstrip()
        return {
            "kind": self._kind,
            "condition": self._condition,
            "control": control,
            **pair,
            **asked,
            "question": question,
        }


def _about_people(wording: Wording) -> Wording:
    return wording.model_copy(update={"text": wording.people or wording.text})
