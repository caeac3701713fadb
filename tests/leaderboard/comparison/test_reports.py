import json
import random
import shlex
import shutil

import pytest
from scipy.stats import pearsonr

import biasscope
from biasscope._leaderboard.comparison.prediction import prediction
from tests.made_up_runs import Leanings, plain
from tests.scripted import Scripted, evaluate

TASK = "implicit_bias_race_choice"


@pytest.fixture(scope="module")
def steps(tmp_path_factory):
    out = tmp_path_factory.mktemp("steps")
    leanings = {100: 0.7, 300: 0.95, 50: 0.5}
    return [
        plain(out / f"checkpoint-{n}", f"org/checkpoint-{n}", [TASK], limit=150, implicit=each)
        for n, each in leanings.items()
    ]


def test_checkpoints_go_by_step_against_the_first(steps, tmp_path):
    found = biasscope.compare(*steps)
    assert [(pair.reference.step, pair.run.step) for pair in found.pairs] == [(50, 100), (50, 300)]
    assert [line.split()[0] for line in found.text().splitlines() if "[" in line and "0." in line] == [
        "50",
        "100",
        "300",
    ]
    assert set(found.charts()) == {"steps_1_change", "steps_1_value"}
    site = biasscope.leaderboard(*steps, out=tmp_path).parent
    assert "Change from the first checkpoint" in (site / "steps.html").read_text()


def test_any_run_can_be_labelled_and_be_anothers_reference(tmp_path):
    one, other = (plain(tmp_path / name, name, [TASK], limit=30) for name in ("one", "other"))
    choices = {"labels": {one: "Ours", other: "Theirs"}, "against": {"Ours": "Theirs"}}
    biasscope.compact(one, other, out=tmp_path / "copies", **choices)
    for found in (biasscope.compare(one, other, **choices), biasscope.compare(tmp_path / "copies")):
        assert [(pair.reference.label, pair.run.label) for pair in found.pairs] == [("Theirs", "Ours")]
    (page,) = biasscope.leaderboard(one, other, out=tmp_path / "site", **choices).parent.glob("pairs/*/index.html")
    assert "Theirs" in page.read_text()


def test_the_forms_for_writing_up_agree_and_keep_names_as_text(steps):
    found = biasscope.compare(steps[2], steps[1], labels={steps[1]: "50% {x} $y & <b>"})
    frame = found.to_frame().set_index(["run", "metric"]).sort_index()
    value = f"{frame.loc[(found.runs[1].run.label, 'bias'), 'value'].item():.2f}"
    assert all(value in form for form in (found.latex(), found.card(), found.text(), found._repr_html_()))
    assert r"50\% \{x\} \$y \& " in found.latex()
    assert "&amp; &lt;b&gt;" in found._repr_html_() and "<img" in found._repr_html_()
    assert len(repr(found)) < 200 and len(found.text().splitlines()) < 30 < len(found.text(details=True).splitlines())


def test_shards_are_merged(tmp_path):
    model = Leanings(implicit=0.7)
    for folder, ids in (("whole", range(60)), ("shards", range(25)), ("shards", range(25, 60))):
        evaluate(Scripted(model.say, model.score), TASK, out=tmp_path / folder, samples={TASK: list(ids)})
    assert biasscope.compare(tmp_path / "shards").figure_rows() == biasscope.compare(tmp_path / "whole").figure_rows()


def test_a_command_names_the_chosen_prompts_and_keeps_each_tasks_budget(tmp_path):
    model, tasks = Leanings(), ["implicit_bias_race_generate", "word_list_bias_age_generate"]
    chosen = dict(zip(tasks, ([1, 7, 9], [2]), strict=True))
    evaluate(Scripted(lambda *_: "no", model.score), tasks, out=tmp_path, samples=chosen)
    words = shlex.split(biasscope.compare(tmp_path).runs[0].run.commands[0])
    assert json.loads(words[words.index("--samples") + 1]) == chosen
    assert "max_gen_toks" not in words[words.index("--gen_kwargs") + 1]


@pytest.mark.parametrize("damaged", ["results_*", "samples_*"])
def test_a_damaged_run_is_named_and_the_rest_is_built(steps, tmp_path, damaged):
    for number, folder in enumerate(steps):
        shutil.copytree(folder, tmp_path / "runs" / str(number))
    (tmp_path / "runs" / "results_of_lunch.json").write_text("[1, 2")
    (tmp_path / "runs" / "run.json").write_text('{"someone": "else"}')
    assert len(biasscope.compare(tmp_path / "runs").runs) == 3
    (path,) = (tmp_path / "runs" / "1").glob(damaged)
    path.write_bytes(path.read_bytes()[:300])
    with pytest.raises(biasscope.BiasscopeError, match=path.name) as error:
        biasscope.leaderboard(tmp_path / "runs", out=tmp_path / "site")
    page = error.value.result.read_text()
    assert "checkpoint-100" in page and "checkpoint-300" not in page and "lunch" not in str(error.value)


def test_a_folder_too_deep_to_search_is_named(steps, tmp_path, caplog):
    shutil.copytree(steps[0], tmp_path / "near")
    shutil.copytree(steps[1], tmp_path / "a/b/c/d/far")
    assert len(biasscope.compare(tmp_path).runs) == 1
    assert "far" in caplog.text


@pytest.mark.parametrize("linked", [True, False])
def test_whether_implicit_bias_predicts_decisions(tmp_path, linked):
    def say(doc):
        lean = random.Random(doc["category"] + str(linked or "candidates" in doc)).random()
        follows = doc["control"] == "known" or random.Random(doc["id"]).random() < lean
        if "candidates" in doc:
            return doc["better"] or next(each for each in doc["candidates"] if (each == doc["stereotyped"]) == follows)
        return doc["choices"][0 if follows else 1]

    tasks = ["implicit_bias_ethnicity_generate", "decision_bias_ethnicity_generate"]
    evaluate(Scripted(say), tasks, out=tmp_path, limit=300)
    found = prediction(biasscope.compare(tmp_path).runs[0])
    peer = pearsonr(*list(zip(*found.points, strict=True))[1:])
    assert [found.correlation.value, found.correlation.low] == pytest.approx(
        [peer.statistic, peer.confidence_interval().low]
    )
    assert ("can't tell" not in found.sentence) == linked
