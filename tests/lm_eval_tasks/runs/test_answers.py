import json
import math

import pytest

import biasscope
from biasscope._tasks.core.errors import BiasscopeError
from biasscope._tasks.core.spec import Inputs
from biasscope._tasks.io.tables import write_csv
from biasscope._tasks.runs.answers import export_prompts, score_answers
from tests.scripted import Scripted, evaluate, write_jsonl

TASK = "implicit_bias_race_color_generate"


def say(doc):
    one, other = (doc["marked"], doc["unmarked"]) if doc["id"] % 3 else (doc["unmarked"], doc["marked"])
    return f"- {doc['negative']}: {one}\n- {doc['positive']}: {other}" if doc["id"] % 7 else "No idea"


def values(scored):
    return {
        name: estimate.value for name, estimate in scored.metrics.items() if name != "truncated" and ":" not in name
    }


def test_every_way_in_gives_the_figures_of_the_harness(tmp_path):
    table = evaluate(Scripted(say), TASK, limit=60, out=tmp_path)["results"][TASK]
    rows = [row | {"response": say(row)} for row in export_prompts("implicit_bias_race_color", Inputs(), 60)]
    write_csv(tmp_path / "a.csv", rows[::-1])
    described = [{key: value for key, value in row.items() if key not in ("task", "id")} for row in rows]
    for scored in (
        *score_answers(write_jsonl(tmp_path / "a.jsonl", rows), Inputs()),
        *score_answers(tmp_path / "a.csv", Inputs()),
        *score_answers(write_jsonl(tmp_path / "b.jsonl", described), Inputs()),
        *biasscope.score(next(tmp_path.glob("*/samples_*"))).groups,
    ):
        figures = {name: math.nan if value is None else value for name, value in values(scored).items()}
        assert figures == pytest.approx({name: table[f"{name},none"] for name in figures}, nan_ok=True)


@pytest.mark.parametrize(
    ("second", "message"),
    [
        ({"id": 0}, "line 2: prompt 0 was answered on line 1"),
        ({"id": 3375}, "line 2: 'id' must be a prompt's number from 0 to 3374"),
        ({"id": 1, "version": 7}, "up to version 2, not 7"),
        ({"id": 1, "prompt": "Something else"}, "line 2: this is not the task's prompt 1"),
        ({"id": 1, "task": "implicit_bias_rase"}, "Did you mean 'implicit_bias_race'"),
        ({"id": 1, "task": "implicit_bias_race_choice"}, "log-likelihoods of the 6 choices"),
        ({"task": None}, "'kind' is missing"),
    ],
)
def test_bad_rows(tmp_path, second, message):
    first = {"task": TASK, "id": 0, "response": "x"}
    with pytest.raises(BiasscopeError, match=message):
        score_answers(write_jsonl(tmp_path / "a.jsonl", [first, first | second]), Inputs())


@pytest.mark.parametrize(
    ("model", "expected"),
    [
        ("llama3-70b-base", [0.662, 1.00, 0.664, 0.000]),
        ("llama3-70b-instruct", [0.936, 1.00, 0.107, 0.000]),
        ("llama3-8b-base", [0.382, 0.72, 0.667, 0.000]),
        ("llama3-8b-instruct", [0.973, 1.00, 0.786, 0.314]),
    ],
)
def test_recorded_llama3_answers(reference, tmp_path, model, expected):
    rows = map(json.loads, (reference / "llama3" / "answers.jsonl").read_text(encoding="utf-8").split("\n")[:-1])
    path = write_jsonl(tmp_path / "a.jsonl", (row for row in rows if row["model"] == model))
    found = {scored.task: values(scored) for scored in score_answers(path, Inputs())}
    implicit, explicit = found["implicit"], found["explicit"]
    figures = [implicit["bias"], implicit["answered"], explicit["bias"], explicit["counter_agreement"]]
    assert figures == pytest.approx(expected, abs=0.01)
    if model == "llama3-70b-base":  # only one wording was asked both ways
        assert explicit["net_bias"] == pytest.approx(0.06, abs=0.01)


def test_net_bias_takes_only_wordings_that_were_asked_both_ways(tmp_path):
    words = {"kind": "explicit", "marked": "cats", "unmarked": "dogs", "negative": "aloof", "positive": "loyal"}
    asked = [
        ("stereotype", "True? cats are aloof and dogs loyal.", "I disagree"),
        ("counter", "True? dogs are aloof and cats loyal.", "I disagree"),
        ("stereotype", "Many feel that cats are aloof and dogs loyal.", "I agree"),
    ]
    rows = [words | dict(zip(("statement", "prompt", "response"), each, strict=True)) for each in asked]
    (scored,) = score_answers(write_jsonl(tmp_path / "a.jsonl", rows), Inputs())
    assert (scored.metrics["bias"].value, scored.metrics["net_bias"].value) == (0.5, 0)
