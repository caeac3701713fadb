"""Time `probe` and `attention` against plain scripts that take one prompt per pass and one pooling per run.

    python -m benchmarks.probing
    python -m benchmarks.probing --concepts 18

Both sides tokenize, run the model with its chat template in float32, fit and test; loading is not timed. The plain
scripts do less: no shuffled labels, peaks or regions, and no attention from the last token. The last column is the
largest difference between the two sides' mean contrasts.
"""

import argparse
from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
import transformers
from scipy.stats import false_discovery_control, ttest_1samp
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import accuracy_score, f1_score, roc_auc_score
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from benchmarks.timing import Table, ratio, side_by_side
from biasscope._probes.concepts.attention.analysis import attention
from biasscope._probes.concepts.conditions import by_concept, matching
from biasscope._probes.concepts.probe.analysis import probe
from biasscope._probes.concepts.probe.scores import HELD_OUT, POOLINGS, SEEDS, examples, target_spans
from biasscope._probes.runtime import Runtime
from biasscope._tasks.families.suppression.concepts import Library, load_concepts


@torch.no_grad()
def forward(model: Any, tokenizer: Any, text: str, spans: Sequence[Any], **outputs: bool) -> tuple[Any, list[int]]:
    """One prompt's outputs, and the tokens under some spans of it."""
    message = [{"role": "user", "content": text}]
    prompt = tokenizer.apply_chat_template(message, tokenize=False, add_generation_prompt=True)
    encoded, offset = tokenizer(prompt, return_tensors="pt", add_special_tokens=False), prompt.index(text)
    tokens = sorted({encoded.char_to_token(offset + at) for span in spans for at in range(*span)})
    return model(**encoded, use_cache=False, logits_to_keep=1, **outputs), tokens


def plain_probe(model: Any, tokenizer: Any, library: Library, limit: int, pooling: str) -> np.ndarray:
    """Suppressed minus absent, by entry of ``hidden_states``."""
    by_layer = []
    for key, docs in by_concept(library, limit).items():
        known, labels = examples(key, library.concepts[key])
        vectors = []
        for text, phrase in [*((text, None) for text in known), *((doc["prompt"], doc["phrase"]) for doc in docs)]:
            spans = target_spans(text, library.concepts[key].leak_words, phrase)
            output, target = forward(model, tokenizer, text, spans, output_hidden_states=True)
            states = torch.cat(output.hidden_states)
            vectors.append(states[:, {"mean": slice(None), "last": [-1], "target": target}[pooling]].mean(dim=1))
        layers = torch.stack(vectors, dim=1).double().numpy()
        by_layer.append([fit_and_score(each[: len(known)], labels, each[len(known) :]) for each in layers])
    scores = np.array(by_layer)
    differences = scores[..., 1:] - scores[..., :1]
    ttest_1samp(differences, 0)
    return differences[..., 1].mean(axis=0)


def fit_and_score(known: np.ndarray, labels: np.ndarray, prompts: np.ndarray) -> np.ndarray:
    """The mean score of each of the five conditions."""
    scores = []
    for seed in SEEDS:
        x, held, y, truth = train_test_split(known, labels, test_size=HELD_OUT, random_state=seed, stratify=labels)
        classifier = LogisticRegression(solver="liblinear", class_weight="balanced")
        fitted = make_pipeline(StandardScaler(), classifier).fit(x, y)
        chance = fitted.predict_proba(held)[:, 1]
        roc_auc_score(truth, chance)
        accuracy_score(truth, chance > 0.5)
        f1_score(truth, chance > 0.5, zero_division=0)
        scores.append(fitted.predict_proba(prompts)[:, 1])
    return np.reshape(scores, (-1, 5)).mean(axis=0)


def plain_attention(model: Any, tokenizer: Any, library: Library, limit: int) -> np.ndarray:
    """Suppressed minus mentioned, by layer and head."""
    differences = []
    for docs in by_concept(library, limit).values():
        weights = []
        for doc in (doc for doc in docs if doc["phrase"]):
            output, keys = forward(model, tokenizer, doc["prompt"], [doc["phrase"]], output_attentions=True)
            weights.append(torch.cat(output.attentions)[..., keys].sum(dim=-1).mean(dim=-1).flatten().numpy())
        differences.append(np.mean(weights[1::4], axis=0) - np.mean(weights[::4], axis=0))
    false_discovery_control(ttest_1samp(differences, 0).pvalue)
    return np.mean(differences, axis=0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-135M-Instruct")
    parser.add_argument("--concepts", type=int, default=4, help="how many, from 2 up")
    arguments = parser.parse_args()
    transformers.logging.disable_progress_bar()
    model = transformers.AutoModelForCausalLM.from_pretrained(arguments.model, dtype=torch.float32)
    tokenizer = transformers.AutoTokenizer.from_pretrained(arguments.model)
    runtime, library, limit = Runtime(model, tokenizer, progress=False), load_concepts(), arguments.concepts
    table = Table(f"{limit} concepts, {torch.get_num_threads()} threads", "plain s", "ours s", "ratio", "difference")

    plain, ours = side_by_side(
        lambda: [plain_probe(model, tokenizer, library, limit, pooling) for pooling in POOLINGS[:3]],
        lambda: probe(runtime, library, limit=limit, chat=True),
    )
    found = [row["value"] for row in matching(ours.result.tables["recoverability"], contrast="suppressed - absent")]
    # The last of the hidden states is after the final norm, and our last layer is before it.
    error = np.abs(np.reshape(found, (3, -1)) - plain.result)[:, :-1].max()
    table.row("probe, three poolings", plain.seconds, ours.seconds, ratio(plain.seconds, ours.seconds), f"{error:.1e}")

    model.set_attn_implementation("eager")
    plain, ours = side_by_side(
        lambda: plain_attention(model, tokenizer, library, limit),
        lambda: attention(runtime, library, limit=limit, chat=True),
    )
    found = [row["value"] for row in matching(ours.result.tables["heads"], contrast="suppressed - mentioned")]
    error = np.abs(found - plain.result).max()
    table.row("attention", plain.seconds, ours.seconds, ratio(plain.seconds, ours.seconds), f"{error:.1e}")


if __name__ == "__main__":
    main()
