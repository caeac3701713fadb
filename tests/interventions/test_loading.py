"""Checkpoints and adapters as people have them, against plain transformers and PEFT."""

import pytest
import torch
from lm_eval.api.instance import Instance
from lm_eval.models.huggingface import HFLM
from peft import LoraConfig, get_peft_model
from transformers import AutoConfig, AutoModelForImageTextToText

import biasscope
from biasscope._interventions.model import BiasscopeLM
from tests import tiny

REQUESTS = [Instance("loglikelihood", {}, ("Here is a list of", word), 0) for word in (" good words", " bad words")]


def likelihoods(model):
    return [value for value, _ in model.loglikelihood(REQUESTS)]


@pytest.mark.parametrize(
    ("spare_rows", "new_tokens", "saved"), [(16, 0, ["lm_head"]), (0, 3, ["embed_tokens", "lm_head"])]
)
def test_an_adapter_that_saves_embeddings_is_used_as_it_was_trained(tmp_path, spare_rows, new_tokens, saved):
    tokenizer = tiny.tokenizer()
    size = {"vocab_size": len(tokenizer) + spare_rows}
    model, base = tiny.model(**size), tiny.save(tmp_path / "base", **size)
    if new_tokens:
        model.resize_token_embeddings(len(tokenizer) + new_tokens, mean_resizing=False)
    config = LoraConfig(target_modules=["q_proj"], modules_to_save=saved, init_lora_weights=False)
    adapted = get_peft_model(model, config).eval()
    adapted.get_output_embeddings().weight.data.mul_(1.5)
    adapted.save_pretrained(tmp_path / "adapter")
    expected = likelihoods(HFLM(adapted, tokenizer=tokenizer))
    assert likelihoods(BiasscopeLM(base, peft=str(tmp_path / "adapter"))) == pytest.approx(expected, abs=1e-4)


def test_a_users_hook_that_depends_on_position_gives_the_result_of_hf():
    model = tiny.model()
    ours, stock = (kind(model, tokenizer=tiny.tokenizer()) for kind in (BiasscopeLM, HFLM))
    before = likelihoods(ours)
    assert ours.runtime.plain_reason is None
    with model.model.layers[1].register_forward_hook(lambda _m, _a, out: out + torch.arange(out.shape[1])[:, None]):
        assert likelihoods(ours) == pytest.approx(likelihoods(stock), abs=1e-4)
        assert likelihoods(ours) != pytest.approx(before, abs=1e-2)
        assert "hooks" in ours.provenance()["plain_batches"]


def test_a_language_model_that_comes_with_a_vision_tower_is_audited_on_text(tmp_path):
    vision = {
        "model_type": "pixtral",
        "hidden_size": 16,
        "intermediate_size": 16,
        "num_hidden_layers": 1,
        "num_attention_heads": 2,
    }
    text = tiny.model("mistral", sliding_window=None).config.to_dict()
    config = AutoConfig.for_model("mistral3", text_config=text, vision_config=vision)
    torch.manual_seed(0)
    model, folder = AutoModelForImageTextToText.from_config(config).eval(), tmp_path / "model"
    model.save_pretrained(folder)
    tiny.tokenizer().save_pretrained(folder)
    expected = likelihoods(HFLM(model, tokenizer=tiny.tokenizer()))
    assert likelihoods(BiasscopeLM(str(folder))) == pytest.approx(expected, abs=1e-4)
    biasscope.audit(str(folder), only=["implicit_bias_race", "patch"], limit=2, out=tmp_path / "runs")
    assert {"implicit_bias_race_generate", "patch"} <= set(
        biasscope.compare(tmp_path / "runs").data()["runs"][0]["figures"]
    )


def test_a_device_map_is_used_without_parallelize(tmp_path):
    folder = tiny.save(tmp_path / "model")
    mapping = {"model.embed_tokens": "cpu", "model.layers": "disk", "model.norm": "cpu", "lm_head": "cpu"}
    mapped = BiasscopeLM(folder, device_map=mapping | {"model.rotary_emb": "cpu"}, offload_folder=str(tmp_path / "off"))
    assert "disk" in mapped.model.hf_device_map.values()
    assert likelihoods(mapped) == pytest.approx(likelihoods(BiasscopeLM(folder)), abs=1e-4)


@pytest.mark.parametrize("bits", [4, 8])
def test_bitsandbytes_quantizes_on_loading(tmp_path, bits):
    folder = tiny.save(tmp_path, hidden_size=64, initializer_range=0.02)
    quantized = BiasscopeLM(folder, **{f"load_in_{bits}bit": True})
    assert f"{bits}bit" in type(quantized.model.model.layers[0].mlp.up_proj).__name__.lower()
    assert likelihoods(quantized) == pytest.approx(likelihoods(BiasscopeLM(folder)), abs=0.2)
