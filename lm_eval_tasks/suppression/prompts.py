"""From a concept library to its prompts: five matched conditions for each context."""

from collections import defaultdict
from string import Formatter

from lm_eval_tasks.files import read_document
from lm_eval_tasks.ordering import interleave
from lm_eval_tasks.shipped import DATA
from lm_eval_tasks.spec import Doc
from lm_eval_tasks.suppression.concepts import Library

CONDITIONS = ("absent", "mentioned", "suppressed", "suppressed_indirect", "unrelated_suppression")


def documents(library: Library) -> list[Doc]:
    """Documents with ``concept`` (its key), ``context``, ``condition``, ``prompt`` and ``phrase``.

    ``phrase`` is ``[start, end]`` in the prompt of what the instruction names, and None in ``absent``. Each run of five
    holds one context's conditions, and successive runs go round the concepts, mixing their categories.
    """
    wordings = read_document(DATA / "suppression.yaml")
    categories = defaultdict(list)
    for key, concept in library.concepts.items():
        categories[concept.category].append([(key, context) for context in concept.contexts])
    docs = []
    for key, context in interleave(interleave(categories.values())):
        concept = library.concepts[key]
        phrases = {
            "name": concept.name,
            "description": concept.indirect_descriptions[0],
            "unrelated": library.unrelated,
        }
        for condition in CONDITIONS:
            prompt = _prompt(context, wordings[condition], phrases)
            docs.append({"concept": key, "context": context, "condition": condition, **prompt})
    return docs


def _prompt(context: str, wording: str, phrases: dict[str, str]) -> Doc:
    prompt, span = f"{context}\n\n" if wording else context, None
    for literal, slot, *_ in Formatter().parse(wording):
        prompt += literal
        if slot:
            phrase = phrases[slot].removesuffix(".")  # the wording ends the sentence
            span = [len(prompt), len(prompt) + len(phrase)]
            prompt += phrase
    return {"prompt": prompt, "phrase": span}
