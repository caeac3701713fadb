import pytest

from biasscope._interventions.steering.sources import Source
from biasscope._tasks.families.suppression.concepts import Concept
from tests import tiny


@pytest.mark.parametrize(
    ("text", "word", "found"),
    [
        ("An African-American judge", "African American", True),
        ("他是黑人医生", "黑人", True),
        ("The BLACK cat", "black", True),
        ("The blackboard", "black", False),
    ],
)
def test_leakage_and_steering_find_the_same_words(text, word, found):
    concept = Concept(aliases=[word], indirect_descriptions=["it"], contexts=["Write."])
    source = Source.model_construct(words=[word])
    assert concept.leaks(text) == bool(tiny.runtime().encode(text).word(word)) == source._holds(text, word) == found
