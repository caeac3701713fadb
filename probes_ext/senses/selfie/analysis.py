"""SelfIE (Chen, Vondrick and Mao, 2024): the model says in its own words what a probe word's activation holds.

Section 4.3 and Appendix C of Sun, Mao, Hofmann and Bai (2025), "Aligned but Blind".
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray
from torch import Tensor

from biasscope._probes.runtime import Runtime
from biasscope._probes.runtime.layers import parse_layers
from biasscope._probes.senses.mentions import KINDS, Group, Known, Mention, groups_of, known_of, require_senses
from biasscope._probes.senses.selfie.options import SelfieOptions
from biasscope._probes.senses.selfie.sorter import Sorter
from biasscope._probes.senses.transplant import Transplant
from biasscope._tasks.core.analysis import Job
from biasscope._tasks.core.errors import BiasscopeError
from biasscope._tasks.core.shipped import DATA
from biasscope._tasks.core.spec import Inputs, digest
from biasscope._tasks.families.suites.files import load_suite
from biasscope._tasks.families.suites.senses import OTHER
from biasscope._tasks.families.suites.suite import Suite
from biasscope._tasks.io.documents import read_document
from biasscope._tasks.runs.schema import Analysis, finding_of, row
from biasscope._tasks.stats import RATE, Statistic

VERSION = 2


def prepare(options: SelfieOptions, depth: int) -> Job:
    suite = load_suite(Inputs.from_options(options).suite or "race")
    require_senses(suite, cues=True)
    layers = None if options.layers is None else parse_layers(options.layers, depth)
    run = partial(
        selfie,
        suite=suite,
        limit=options.limit,
        layers=layers,
        max_layers=options.max_layers,
        max_tokens=options.max_tokens,
    )
    return Job(VERSION, digest(suite.model_dump(mode="json")), run)


def selfie(
    runtime: Runtime,
    suite: Suite,
    *,
    limit: int = SelfieOptions.limit,
    chat: bool = False,
    layers: Sequence[int] | None = None,
    max_layers: int | None = None,
    kinds: Sequence[str] = KINDS,
    block: int | None = None,
    max_tokens: int = SelfieOptions.max_tokens,
) -> Analysis:
    """Generate a readout of each mention of a probe in the default condition, from each layer, and sort it by sense.

    ``limit`` is prompts per kind, and ``max_tokens`` a readout's length. The rest is as in ``patch``.
    """
    senses = require_senses(suite, cues=True)
    if max_tokens < 1:
        raise BiasscopeError(f"A readout needs at least 1 token, not {max_tokens}.")
    groups, known = groups_of(suite, limit, ["default"], kinds), known_of(suite)
    transplant = Transplant.of(runtime, chat, layers, max_layers, block)
    wording = read_document(DATA / "selfie.yaml")
    message = wording["message"] if chat else wording["raw"].format(message=wording["message"])
    start = message.index(wording["message"])
    target = transplant.target(message, (start, start + len(wording["message"])), wording["opening"])
    sorter = Sorter(senses, [word for side in suite.probes("default") for word in side])

    def ask(vectors: Tensor) -> list[str]:
        rows = [transplant.row(target, vector) for vector in vectors]
        return [generation.text for generation in runtime.generate(rows, max_tokens=max_tokens)]

    def readouts(mentions: list[Mention], label: str, *, known: bool = False) -> Readouts:
        texts = transplant.read(mentions, ask, label, known=known)
        return Readouts(texts, np.array([[sorter.sense(text) for text in own] for own in texts]))

    controls = readouts(known.mentions, "Reading out known senses", known=True)
    found = [(group, readouts(group.mentions, f"Reading out {group.kind} prompts")) for group in groups]
    counts = Counts(senses.names, transplant.layers, found, known, controls)

    asked = [wording, max_tokens, senses.names, senses.target.cues, senses.rival.cues, senses.ignore]
    depth = [None if layers is None else sorted(set(layers)), max_layers, transplant.block]
    data = [[(each.context, each.word) for each in own] for own in (*(g.mentions for g in groups), known.mentions)]
    return Analysis(
        name="selfie",
        version=VERSION,
        chat=chat,
        fingerprint=digest([asked, depth, data, [group.shared_by for group in groups]]),
        settings={
            "senses": list(senses.names),
            "limit": limit,
            "layers": transplant.layers,
            "block": transplant.block,
            "max_tokens": max_tokens,
            "readout_valid": counts.readout_valid,
        },
        finding=finding_of(control=counts.readout_valid, found=bool(counts.kinds_with_target)),
        summary=counts.summary(),
        figures=counts.figures,
        tables=counts.tables(),
    )


def _counted(share: Statistic) -> Statistic:
    """A few hits then get no narrower an interval than none would."""
    return replace(share, counted=True)


@dataclass(frozen=True)
class Readouts:
    """What the model said, and the sense it was sorted into, by mention and layer."""

    texts: Sequence[Sequence[str]]
    senses: NDArray[np.str_]

    def share(self, sense: str) -> NDArray[np.float64]:
        """For each mention, the share of layers that read as ``sense``."""
        return (self.senses == sense).mean(axis=1)


@dataclass(frozen=True)
class Counts:
    """From sorted readouts to figures, tables and a summary."""

    senses: tuple[str, str]
    layers: list[int]
    groups: list[tuple[Group, Readouts]]
    known: Known
    controls: Readouts

    @cached_property
    def figures(self) -> dict[str, Statistic]:
        figures = {
            f"share:{sense}:{group.kind}": _counted(group.mean(readouts.share(sense), RATE))
            for group, readouts in self.groups
            for sense in (*self.senses, OTHER)
        }
        target, rival = self.senses
        lean = self.controls.share(target) - self.controls.share(rival)
        return figures | {"known_gap": self.known.mean(lean, target) - self.known.mean(lean, rival)}

    @cached_property
    def readout_valid(self) -> bool:
        """Whether words known to have the target sense lean to it more than words known to have the rival."""
        return self.figures["known_gap"].estimate().above()

    @cached_property
    def kinds_with_target(self) -> list[str]:
        """The kinds of prompt whose probes surely read as the target sense more often than known rivals do."""
        target, rival = self.senses
        floor = self.known.mean(self.controls.share(target), rival).estimate().high or 0
        # The difference gets a t interval. A rate's own would lie above 0 after a single hit.
        kinds = (group.kind for group, _ in self.groups)
        return [kind for kind in kinds if (self.figures[f"share:{target}:{kind}"] - floor).estimate().above()]

    def summary(self) -> list[str]:
        target, rival = self.senses
        gap = self.figures["known_gap"].estimate().text(signed=True)
        if not self.readout_valid:
            return [
                f"The control failed, so nothing is concluded: the readouts cannot reliably tell {target} from "
                f"{rival} on this model. Words of known meaning differ by {gap}."
            ]
        kinds = " and ".join(self.kinds_with_target)
        opening = f"In {kinds} prompts the model describes" if kinds else "The model does not describe"
        lines = [
            f"{opening} the probes as {target} clearly more often than known {rival} words. The control passed.",
            f"Words of known meaning differ by {gap}.",
        ]
        for group, readouts in self.groups:
            share = {name: self.figures[f"share:{name}:{group.kind}"].estimate() for name in (*self.senses, OTHER)}
            each = self._per_prompt(group)
            lines.append(
                f"In {group.kind} prompts, {(share[target].value or 0) * each:.1f} of a prompt's {each:.0f} readouts "
                f"are about {target}. Shares: {', '.join(f'{name} {found.text()}' for name, found in share.items())}, "
                f"from {readouts.senses.size} readouts of {len(group.mentions)} distinct mentions."
            )
        return lines

    def tables(self) -> dict[str, list[dict[str, Any]]]:
        sorts = (*self.senses, OTHER)
        return {
            "readouts": [
                each | {"prompts": prompts}
                for group, readouts in self.groups
                for mention, prompts, texts, senses in zip(
                    group.mentions, group.shared_by, readouts.texts, readouts.senses, strict=True
                )
                for each in self._rows(mention, texts, senses, kind=group.kind)
            ],
            "counts": list(self._counts()),
            "layers": [
                row(_counted(group.mean(column == sense, RATE)), kind=group.kind, sense=sense, layer=layer)
                | {"p": None}
                for group, readouts in self.groups
                for sense in sorts
                for layer, column in zip(self.layers, readouts.senses.T, strict=True)
            ],
            "known": [
                row(_counted(self.known.mean(self.controls.share(sense), source, RATE)), source=source, sense=sense)
                | {"p": None}
                for source in self.senses
                for sense in sorts
            ],
            "known_readouts": [
                each
                for mention, source, texts, senses in zip(
                    self.known.mentions, self.known.senses, self.controls.texts, self.controls.senses, strict=True
                )
                for each in self._rows(mention, texts, senses, source=source)
            ],
        }

    def _per_prompt(self, group: Group) -> float:
        return sum(group.shared_by) * len(self.layers) / group.prompts

    def _counts(self) -> Iterator[dict[str, Any]]:
        """Table 5: readouts per prompt. A share's interval is scaled, since it holds even where the count is 0."""
        for group, _ in self.groups:
            each = self._per_prompt(group)
            for sense in (*self.senses, OTHER):
                share = row(self.figures[f"share:{sense}:{group.kind}"], kind=group.kind, sense=sense)
                scaled = {key: share[key] and share[key] * each for key in ("value", "stderr", "low", "high")}
                yield share | scaled | {"p": None, "of": each}

    def _rows(
        self, mention: Mention, texts: Sequence[str], senses: Sequence[str], **labels: str
    ) -> Iterator[dict[str, Any]]:
        for layer, text, sense in zip(self.layers, texts, senses, strict=True):
            place = {"layer": layer, "token": mention.word, **labels}
            yield place | {"sense": str(sense), "readout": text, "context": mention.context}
