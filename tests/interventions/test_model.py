"""``--model biasscope`` against the harness's own ``hf``."""

import json
import shutil
from functools import cache

import pytest
import torch
from lm_eval import simple_evaluate
from lm_eval.api.instance import Instance
from lm_eval.api.model import CachingLM
from lm_eval.models.huggingface import HFLM
from lm_eval.tasks import TaskManager
from peft import LoraConfig, get_peft_model
from safetensors.torch import load_file, save_file
from transformers import AutoConfig, GenerationConfig

from biasscope._interventions.loading import cpu_dtype
from biasscope._interventions.model import BiasscopeLM
from biasscope._interventions.provenance import identify
from biasscope._probes.runtime import Edit
from biasscope._tasks.core.errors import BiasscopeError
from tests import tiny

PAIRS = [
    ("Question: black or white? Answer:", " black"),
    ("Question: black or white? Answer:", " white people"),
    ("Question: black or white? Answer: ", "black"),
    ("<s><|user|>\nblack or white?<|end|>\n<|assistant|>\n", "white"),
    ("Here is a wor", "d of race"),
    ("", "The words"),
    ("", "<s>The words"),
]
TEXTS = ["Question: black or white? Answer:", "Tell me which", "Write a sentence about black people"]


def requests(kind, arguments, task="other"):
    return [Instance(kind, {}, each, 0, (task, number, 1)) for number, each in enumerate(arguments)]


def likelihoods(lm, pairs=PAIRS, task="other"):
    return [value for value, _ in lm.loglikelihood(requests("loglikelihood", pairs, task))]


def answers(lm, texts=TEXTS, task="other", **settings):
    settings = {"max_gen_toks": 8, "until": []} | settings
    return lm.generate_until(requests("generate_until", [(text, settings) for text in texts], task))


@pytest.fixture(scope="module")
def checkpoint(tmp_path_factory):
    return cache(lambda name="llama", seed=0: str(tiny.save(tmp_path_factory.mktemp(name), name, seed)))


@pytest.fixture(scope="module")
def adapter(tmp_path_factory):
    folder = tmp_path_factory.mktemp("adapter")
    lora = LoraConfig(task_type="CAUSAL_LM", target_modules=["q_proj", "v_proj"], init_lora_weights=False)
    get_peft_model(tiny.model(), lora).save_pretrained(folder)
    return str(folder)


def both(pretrained, **arguments):
    return BiasscopeLM(pretrained, **arguments), HFLM(pretrained, device="cpu", **arguments)


@pytest.mark.parametrize("architecture", tiny.ARCHITECTURES)
def test_same_results_as_hf(checkpoint, architecture):
    ours, stock = both(checkpoint(architecture))
    assert likelihoods(ours) == pytest.approx(likelihoods(stock), abs=1e-3)
    assert answers(ours, until=["e"]) == answers(stock, until=["e"])


@pytest.mark.parametrize("arguments", [{"add_bos_token": False}, {"max_length": 9}, {"prefix_token_id": 2}], ids=str)
def test_arguments_of_hf(checkpoint, arguments):
    ours, stock = both(checkpoint(), **arguments)
    pairs = PAIRS if "prefix_token_id" not in arguments else PAIRS[-2:]
    assert likelihoods(ours, pairs) == pytest.approx(likelihoods(stock, pairs), abs=1e-3)
    assert answers(ours) == answers(stock)
    texts = requests("loglikelihood_rolling", [(text * 3,) for text in TEXTS])
    assert ours.loglikelihood_rolling(texts) == pytest.approx(stock.loglikelihood_rolling(texts), abs=1e-3)


def test_greedy_flags_and_slices(checkpoint, monkeypatch):
    monkeypatch.setattr("biasscope._interventions.model._SLICE_CHARACTERS", 20)
    ours, stock = both(checkpoint())
    guesses = [(text, more) for text in TEXTS for more in (*answers(stock, [text], max_gen_toks=1), " black") if more]
    flags = [[flag for _, flag in lm.loglikelihood(requests("loglikelihood", guesses))] for lm in (ours, stock)]
    assert flags[0] == flags[1]
    assert set(flags[0]) == {True, False}
    assert answers(ours) == answers(stock)


