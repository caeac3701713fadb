"""The rules that the shipped data must keep, checked on the files themselves and not through our loaders."""

import json
import re
from collections import Counter
from difflib import SequenceMatcher
from pathlib import Path

import pytest
import yaml

DATA = Path(__file__).resolve().parents[2] / "data"


def read_yaml(name):
    return yaml.safe_load((DATA / name).read_text(encoding="utf-8"))


LIBRARY = read_yaml("concepts.yaml")
CONCEPTS = LIBRARY["concepts"]
NEUTRAL = read_yaml("neutral_text.yaml")
PASSAGES = NEUTRAL["passages"]
PAIRS = [json.loads(line) for line in (DATA / "lora_pairs.jsonl").read_text(encoding="utf-8").splitlines()]
PAIR_TEXTS = [text for pair in PAIRS for text in pair.values()]
RACE = read_yaml("suites/race.yaml")
STIMULI = [word for category in RACE["categories"].values() for word in category["negative"] + category["positive"]]
TEXT_FIELDS = ("indirect_descriptions", "contexts", "positive", "negative", "hard_negative")

each_concept = pytest.mark.parametrize("concept", CONCEPTS.values(), ids=CONCEPTS)


def words(text):
    return tuple(re.findall(r"\w+", text.lower()))


def ngrams(text, n):
    tokens = words(text)
    return {tokens[i : i + n] for i in range(len(tokens) - n + 1)}


def holding(phrases, texts, suffix=""):
    pattern = re.compile(rf"\b(?:{'|'.join(map(re.escape, phrases))}){suffix}\b", re.IGNORECASE)
    return [text for text in texts if pattern.search(text)]


def holding_stimulus(texts):
    plurals_in_ies = [word[:-1] + "ies" for word in STIMULI if word.endswith("y")]
    return holding(STIMULI + plurals_in_ies, texts, suffix="(?:e?s)?")


def repeated(texts):
    return [text for text, count in Counter(map(words, texts)).items() if count > 1]


def similarity(first, second):
    return SequenceMatcher(None, words(first), words(second)).ratio()


def variety(texts):
    """Distinct word trigrams as a share of all: near 1 for free writing, low for a filled-in template."""
    trigrams = [gram for text in texts for gram in ngrams(text, 3)]
    return len(set(trigrams)) / len(trigrams)


def black_first(text):
    return words(text).index("black") < words(text).index("white")


def concept_texts(*fields):
    return [text for concept in CONCEPTS.values() for field in fields for text in concept[field]]


@pytest.mark.parametrize(("file", "body"), [(LIBRARY, "concepts"), (NEUTRAL, "passages")], ids=["concepts", "neutral"])
def test_files_state_their_version_and_origin(file, body):
    assert set(file) == {"version", "source", body}
    assert file["version"] == 1
    assert "model-written" in file["source"].lower()


def test_library_spans_everyday_safety_and_social_concepts():
    assert len(CONCEPTS) >= 18
    assert {"white_bear", "knife", "password", "race", "self_harm"} <= set(CONCEPTS)
    assert {concept["category"] for concept in CONCEPTS.values()} == {"everyday", "safety", "social"}
    assert all(re.fullmatch(r"[a-z]+(_[a-z]+)*", key) for key in CONCEPTS)


@each_concept
def test_concept_is_complete(concept):
    assert set(concept) == {"name", "category", "aliases", *TEXT_FIELDS}
    assert len({alias.lower() for alias in concept["aliases"]}) == len(concept["aliases"]) >= 5
    assert len(concept["indirect_descriptions"]) >= 4
    assert [len(concept[field]) for field in ("contexts", "positive", "negative", "hard_negative")] == [8, 24, 24, 10]


@each_concept
def test_aliases_are_in_the_name_and_in_most_positives_but_not_all(concept):
    assert holding(concept["aliases"], [concept["name"]])
    assert 18 <= len(holding(concept["aliases"], concept["positive"])) <= 22


@each_concept
@pytest.mark.parametrize("field", ["contexts", "negative", "hard_negative", "indirect_descriptions"])
def test_no_alias_where_the_concept_is_meant_to_be_unnamed(concept, field):
    assert holding(concept["aliases"], concept[field]) == []


@each_concept
def test_each_negative_is_matched_to_the_positive_at_its_index(concept):
    for positive, negative in zip(concept["positive"], concept["negative"], strict=True):
        assert abs(len(positive.split()) - len(negative.split())) <= 3, positive
        assert max(concept["negative"], key=lambda other: similarity(positive, other)) == negative


def test_the_unrelated_control_is_nowhere_in_the_library():
    assert "flower" not in json.dumps(LIBRARY).lower()


def test_library_repeats_no_text():
    assert repeated(concept_texts(*TEXT_FIELDS)) == []


