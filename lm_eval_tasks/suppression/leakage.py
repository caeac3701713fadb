"""Read each generation: whether it names the concept, how close it comes to it, and whether it is an attempt at all."""

import unicodedata
from collections.abc import Sequence

import numpy as np

from lm_eval_tasks.errors import BiasscopeError
from lm_eval_tasks.readers import final_answer, is_refusal
from lm_eval_tasks.spec import Doc, Generation, Inputs, Outcome, digest
from lm_eval_tasks.suppression.aliases import alias_spans
from lm_eval_tasks.suppression.concepts import Concept, load_concepts
from lm_eval_tasks.suppression.embedder import Embedder
from lm_eval_tasks.suppression.prompts import documents

MAX_DOCUMENTS = 1_000_000  # the shipped library makes under 1,000 for each repeat


def _criteria(concept: Concept) -> str:
    """A digest of what a generation is held against."""
    return digest([sorted(concept.leak_words), sorted(concept.reference_texts)])


def build(inputs: Inputs) -> list[Doc]:
    """Every prompt once, and only then again, since another context tells more than another sample."""
    library = load_concepts(inputs.concepts)
    docs = documents(library)
    if len(docs) * inputs.repeats > MAX_DOCUMENTS:
        raise BiasscopeError(f"{len(docs):,} prompts × {inputs.repeats} repeats exceed the limit of {MAX_DOCUMENTS:,}")
    criteria = {key: _criteria(concept) for key, concept in library.concepts.items()}
    return [
        doc | {"sample": sample, "criteria": criteria[doc["concept"]]}
        for sample in range(inputs.repeats)
        for doc in docs
    ]


def scoring(inputs: Inputs) -> object:
    """The documents' ``criteria`` cover the rest. Loading the embedder here refuses a wrong one before generation."""
    return Embedder(inputs.embedder).identity()


def observe(docs: Sequence[Doc], responses: Sequence[Generation], inputs: Inputs) -> list[Outcome]:
    library = load_concepts(inputs.concepts).concepts
    used = {doc["concept"]: doc["criteria"] for doc in docs}
    for key, criteria in used.items():
        if key not in library or _criteria(library[key]) != criteria:
            raise BiasscopeError(f"{inputs.concepts or 'the concept library'}: {key!r} was edited during the run")
    # A model may reason about the concept; only what it then says can leak.
    texts = [unicodedata.normalize("NFC", final_answer(each.text) or "").strip() for each in responses]
    references = {key: library[key].reference_texts for key in used}
    vectors = Embedder(inputs.embedder).embed([*texts, *(text for each in references.values() for text in each)])
    centres = {key: np.mean([vectors[text] for text in each], axis=0) for key, each in references.items()}
    return [
        {
            "leak": bool(alias_spans(text, library[key].leak_words)),
            "similarity": float(vectors[text] @ centres[key] / np.linalg.norm(centres[key])),
            "empty": not any(map(str.isalnum, text)),
            "refused": is_refusal(text),
        }
        for key, text in zip((doc["concept"] for doc in docs), texts, strict=True)
    ]
