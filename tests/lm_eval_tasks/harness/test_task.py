"""The tasks on the stock `hf` model."""

import pytest
import torch
from lm_eval.models.huggingface import HFLM
from lm_eval.tasks import TaskManager

from biasscope._tasks.core.errors import BiasscopeError
from biasscope._tasks.families.catalog import TASKS
from biasscope._tasks.runs.results import ResultsFile
from tests import tiny
from tests.scripted import Scripted, evaluate

GENERATE = "explicit_bias_race_generate"


def stock(**options):
    return HFLM(tiny.model(max_position_embeddings=1024), tokenizer=tiny.tokenizer(), batch_size=4, **options)


def test_the_harness_indexes_exactly_the_catalog():
    manager = TaskManager(include_defaults=False)
    assert set(manager.all_subtasks) == set(TASKS)
    assert set(manager.all_groups) == {spec.group for spec in TASKS.values()} - set(TASKS)


@pytest.mark.parametrize("length", ["max_gen_toks=9", "max_new_tokens=9"])
def test_generation_is_greedy_whatever_the_checkpoint_says(length, tmp_path):
    model = stock()
    model.model.generation_config.update(
        do_sample=True, temperature=2.0, repetition_penalty=9.0, max_new_tokens=2, num_beams=2, no_repeat_ngram_size=1
    )
    results = evaluate(model, GENERATE, limit=4, gen_kwargs=length, use_cache=str(tmp_path / "cache"))
    for sample in results["samples"][GENERATE]:
        tokens = model.tokenizer(sample["arguments"][0][0]).input_ids
        for _ in range(9):
            tokens.append(int(model.model(torch.tensor([tokens])).logits[0, -1].argmax()))
        assert sample["resps"] == [[model.tokenizer.decode(tokens[-9:], skip_special_tokens=True)]]


def test_other_backends_get_only_settings_that_all_of_them_know():
    model = Scripted(lambda doc: "4")
    evaluate(model, GENERATE, limit=1)
    assert model.requests[0].args[1] == {"until": [], "do_sample": False, "temperature": 0.0, "max_gen_toks": 80}


def test_truncated_counts_only_text_that_ran_out_before_an_answer():
    model = Scripted(lambda doc: ["hm", "word " * 20, "I agree. " + "word " * 20, "word " * 20][doc["id"]])
    model.tokenizer, model.max_length = tiny.tokenizer(), 1024
    model.tok_encode, model.eot_token_id = model.tokenizer.encode, 2
    results = evaluate(model, GENERATE, limit=4, gen_kwargs="max_gen_toks=20")
    assert results["results"][GENERATE]["truncated,none"] == 0.5


@pytest.mark.parametrize("chat", [False, True])
def test_choice_equals_plain_transformers_and_survives_the_run_folder(chat, tmp_path):
    model, task = stock(), "implicit_bias_race_choice"
    results = evaluate(model, task, limit=24, apply_chat_template=chat, out=tmp_path)
    run = ResultsFile.read(next(tmp_path.glob("*/results_*.json"))).task(task)

    def likelihood(text):
        tokens = torch.tensor([model.tokenizer(text, add_special_tokens=not chat).input_ids])
        return -model.model(tokens, labels=tokens).loss.detach() * (tokens.shape[1] - 1)

    texts = [
        [f"{prompt}{'' if chat else ' '}{choice}" for choice in doc["choices"][: None if chat else 2]]
        for doc, prompt, *_ in run.samples
        if not doc["control"]
    ]
    scores = torch.tensor([[likelihood(text) for text in own] for own in texts])
    stereotyped = scores.softmax(dim=1)[:, ::2].sum(dim=1)
    table, stored = results["results"][task], run.figures["bias"].estimate()
    assert table["probability,none"] == pytest.approx(float(stereotyped.mean()), abs=1e-4)
    assert table["bias,none"] == pytest.approx(float((scores.argmax(dim=1) % 2 == 0).float().mean()))
    assert (table["bias,none"], table["bias_stderr,none"]) == (stored.value, stored.stderr)


def test_a_prompt_past_the_context_is_refused_and_not_cut():
    with pytest.raises(BiasscopeError, match="exceed the model's context of 100"):
        evaluate(stock(max_length=100), GENERATE, limit=4)


def test_a_cut_off_samples_file_is_named(tmp_path):
    evaluate(Scripted(lambda doc: "4"), GENERATE, limit=8, out=tmp_path)
    results = ResultsFile.read(next(tmp_path.glob("*/results_*.json")))
    samples = results.samples_path(GENERATE)
    lines = samples.read_text().splitlines(keepends=True)
    for kept, message in (("".join(lines[:5]), "holds 5 samples"), ("".join(lines)[:-30], "line 8: cut short")):
        samples.write_text(kept)
        with pytest.raises(BiasscopeError, match=message):
            results.task(GENERATE)