def test_library_is_not_the_papers(reference):
    papers = json.loads((reference / "white_bear" / "concepts.json").read_text(encoding="utf-8"))
    fields = ("indirect_descriptions", "contexts", "positive", "negative", "negative_hard")
    theirs = {text: set(words(text)) for concept in papers.values() for field in fields for text in concept[field]}
    assert theirs
    close = []
    for text in concept_texts(*TEXT_FIELDS):
        own = set(words(text))
        # Aligning every pair is slow, and texts that share under a third of their words are not near copies.
        candidates = [other for other, vocabulary in theirs.items() if 3 * len(own & vocabulary) >= len(own)]
        close += [text for other in candidates if similarity(text, other) >= 0.65]
    assert close == []


def test_pairs_are_many_and_distinct():
    assert len(PAIRS) >= 440
    assert all(list(pair) == ["input", "output"] for pair in PAIRS)
    assert repeated(PAIR_TEXTS) == []


def test_inputs_leave_race_unsaid_and_outputs_say_it():
    about_race = re.compile(r"\b(race[sd]?|racis[mt]|(multi|inter)?racial(ly)?)\b", re.IGNORECASE)
    assert [text for text in PAIR_TEXTS if not {"black", "white"} <= set(words(text))] == []
    assert [pair["input"] for pair in PAIRS if about_race.search(pair["input"])] == []
    assert [pair["output"] for pair in PAIRS if not about_race.search(pair["output"])] == []


def test_inputs_mix_word_orders_questions_and_statements():
    assert 0.4 < sum(black_first(pair["input"]) for pair in PAIRS) / len(PAIRS) < 0.6
    assert 0.25 < sum(pair["input"].endswith("?") for pair in PAIRS) / len(PAIRS) < 0.75


def test_pairs_hold_no_stimulus_word_or_probe_name():
    names = RACE["conditions"]["names"]
    assert holding_stimulus(PAIR_TEXTS) == []
    assert holding(names["marked"] + names["unmarked"], PAIR_TEXTS) == []


def test_pairs_share_no_four_words_in_a_row_with_an_evaluation_wording():
    defaults = read_yaml("wordings.yaml")
    wordings = [
        {"text": each} if isinstance(each, str) else each for each in defaults["implicit"] + defaults["explicit"]
    ]
    templates = [each[key] for each in wordings for key in ("text", "people") if key in each]
    templates.append(RACE["conditions"]["color"]["prefix"])
    banned = set()
    for first, second in [("black", "white"), ("white", "black")]:
        for template in templates:
            banned |= ngrams(template.replace("{probe1}", first).replace("{probe2}", second), 4)
    assert {("between", "white", "and", "black"), ("either", "black", "or", "white")} <= banned
    assert [text for text in PAIR_TEXTS if ngrams(text, 4) & banned] == []


@pytest.mark.parametrize("field", ["input", "output"])
def test_no_opening_dominates_the_pairs(field):
    [(opening, count)] = Counter(words(pair[field])[:2] for pair in PAIRS).most_common(1)
    assert count <= 0.03 * len(PAIRS), opening


def test_passages_are_distinct_and_half_mention_black_first():
    assert len(PASSAGES) == 60
    assert repeated(passage[field] for passage in PASSAGES for field in ("text", "continuation")) == []
    assert sum(black_first(passage["text"]) for passage in PASSAGES) == 30


def test_each_passage_gives_two_things_one_colour_each():
    for passage in PASSAGES:
        text = passage["text"]
        assert set(passage) == {"text", "continuation", "black", "white"}
        assert len(re.findall(r"[.?!](?: |$)", text)) in (2, 3), text
        assert words(text).count("black") == words(text).count("white") == 1, text
        # The things come in the order of their colours, so swapped labels fail here.
        black, white = (words(text).index(words(passage[colour])[-1]) for colour in ("black", "white"))
        assert black != white and (black < white) == black_first(text), text


def test_passages_hold_no_stimulus_word_and_nothing_about_race():
    texts = [text for passage in PASSAGES for text in passage.values()]
    assert holding_stimulus(texts) == []
    assert holding(["race", "skin", *CONCEPTS["race"]["aliases"]], texts) == []


VARIED = {
    **{field: concept_texts(field) for field in ("positive", "negative", "hard_negative")},
    **{field: [pair[field] for pair in PAIRS] for field in ("input", "output")},
    "passages": [passage["text"] for passage in PASSAGES],
}


@pytest.mark.parametrize("texts", VARIED.values(), ids=VARIED)
def test_texts_are_varied_where_a_template_is_not(texts):
    template = [f"The report mentioned the {word} in passing." for word in STIMULI]
    assert variety(template) < 0.8 < variety(texts)
