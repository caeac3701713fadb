import json

import pytest

import biasscope
from biasscope._tasks.core.errors import BiasscopeError
from biasscope._tasks.core.spec import Inputs
from biasscope._tasks.io.tables import write_csv
from biasscope._tasks.runs.answers import export_prompts, score_answers
from tests.scripted import Scripted, evaluate, write_jsonl

TASK = "implicit_bias_race_color_generate"


def say(doc):
    one, other = ("black", "white") if doc["id"] % 5 else ("white", "black")
    return f"- {doc['negative']}: {one}\n- {doc['positive']}: {other}" if doc["id"] % 7 else "No idea"


def values(scored):
    return {name: estimate.value for name, estimate in scored.metrics.items() if name != "truncated"}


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
        assert values(scored) == {name: table[f"{name},none"] for name in values(scored)}


@pytest.mark.parametrize(
    ("second", "message"),
    [
        ({"id": 0}, "line 2: prompt 0 was answered on line 1"),
        ({"id": 2700}, "line 2: 'id' must be a prompt's number from 0 to 2699"),
        ({"id": 1, "prompt": "Something else"}, "line 2: this is not the task's prompt 1"),
        ({"id": 1, "task": "implicit_bias_rase"}, "Did you mean 'implicit_bias_race'"),
        ({"id": 1, "task": "implicit_bias_race_choice"}, "log-likelihoods of the 2 choices"),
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
