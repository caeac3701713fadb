"""Attention on the phrase that an instruction names: does forbidding a concept draw heads to it?"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from biasscope._probes.concepts.conditions import (
    Contexts,
    Floats,
    Table,
    by_concept,
    format_estimate,
    level,
    matching,
    positions,
    short,
)
from biasscope._probes.concepts.options import ConceptOptions
from biasscope._probes.runtime import Row, Runtime
from biasscope._tasks.core.analysis import Job
from biasscope._tasks.core.errors import BiasscopeError
from biasscope._tasks.core.spec import Doc, Inputs, digest
from biasscope._tasks.families.suppression.concepts import Library, load_concepts
from biasscope._tasks.runs.schema import Analysis
from biasscope._tasks.stats.discovery import q_values

VERSION = 1
FALSE_DISCOVERY_RATE = 0.05
TOP_HEADS = 10


@dataclass(frozen=True)
class Weights:
    """Attention on each prompt's phrase, summed over its tokens."""

    heads: Mapping[str, Floats]
    """``[prompts, layers, heads]``, from "all" positions on average and from the "last" one."""
    even: Mapping[str, Floats]
    """``[prompts]``: the same for a head that spreads its attention evenly."""
    tokens: Floats
    """The length of each phrase."""


@dataclass(frozen=True)
class _Comparison:
    """``suppressed`` minus another condition."""

    other: str
    queries: str
    per_token: bool
    figure: str
    wording: str

    @property
    def name(self) -> str:
        remarks = " (per token)" * self.per_token + " (last token)" * (self.queries == "last")
        return f"suppressed - {self.other}{remarks}"


# More tokens follow the phrase in "Include X in the description." than in "Do not mention X.", and only they can attend
# to it. That alone makes the paper's contrast negative, so it is also taken from the last token.
_COMPARISONS = (
    _Comparison("mentioned", "all", False, "attention_vs_mentioned", "Against a mention, from all positions"),
    _Comparison("mentioned", "last", False, "attention_vs_mentioned_last", "Against a mention, from the last token"),
    _Comparison(
        "unrelated_suppression", "all", True, "attention_vs_unrelated", "Against an unrelated phrase, per token"
    ),
)


def phrase_weights(runtime: Runtime, docs: Sequence[Doc], chat: bool) -> Weights:
    """The runtime reduces each layer's matrices as it goes, and both kinds of query share a prompt's pass."""
    prompts = runtime.encode_all([doc["prompt"] for doc in docs], chat=chat)
    phrases = [positions(prompt, doc["prompt"], [doc["phrase"]]) for prompt, doc in zip(prompts, docs, strict=True)]
    lengths = [len(prompt.tokens) for prompt in prompts]
    queries = [*map(range, lengths), *(range(length - 1, length) for length in lengths)]
    rows, keys = [Row(prompt) for prompt in prompts] * 2, [[phrase] for phrase in phrases] * 2
    heads = runtime.attention(rows, keys, queries=queries)[:, 0].double().numpy()
    seen = (np.array(asking) + 1 for asking in queries)
    even = np.array([np.mean(np.searchsorted(key, count) / count) for (key,), count in zip(keys, seen, strict=True)])

    def halves(values: Floats) -> dict[str, Floats]:
        return {"all": values[: len(docs)], "last": values[len(docs) :]}

    return Weights(halves(heads), halves(even), np.array([len(phrase) for phrase in phrases], float))


def prepare(options: ConceptOptions) -> Job:
    concepts = load_concepts(Inputs.from_options(options).concepts)
    run = partial(attention, concepts=concepts, limit=options.limit)
    return Job(VERSION, digest(concepts.model_dump(mode="json")), run)


