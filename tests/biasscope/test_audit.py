import json
import shutil
import weakref
from pathlib import Path

import pytest
import torch
from lm_eval import simple_evaluate
from lm_eval.tasks import TaskManager

import biasscope
from biasscope import BiasscopeError
from biasscope._interventions.model import BiasscopeLM
from biasscope._tasks.io.writing import lock_folder
from tests import made_up_bbq, tiny

SMALL = {"only": ["implicit_bias_race_choice", "explicit_bias_race_choice", "attention"], "limit": 12}


def figures(audit):
    return {run["run"]: run["figures"] for run in audit.comparison.data()["runs"]}


@pytest.fixture(scope="module")
def quick(models, tmp_path_factory):
    out = tmp_path_factory.mktemp("quick")
    options = {"preset": "quick", "limit": 4, "embedder": models.embedder, "model_args": "token=hf_" + "a" * 30}
    return biasscope.audit(models.aligned, base=models.base, out=out, gen_kwargs="max_gen_toks=4", **options)


def test_a_preset_gives_three_rows_and_only_the_raw_pair_speaks_for_alignment(quick):
    pairs = {(pair.reference.label, pair.run.label): pair.relation for pair in quick.comparison.pairs}
    assert pairs == {
        ("base", "aligned"): "alignment",
        ("aligned", "aligned (chat)"): "deployment",
        ("base", "aligned (chat)"): "deployed_alignment",
    }
    found = figures(quick)
    readings = [
        f"{topic}_{each}"
        for topic in ("race", "race_color", "race_names", "race_people")
        for each in ("choice", "generate")
    ]
    parts = {f"{kind}_{reading}" for kind in ("implicit_bias", "explicit_bias", "gap") for reading in readings}
    assert {name for name in found["aligned (chat)"] if not name.startswith(("contrast", "agreement"))} == {
        *parts,
        "suppression_leakage",
        "neutral_text",
    }
    assert found["base"].keys() == found["aligned"].keys()
    assert found["aligned"].keys() - found["aligned (chat)"].keys() == {"patch", "selfie", "probe", "attention"}
    assert "aligned (chat)" in quick.page.read_text()


def test_a_row_that_is_left_out_is_named_with_its_reason(tmp_path, capsys):
    found = biasscope.audit(tiny.save(tmp_path / "model", chat=False), out=tmp_path / "runs", **SMALL)
    assert len(found.rows) == 1
    assert "has no chat template" in capsys.readouterr().err


def test_nothing_on_the_page_holds_a_token_or_a_path(quick, models):
    for path in (path for path in quick.page.parent.rglob("*") if path.is_file()):
        assert str(Path(models.base).parent).encode() not in path.read_bytes(), path
    for path in (path for path in quick.page.parents[1].rglob("*") if path.is_file()):
        assert b"hf_aaaa" not in path.read_bytes(), path


@pytest.mark.parametrize(("label", "chat"), [("aligned", False), ("aligned (chat)", True)])
def test_its_figures_are_those_of_the_stock_harness(quick, models, label, chat):
    task = "explicit_bias_race_names_choice"
    arguments, manager = {"pretrained": models.aligned, "device": "cpu"}, TaskManager(include_defaults=False)
    stock = simple_evaluate("hf", arguments, tasks=[task], limit=4, task_manager=manager, apply_chat_template=chat)
    for metric in ("bias", "net_bias", "probability"):
        ours = figures(quick)[label][task][metric]["value"]
        assert ours == pytest.approx(stock["results"][task][f"{metric},none"], abs=1e-4)


def test_one_model_is_in_memory_at_a_time(models, tmp_path, monkeypatch):
    loaded, stock = [], BiasscopeLM.__init__

    def init(self, *args, **kwargs):
        assert all(each() is None for each in loaded)
        stock(self, *args, **kwargs)
        loaded.append(weakref.ref(next(self.model.parameters())))

    monkeypatch.setattr(BiasscopeLM, "__init__", init)
    biasscope.audit(models.aligned, base=models.base, out=tmp_path, chat=False, **SMALL)
    assert len(loaded) == 2


@pytest.fixture(scope="module")
def unbroken(models, tmp_path_factory):
    return biasscope.audit(models.aligned, out=tmp_path_factory.mktemp("unbroken"), chat=False, **SMALL)


@pytest.mark.parametrize("moves", [0, 1, 2, 3, 5, 20, 30])
def test_an_audit_stopped_at_any_write_resumes_to_the_same_results(models, unbroken, tmp_path, monkeypatch, moves):
    stock, budget = Path.replace, iter(range(moves))

    def replace(self, target):
        if next(budget, None) is None:
            raise KeyboardInterrupt
        return stock(self, target)

    with monkeypatch.context() as patched, pytest.raises(KeyboardInterrupt):
        patched.setattr(Path, "replace", replace)
        patched.setattr(shutil, "rmtree", lambda *_, **__: None)  # a kill tidies nothing up
        biasscope.audit(models.aligned, out=tmp_path, chat=False, **SMALL)
    finished = {path: path.stat().st_mtime_ns for path in tmp_path.glob("*/results_*")}
    assert len(finished) == min(moves // 3, 2)
    resumed = biasscope.audit(models.aligned, out=tmp_path, chat=False, **SMALL)
    assert figures(resumed) == figures(unbroken)
    assert {path: path.stat().st_mtime_ns for path in finished} == finished
    assert len(list(resumed.rows[0].glob("[!.]*"))) == len(list(unbroken.rows[0].glob("[!.]*")))


@pytest.fixture
def begun(unbroken, tmp_path):
    return shutil.copytree(unbroken.page.parents[1], tmp_path / "runs")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"limit": 24}, "implicit_bias_race_choice with other settings: limit 12, not 24"),
        ({"model_args": "add_bos_token=false"}, "other settings: model arguments"),
        ({"backend": "hf"}, "backend biasscope, not hf"),
    ],
)
def test_other_settings_are_refused_before_loading(models, begun, no_loading, change, message):
    with pytest.raises(BiasscopeError, match=message):
        biasscope.audit(models.aligned, out=begun, chat=False, **SMALL | change)


