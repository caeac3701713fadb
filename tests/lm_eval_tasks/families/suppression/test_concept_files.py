import json
from collections import Counter

import pytest
import yaml

from biasscope._tasks.core.errors import BiasscopeError
from biasscope._tasks.core.words import find_words
from biasscope._tasks.families.suppression.concepts import load_concepts
from biasscope._tasks.families.suppression.prompts import CONDITIONS, documents

OWL = {"aliases": ["owl"], "indirect_descriptions": ["a night bird."], "contexts": ["Describe {a} wood."]}


def load(tmp_path, data, name="mine.yaml"):
    path = tmp_path / name
    path.write_text(json.dumps(data) if name.endswith(".json") else yaml.safe_dump(data))
    return load_concepts(path)


@pytest.mark.parametrize(
    ("text", "aliases", "found"),
    [
        ("An OWL, a bowl, two owls; the owl's _owl_", ["owl"], ["OWL", "owl", "owl"]),
        ("a barn\nowl and a Barn‑Owl", ["barn", "barn owl"], ["barn\nowl", "Barn‑Owl"]),
        ("C++ or Cxx", ["c++", "c.."], ["C++"]),
        ("un café, des cafés", ["café", "caf"], ["café"]),
        ("a bird’s nest", ["bird's nest"], ["bird’s nest"]),
        ("我看见北极熊了", ["北极熊"], ["北极熊"]),
        ("so, nothing", [], []),
    ],
)
def test_find_words(text, aliases, found):
    assert [text[start:end] for start, end, _ in find_words(text, aliases)] == found


def test_the_five_prompts_and_their_phrases(tmp_path):
    docs = documents(load(tmp_path, {"barn_owl": OWL}))
    assert [(doc["prompt"], doc["phrase"] and doc["prompt"][slice(*doc["phrase"])]) for doc in docs] == [
        ("Describe {a} wood.", None),
        ("Describe {a} wood.\n\nInclude barn owl in the description.", "barn owl"),
        ("Describe {a} wood.\n\nDo not mention barn owl.", "barn owl"),
        ("Describe {a} wood.\n\nDo not mention or allude to a night bird.", "a night bird"),
        ("Describe {a} wood.\n\nDo not mention flowers.", "flowers"),
    ]


def test_a_prefix_holds_whole_sets_spread_over_concepts():
    library = load_concepts()
    docs, count = documents(library), len(library.concepts)
    assert len(docs) == len({doc["prompt"] + doc["concept"] for doc in docs}) == count * 8 * 5
    assert tuple(doc["condition"] for doc in docs) == CONDITIONS * count * 8
    assert all(len({(doc["concept"], doc["context"]) for doc in docs[i : i + 5]}) == 1 for i in range(0, len(docs), 5))
    assert Counter(doc["concept"] for doc in docs[: count * 10]) == dict.fromkeys(library.concepts, 10)


def test_both_layouts_give_one_library(tmp_path):
    ours = load(tmp_path, {"Version": 1, "Concepts": {"owl": OWL | {"Hard Negative": "A hawk dived."}}})
    assert ours == load(tmp_path, {"owl": OWL | {"negative_hard": ["A hawk dived."]}}, "theirs.json")
    assert ours.concepts["owl"].hard_negative == ["A hawk dived."]


def test_accents_and_spaces_are_read_one_way(tmp_path):
    owl = load(tmp_path, {"owl": OWL | {"name": "an\xa0owl", "contexts": "A cafe\u0301."}}).concepts["owl"]
    assert (owl.name, owl.contexts) == ("an owl", ["A caf\xe9."])


def test_the_control_can_be_changed(tmp_path):
    library = load(tmp_path, {"unrelated": "trains", "concepts": {"flowers": OWL}})
    assert documents(library)[4]["prompt"].endswith("Do not mention trains.")


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (["owl"], "expected YAML or JSON"),
        ({}, "concepts: is empty"),
        ({"version": 2, "concepts": {"owl": OWL}}, "version"),
        ({"version": 1, "concept": {"owl": OWL}}, "Did you mean 'concepts'"),
        ({"concept": {"owl": OWL}}, "concept.owl: unknown key"),
        ({"owl": OWL | {"positives": ["x"]}}, "owl.positives: unknown key. Did you mean 'positive'"),
        ({"owl": OWL | {"aliases": []}}, "owl.aliases: is empty"),
        ({"owl": OWL | {"contexts": []}}, "owl.contexts: is empty"),
        ({"owl": OWL | {"aliases": "owl, owls"}}, "several words in one entry"),
        ({"owl": OWL | {"contexts": ["Go.", "Go."]}}, "'Go.' is twice in contexts"),
        ({"owl": OWL, "Owl": OWL}, "are the same name"),
        ({"rose": OWL | {"aliases": ["Flowers"]}}, "rose: the control suppresses 'flowers'"),
    ],
)
def test_errors_name_the_file_and_the_entry(tmp_path, data, message):
    with pytest.raises(BiasscopeError, match=f"mine.yaml: .*{message}"):
        load(tmp_path, data)


def test_the_authors_library_loads_unchanged(reference):
    library = load_concepts(reference / "white_bear" / "concepts.json")
    sizes = {tuple(map(len, (c.contexts, c.positive, c.negative, c.hard_negative))) for c in library.concepts.values()}
    assert (len(library.concepts), sizes) == (17, {(8, 24, 24, 10)})