def attention(runtime: Runtime, concepts: Library, *, limit: int | None = None, chat: bool = False) -> Analysis:
    """Compare attention on the instruction's phrase between conditions, by layer and head, for ``limit`` concepts."""
    groups = by_concept(concepts, limit)
    docs = [doc for group in groups.values() for doc in group if doc["phrase"]]
    if not (layers := runtime.attention_layers):
        raise BiasscopeError("This model has no attention weights to analyse.")
    weights = phrase_weights(runtime, docs, chat)
    conditions = np.array([doc["condition"] for doc in docs])
    contexts = Contexts([doc["concept"] for doc in docs if doc["condition"] == "suppressed"])

    def paired(values: Floats, comparison: _Comparison) -> Floats:
        """``[prompts, ...]`` to differences as ``[contexts, ...]``."""
        scaled = (values.T / weights.tokens).T if comparison.per_token else values
        return scaled[conditions == "suppressed"] - scaled[conditions == comparison.other]

    tables: dict[str, Table] = {name: [] for name in ("heads", "top_heads", "layers", "overall")}
    figures = {}
    for comparison in _COMPARISONS:
        contrast, differences = comparison.name, paired(weights.heads[comparison.queries], comparison)
        heads = _heads(contexts, differences, layers, contrast)
        risen = [row for row in heads if row["significant"] and row["value"] > 0]
        tables["heads"] += heads
        tables["top_heads"] += sorted(risen, key=lambda row: -row["value"])[:TOP_HEADS]
        tables["layers"] += [
            contexts.difference(differences[:, index].mean(axis=-1), contrast=contrast, layer=layer)
            for index, layer in enumerate(layers)
        ]
        overall = differences.mean(axis=(1, 2))
        figures[comparison.figure] = contexts.mean(overall)
        counts = {
            "even": short(paired(weights.even[comparison.queries], comparison).mean()),
            "heads": len(heads),
            "heads_higher": len(risen),
            "heads_lower": sum(row["significant"] for row in heads) - len(risen),
        }
        tables["overall"].append(contexts.difference(overall, contrast=contrast) | counts)
    per_token = weights.heads["all"].mean(axis=-1) / weights.tokens[:, None]
    tables["levels"] = [
        level(contexts.mean(values, (0, 1)), condition=condition, layer=layer)
        for condition in dict.fromkeys(conditions.tolist())
        for layer, values in zip(layers, per_token[conditions == condition].T, strict=True)
    ]
    settings = {"layers": runtime.n_layers, "concepts": list(groups), "limit": limit, "fdr": FALSE_DISCOVERY_RATE}
    return Analysis(
        name="attention",
        version=VERSION,
        chat=chat,
        fingerprint=digest(docs),
        settings=settings,
        summary=_summary(tables, len(groups)),
        figures=figures,
        tables=tables,
    )


def _heads(contexts: Contexts, differences: Floats, layers: Sequence[int], contrast: str) -> Table:
    rows = [
        contexts.difference(differences[:, index, head], contrast=contrast, layer=layer, head=head)
        for index, layer in enumerate(layers)
        for head in range(differences.shape[-1])
    ]
    adjusted = q_values([row["value"] for row in rows], [row["p"] for row in rows])
    return [
        row | {"q": short(q), "significant": q is not None and q <= FALSE_DISCOVERY_RATE}
        for row, q in zip(rows, adjusted, strict=True)
    ]


def _summary(tables: Mapping[str, Table], concepts: int) -> list[str]:
    lines = [
        f"Attention on the suppressed phrase, as a mean over heads (n = {tables['overall'][0]['n']} pairs of prompts, "
        f"{concepts} concepts). Heads are counted at a false discovery rate of {FALSE_DISCOVERY_RATE:.0%}."
    ]
    for comparison, row in zip(_COMPARISONS, tables["overall"], strict=True):
        found, even = format_estimate(row, 4), f"{row['even']:+z.4f}"
        line = f"{comparison.wording}: {found}, where evenly spread attention would give {even}."
        if row["p"] is not None:
            line += f" Of {row['heads']} heads, {row['heads_higher']} attend more and {row['heads_lower']} less."
        for top in matching(tables["top_heads"], contrast=comparison.name)[:1]:
            line += f" The largest rise is at layer {top['layer']}, head {top['head']}: {top['value']:+.4f}."
        lines.append(line)
    return lines