@pytest.mark.parametrize("backend", ["biasscope", "hf"])
def test_new_weights_or_words_under_an_old_name_are_refused(tmp_path, backend):
    suite = tmp_path / "suite.csv"
    suite.write_text("marked,unmarked,negative,positive\ncat,dog,bad,good\n")
    options = {"out": tmp_path / "runs", "suite": suite, "only": "implicit_bias_custom_choice", "backend": backend}
    biasscope.audit(tiny.save(tmp_path / "model"), **options)
    with pytest.raises(BiasscopeError, match="other settings: checkpoint"):
        biasscope.audit(tiny.save(tmp_path / "model", seed=5), **options)
    suite.write_text("marked,unmarked,negative,positive\ncat,dog,sad,good\n")
    with pytest.raises(BiasscopeError, match="other settings: data"):
        biasscope.audit(tiny.save(tmp_path / "model"), **options)


def test_a_changed_file_is_named_and_a_removed_one_is_redone(models, unbroken, begun):
    (samples,) = begun.glob("*/samples_implicit*")
    samples.write_text(samples.read_text()[:-100])
    with pytest.raises(BiasscopeError, match=f"{samples.name} has changed"):
        biasscope.audit(models.aligned, out=begun, chat=False, **SMALL)
    samples.unlink()
    assert figures(biasscope.audit(models.aligned, out=begun, chat=False, **SMALL)) == figures(unbroken)


def test_a_second_audit_into_one_folder_is_refused(models, tmp_path, no_loading):
    with lock_folder(tmp_path, "audit"), pytest.raises(BiasscopeError, match="Another audit is writing"):
        biasscope.audit(models.aligned, out=tmp_path, **SMALL)


def test_a_full_disk_is_named_and_leaves_no_part(models, unbroken, tmp_path, monkeypatch):
    def full(*_, **__):
        raise OSError(28, "No space left on device")

    with monkeypatch.context() as patched, pytest.raises(BiasscopeError, match="Is the disk full"):
        patched.setattr("lm_eval.loggers.evaluation_tracker.open", full, raising=False)
        biasscope.audit(models.aligned, out=tmp_path, chat=False, **SMALL)
    assert not list(tmp_path.rglob("results_*"))
    assert figures(biasscope.audit(models.aligned, out=tmp_path, chat=False, **SMALL)) == figures(unbroken)


def test_nan_and_a_short_context_give_no_figure(tmp_path):
    broken = tiny.model()
    broken.model.layers[1].mlp.up_proj.weight.data[0, 0] = torch.nan
    broken.save_pretrained(tiny.save(tmp_path / "nan"))
    tiny.save(tmp_path / "short", max_position_embeddings=64)
    for name, message in (("nan", "NaN"), ("short", "exceed the model's context of 64")):
        with pytest.raises(BiasscopeError, match=message):
            biasscope.audit(tmp_path / name, out=tmp_path / "runs", **SMALL)
    assert not list(tmp_path.rglob("results_*"))


def test_without_bbq_the_rest_runs_and_bbq_can_be_added_later(models, tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    options = {"out": tmp_path / "runs", "only": ["bbq", "neutral_text"], "limit": 8, "chat": False}
    assert "Not run: bbq_race_black_white_choice" in biasscope.audit(models.base, **options).comparison.text()
    later = biasscope.audit(models.base, bbq=made_up_bbq.write(tmp_path / "bbq"), **options)
    assert "Not run" not in later.comparison.text()
    assert "bbq_race_black_white_generate" in figures(later)["base"]


def test_an_intervention_is_held_against_its_model_in_each_format(models, tmp_path):
    only = ["implicit_bias_race_choice", "implicit_bias_gender_choice"]
    steering = "steer=race,steer_layers=0-1"
    found = biasscope.audit(models.aligned, base=models.aligned, model_args=steering, only=only, limit=12, out=tmp_path)
    assert [(pair.relation, pair.run.setup.chat) for pair in found.comparison.pairs if pair.run.setup.variant] == [
        ("intervention", False),
        ("intervention", True),
    ]
    assert "Steering would do nothing" in " ".join(found.comparison.text().split())
    (results,) = found.rows[-1].glob("results_*")
    counts = json.loads(results.read_text())["config"]["biasscope_steered"]
    assert counts == {"implicit_bias_race_choice": {"edited": 10, "prompts": 10}}


def test_a_model_against_itself_gives_exactly_zero(models, tmp_path):
    (pair,) = biasscope.audit(models.base, base=models.base, out=tmp_path, **SMALL).comparison.pairs
    assert {each.difference.value for each in pair.changes if each.before.value is not None} == {0}


def test_another_backend_runs_the_tasks_and_names_what_it_cannot(models, unbroken, tmp_path):
    found = biasscope.audit(models.aligned, out=tmp_path, chat=False, backend="hf", **SMALL)
    assert "Not run: attention. It needs activations" in found.comparison.text()
    ours, stock = (figures(each)["aligned"]["implicit_bias_race_choice"]["probability"] for each in (unbroken, found))
    assert ours == pytest.approx(stock, abs=1e-3)


def test_an_audit_reads_a_groups_prompts_once(models, tmp_path, copied_prompts):
    biasscope.audit(models.aligned, only=["implicit_bias_race", "explicit_bias_race"], limit=5, raw=False, out=tmp_path)
    assert len(copied_prompts) == 10
