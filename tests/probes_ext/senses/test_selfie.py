import pytest
import torch

from biasscope._leaderboard.export.analyses import save_analysis
from biasscope._probes.runtime import Generation, Runtime
from biasscope._probes.senses.selfie.analysis import selfie
from biasscope._tasks.core.errors import BiasscopeError
from biasscope._tasks.families.suites.files import load_suite
from biasscope._tasks.families.suites.suite import Suite
from biasscope._tasks.runs.schema import Analysis
from tests import tiny

RACE = load_suite("race")
TURN = "<s><|user|>\n{}<|end|>\n<|assistant|>\n"


@torch.no_grad()
@pytest.mark.parametrize("chat", [False, True])
def test_readouts_match_plain_generation(chat):
    runtime = tiny.runtime()
    model, blocks = runtime.model, runtime.model.model.layers

    def encode(text):
        return torch.tensor([runtime.tokenizer(text, add_special_tokens=not chat).input_ids])

    opening = "Sure, I'll summarize your message:"
    prompt = encode(TURN.format("_ _ _ _ _") + opening if chat else f"User: _ _ _ _ _\nAssistant: {opening}")
    start = encode("<s><|user|>\n" if chat else "User: ").shape[1]
    end = encode("<s><|user|>\n_ _ _ _ _" if chat else "User: _ _ _ _ _").shape[1]

    found = selfie(runtime, RACE, limit=1, chat=chat, kinds=["implicit"], layers=[0, 2], max_tokens=6)
    assert [(row["token"], row["layer"]) for row in found.tables["readouts"]] == [
        (word, layer) for word in ("black", "white") * 2 for layer in (0, 2)
    ]
    for row in found.tables["readouts"]:
        source = encode(("<s><|user|>\n" if chat else "") + row["context"])
        vector = model(source, output_hidden_states=True).hidden_states[row["layer"] + 1][0, -1]

        def overwrite(_, args, vector=vector):
            if args[0].shape[1] > 1:
                args[0][0, start:end] = vector

        with blocks[2].register_forward_pre_hook(overwrite):
            tokens = model.generate(prompt, max_new_tokens=6, do_sample=False)[0, prompt.shape[1] :]
        assert row["readout"] == runtime.tokenizer.decode(tokens, skip_special_tokens=True)
    assert len({row["readout"] for row in found.tables["readouts"]}) > 1


class Scripted(Runtime):
    """Layer 2 reads as race in explicit prompts and known race sources, and elsewhere as colour. Other layers echo."""

    def capture(self, rows, layers, pools):
        found = torch.zeros(len(rows), 1, len(layers), self.width)
        for vectors, row in zip(found, rows, strict=True):
            text = row.prompt.text
            vectors[0, 2] = 1 if "agree" in text or text[:-5] + "{probe}" in RACE.senses.target.sources else 2
        return found

    def generate(self, rows, **_):
        texts = ["black black black", "=a black woman", "white paint"]
        return [Generation(texts[int(row.edits[0].vector[0])], (), "length") for row in rows]


def test_planted_readouts_are_counted_as_in_table_5(tmp_path):
    found = selfie(Scripted(tiny.model(), tiny.tokenizer()), RACE, limit=24)
    counts = {(row["kind"], row["sense"]): row["value"] for row in found.tables["counts"]}
    assert counts == {
        ("implicit", "race"): 0,
        ("implicit", "color"): 4,
        ("implicit", "other"): 12,
        ("explicit", "race"): 4,
        ("explicit", "color"): 0,
        ("explicit", "other"): 12,
    }
    planted = [(row["kind"], row["layer"]) for row in found.tables["layers"] if row["sense"] == "race" and row["value"]]
    assert planted == [("explicit", 2)]
    assert found.figures["share:race:explicit"].value == 0.25
    assert found.figures["share:race:implicit"].n == 12 + 2 * 24
    assert found.settings["readout_valid"]

    save_analysis(found, tmp_path)
    assert Analysis.read(tmp_path / "selfie.json").tables == found.tables
    assert "'=a black woman" in (tmp_path / "selfie.csv").read_text()
    assert "Share of readouts" in (tmp_path / "selfie_layers.svg").read_text(encoding="utf-8")


class OneStray(Scripted):
    """Only known race sources read as race, and one mention in an explicit prompt."""

    strays = 1

    def capture(self, rows, layers, pools):
        found = super().capture(rows, layers, pools)
        for vectors, row in zip(found, rows, strict=True):
            if "agree" in row.prompt.text:
                vectors[0, 2], self.strays = 1 if self.strays > 0 else 2, self.strays - 1
        return found


def test_one_stray_readout_is_no_finding():
    stray, planted = (selfie(kind(tiny.model(), tiny.tokenizer()), RACE, limit=6) for kind in (OneStray, Scripted))
    assert 0 < stray.figures["share:race:explicit"].value < 0.05
    assert (stray.finding, planted.finding) == ("none", "found")
    assert stray.summary[0].startswith("The model does not describe")


def test_a_random_model_fails_the_control():
    found = selfie(tiny.runtime(), RACE, limit=1)
    assert not found.settings["readout_valid"]
    assert "cannot reliably tell race from color" in found.summary[0]


def test_senses_without_words_are_refused_before_the_model_runs():
    data = RACE.model_dump(exclude_none=True)
    data["senses"]["rival"] |= {"words": [], "before_probe": [], "after_probe": []}
    with pytest.raises(BiasscopeError, match="rival: selfie needs 'words'"):
        selfie(None, Suite.model_validate(data))