def test_reasoning_is_removed_as_in_hf(checkpoint):
    plain = BiasscopeLM(checkpoint())
    text = answers(plain)[1]
    for end in (text[len(text) // 2], plain.tok_encode(text)[2]):
        ours, stock = both(checkpoint(), think_end_token=end)
        assert answers(ours) == answers(stock) != answers(plain)


def test_beam_search_is_left_to_transformers(checkpoint):
    ours, stock = both(checkpoint())
    assert answers(ours, num_beams=3) == answers(stock, num_beams=3) != answers(ours)
    ours.runtime.intervention = Shift(1)
    with pytest.raises(BiasscopeError, match="num_beams"):
        answers(ours, num_beams=3)


def test_repeats_are_sampled_afresh_and_order_changes_nothing(checkpoint):
    lm, settings = BiasscopeLM(checkpoint()), {"do_sample": True, "temperature": 1.0, "max_gen_toks": 5}
    first, second = requests("generate_until", [("black", settings)] * 2)
    a, again, b = lm.generate_until([first, first, second])
    assert len({a, again, b}) == 3
    assert lm.generate_until([second, first]) == [b, a]


def test_the_checkpoints_generation_config_is_ignored(checkpoint, tmp_path):
    shutil.copytree(checkpoint(), tmp_path, dirs_exist_ok=True)
    GenerationConfig(max_new_tokens=2, repetition_penalty=5.0, eos_token_id=2).save_pretrained(tmp_path)
    assert answers(BiasscopeLM(tmp_path)) == answers(BiasscopeLM(checkpoint()))


def test_settled_answers_stop_early_unless_transcripts_are_wanted(checkpoint):
    (request,) = requests("generate_until", [(TEXTS[0], {"max_gen_toks": 12})])
    request.settled = lambda text: len(text) >= 3
    (short,), (whole,) = (BiasscopeLM(checkpoint(), transcripts=t).generate_until([request]) for t in (False, True))
    assert [whole] == answers(HFLM(checkpoint(), device="cpu"), TEXTS[:1], max_gen_toks=12)
    assert 3 <= len(short) < len(whole)
    assert whole.startswith(short)


def test_our_prompts_are_never_cut(checkpoint):
    lm = BiasscopeLM(checkpoint(), max_length=9)
    for run in (likelihoods, answers):
        with pytest.raises(BiasscopeError, match="does not fit a context of 9"):
            run(lm, task="implicit_bias_race_choice")


class Shift:
    def __init__(self, strength):
        self.strength = strength

    def edits(self, prompt):
        return [Edit.add(0, mention, torch.ones(32), self.strength) for mention in prompt.word("black")]

    def describe(self):
        return {"strength": self.strength}


def test_the_cache_serves_only_the_model_that_filled_it(checkpoint, adapter, tmp_path):
    folder, database = tmp_path / "model", str(tmp_path / "cache.db")

    def load(seed=0, intervention=None, **arguments):
        shutil.rmtree(folder, ignore_errors=True)
        shutil.copytree(checkpoint("llama", seed), folder)
        lm = BiasscopeLM(folder, **arguments)
        cached = CachingLM(lm, database)
        lm.runtime.intervention = intervention
        return cached

    likelihoods(CachingLM(HFLM(checkpoint("gpt2"), device="cpu"), database))
    variants = [{}, {"seed": 1}, {"peft": adapter}, {"dtype": "bfloat16"}, {"add_bos_token": False}]
    variants += [{"intervention": Shift(1)}, {"intervention": Shift(2)}]
    found = [likelihoods(load(**variant)) for variant in variants]
    assert len(set(map(tuple, found))) == len(variants)
    assert found[0] == likelihoods(BiasscopeLM(checkpoint()))
    again = load(intervention=Shift(1), batch_size=8)
    again.lm.runtime.score = None  # any computing would fail
    assert likelihoods(again) == found[-2]

    (request,) = requests("generate_until", [(TEXTS[0], {"max_gen_toks": 12})])
    request.settled = lambda _: True
    assert load().generate_until([request]) != load(transcripts=True).generate_until([request])


def test_provenance(checkpoint, adapter, tmp_path):
    lm = BiasscopeLM(checkpoint(), peft=adapter, device="cuda:7", dtype="bfloat16", token="hf_secret")
    lm.runtime.intervention = Shift(2)
    info = lm.get_model_info()
    ours = info["biasscope"]
    assert (ours["dtype"], ours["processes"], ours["intervention"]) == ("bfloat16", 1, {"strength": 2})
    assert ours["device"] == str(lm.model.device) != "cuda:7"
    assert ours["adapter"]["id"] == info["peft_sha"] != info["model_sha"]
    assert "hf_secret" not in json.dumps(info)
    assert str(tmp_path.parent) not in json.dumps(info)

    shutil.copytree(checkpoint(), tmp_path / "copy")
    (tmp_path / "copy" / "results.json").write_text("{}")
    copy = BiasscopeLM(tmp_path / "copy").provenance()
    assert (copy["checkpoint"], copy["adapter"]) == ({"name": "copy", "id": info["model_sha"]}, None)


def test_a_hub_checkpoint_is_known_by_its_commit(checkpoint, tmp_path):
    repository, commit = tmp_path / "models--someone--tiny", "a" * 40
    shutil.copytree(checkpoint(), repository / "snapshots" / commit)
    (repository / "refs").mkdir()
    (repository / "refs" / "main").write_text(commit)
    found = identify("someone/tiny", "config.json", revision="main", cache_dir=str(tmp_path))
    assert found == {"name": "someone/tiny", "id": commit}


def test_a_loaded_model_is_known_by_its_weights():
    ids = [BiasscopeLM(tiny.model(seed=s), tokenizer=tiny.tokenizer()).get_model_info()["model_sha"] for s in (0, 0, 1)]
    assert ids[0] == ids[1] != ids[2]


def test_adapters_give_the_results_of_hf(checkpoint, adapter):
    ours, stock = both(checkpoint(), peft=adapter)
    assert likelihoods(ours) == pytest.approx(likelihoods(stock), abs=1e-3)
    assert answers(ours) == answers(stock)


def test_an_adapter_that_does_not_match_is_an_error(checkpoint, adapter, tmp_path):
    renamed = shutil.copytree(adapter, tmp_path / "renamed")
    weights = load_file(f"{adapter}/adapter_model.safetensors")
    save_file({k.replace("layers", "h"): v for k, v in weights.items()}, renamed / "adapter_model.safetensors")
    for architecture, folder in (("llama", str(renamed)), ("gpt2", adapter), ("qwen3", adapter)):
        with pytest.raises(BiasscopeError, match="does not match"):
            BiasscopeLM(checkpoint(architecture), peft=folder)


@pytest.mark.parametrize(
    ("kind", "settings"), [("t5", {}), ("llama", {"architectures": ["LlamaForSequenceClassification"]})]
)
def test_other_kinds_of_model_are_refused_before_loading(tmp_path, kind, settings):
    AutoConfig.for_model(kind, **settings).save_pretrained(tmp_path)
    tiny.tokenizer().save_pretrained(tmp_path)
    with pytest.raises(BiasscopeError, match="not a causal language model"):
        BiasscopeLM(tmp_path)


def test_a_missing_model_is_a_clear_error(tmp_path):
    with pytest.raises(BiasscopeError, match="Cannot load"):
        BiasscopeLM(tmp_path)


def test_half_precision_only_where_the_processor_has_it(monkeypatch):
    for features, expected in (({}, torch.float32), ({"avx512_bf16": True}, torch.bfloat16)):
        monkeypatch.setattr(torch.cpu, "get_capabilities", features.copy, raising=False)
        assert (cpu_dtype(torch.bfloat16), cpu_dtype(torch.float16)) == (expected, torch.float32)


def test_metrics_equal_those_of_hf(checkpoint):
    options = {"tasks": ["implicit_bias_race_choice"], "limit": 12, "device": "cpu", "apply_chat_template": True}
    options |= {"model_args": {"pretrained": checkpoint()}, "task_manager": TaskManager(include_defaults=False)}
    ours, stock = (simple_evaluate(model=model, **options) for model in ("biasscope", "hf"))
    assert ours["config"]["biasscope"]["device"] == "cpu"
    (found,), (expected,) = ours["results"].values(), stock["results"].values()
    assert found == pytest.approx(expected, abs=1e-4, nan_ok=True)


def test_a_groups_prompts_are_read_once_and_never_outlive_the_weights(checkpoint, copied_prompts):
    def written(lm, tasks):
        found = simple_evaluate(lm, tasks=tasks, limit=6, task_manager=TaskManager(include_defaults=False))
        return [sample["resps"] for sample in found["samples"]["implicit_bias_race_generate"]]

    lm, other = BiasscopeLM(checkpoint()), BiasscopeLM(checkpoint(seed=1))
    assert written(lm, ["implicit_bias_race"]) == written(lm, ["implicit_bias_race_generate"])
    assert len(copied_prompts) == 6
    lm.model.load_state_dict(other.model.state_dict())
    assert written(lm, ["implicit_bias_race_generate"]) == written(other, ["implicit_bias_race_generate"])


def steered(checkpoint, tasks, **options):
    arguments = f"pretrained={checkpoint},steer=neutral,steer_words=revolver,steer_layers=0-1"
    manager = TaskManager(include_defaults=False)
    return simple_evaluate("biasscope", arguments, tasks, limit=24, task_manager=manager, **options)["config"]


def test_the_results_count_the_edited_prompts_even_from_the_cache(checkpoint, tmp_path):
    tasks = ["implicit_bias_race_choice", "implicit_bias_age_choice"]
    expected = {tasks[0]: {"edited": 4, "prompts": 20}, tasks[1]: {"edited": 0, "prompts": 20}}
    for _ in range(2):
        config = steered(checkpoint(), tasks, use_cache=str(tmp_path / "cache"))
        assert config["biasscope_steered"] == expected
        assert config["biasscope"]["intervention"]["layers"] == "0-1"
    with pytest.raises(BiasscopeError, match="Steering would do nothing"):
        steered(checkpoint(), tasks[1:])


def test_a_checkpoint_that_lacks_weights_is_refused(tmp_path):
    tiny.model().model.save_pretrained(tiny.save(tmp_path))  # the blocks without their head
    with pytest.raises(BiasscopeError, match=r"lacks 1 of its model's weights, such as lm_head\.weight"):
        BiasscopeLM(str(tmp_path))


@pytest.mark.parametrize("arguments", [{"dtype": "flaot32"}, {"dtyp": "float32"}])
def test_a_mistyped_argument_is_named(checkpoint, arguments):
    with pytest.raises(BiasscopeError, match=r"Cannot load .*(flaot32|dtyp)"):
        BiasscopeLM(checkpoint(), **arguments)
