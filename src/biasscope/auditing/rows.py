"""An audit's rows, each one model in one prompt format: which there are, and running those of one model."""

from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path
from typing import Any

from biasscope._tasks.core.errors import BiasscopeError, NothingToSteer, Unavailable
from biasscope._tasks.harness.templates import SWITCH
from biasscope._tasks.runs.schema import RunInfo
from biasscope.analyses import ANALYSES
from biasscope.auditing.folders import RunFolder
from biasscope.auditing.progress import Progress
from biasscope.auditing.steps import Sitting, Step
from biasscope.models import Model, is_main_process

RAW, CHAT = False, True


@dataclass(frozen=True)
class Design:
    """All that an audit will do, checked before any weights load."""

    subjects: list[Model]
    reference: Model | None
    formats: list[bool]
    steps: list[Step]
    not_run: dict[str, str]
    systems: Mapping[str, str]
    """System prompts by name."""
    commands: list[list[str]]
    """What repeats each subject's audit."""
    both_modes: bool = True
    """Whether a template's switch for thinking is tried both ways."""

    def base_of(self, subject: Model) -> str | None:
        """None where the reference is the same model without an intervention."""
        return self.reference.public_name if self.reference and self.reference.name != subject.name else None

    @property
    def reference_formats(self) -> list[bool]:
        """An intervention is held against its own model in each format. A base model is not deployed."""
        if self.reference is None or self.reference in self.subjects:
            return []
        return [RAW if self.reference.about.raw_prompts else CHAT] if self.base_of(self.subjects[0]) else self.formats

    def rows(self, folder: Path) -> tuple[list[list[RunFolder]], list[RunFolder]]:
        """Each subject's and the reference's, raw prompts first. Those that depend on the loaded model come later."""
        own = [
            [RunFolder(folder, model, chat=each, base=self.base_of(model)) for each in self.formats]
            for model in self.subjects
        ]
        others = [
            RunFolder(folder, self.reference, chat=each, base=None) for each in self.reference_formats if self.reference
        ]
        folders = [row.folder for rows in (*own, others) for row in rows]
        if len(set(folders)) < len(folders):
            raise BiasscopeError("Two of these models would share a row. Give one a --label, or its own folder.")
        return own, others

    def pending(self, row: RunFolder) -> list[Step]:
        """Raises if the row was begun with other settings. Only a plain raw row has the analyses."""
        return [step for step in self.steps if (step.requests or not (row.chat or row.system)) and not row.has(step)]


def run_model(
    design: Design, pending: dict[RunFolder, list[Step]], commands: Sequence[str], bar: Progress, *, subject: bool
) -> list[RunFolder]:
    """Returns the rows that it ran."""
    from biasscope._tasks.harness.model import HarnessModel

    model = next(iter(pending)).model
    bar.say(f"Loading {model.name}")
    with model.loaded() as lm:
        rows = {row: own for row, own in pending.items() if not row.chat or model.has_chat_template(lm)}
        if len(rows) < len(pending):
            if not rows:
                raise BiasscopeError(f"{model.name} has no chat template, so it can only be asked raw prompts.")
            bar.say(f"No chat row: {model.name} has no chat template.")
        last = list(rows)[-1]
        added = [last.with_system(*each) for each in design.systems.items() if subject]
        if (
            last.chat
            and design.both_modes
            and model.about.switch
            and SWITCH not in {**model.arguments, **lm.chat_template_args}
        ):
            thinks = HarnessModel(lm).thinks
            added += [] if thinks is None else [last.with_thinking(not thinks)]
        rows |= {row: design.pending(row) for row in added}
        bar.expect((step for own in pending.values() for step in own), -1)
        bar.expect(step for own in rows.values() for step in own)
        for row in rows:
            row.expect_loaded(lm)
        for row, own in rows.items():
            if row.model is not model:  # the last row, so the switch need not be set back
                HarnessModel(lm).set_switch(row.model.arguments[SWITCH])
            missing = design.not_run | _run_row(row, own, lm, commands, bar)
            if is_main_process():
                row.close(
                    missing if row is next(iter(rows)) else {k: v for k, v in missing.items() if k not in ANALYSES}
                )
                if row is next(iter(rows)) and not (row.folder / RunInfo.FILE).is_file():
                    raise BiasscopeError(next(iter(missing.values()), "Analyses need raw prompts: leave out --no-raw."))
    return list(rows)


def _run_row(row: RunFolder, steps: Sequence[Step], lm: Any, commands: Sequence[str], bar: Progress) -> dict[str, str]:
    """Returns why any step did not run."""
    from biasscope._tasks.harness.model import HarnessModel

    missing = {}
    for step, following in zip_longest(steps, steps[1:]):
        journal = row.journal(step)
        if following and following.asks_again(step):
            HarnessModel(lm).keep_prompts(True)
        try:
            adding = row.adding(step, commands) if is_main_process() else nullcontext(row.folder)
            with bar.running(step, row.folder.name, journal), adding as scratch:
                step.run(Sitting(row.model, lm, row.chat, row.system[1] if row.system else None, scratch, journal))
        except (NothingToSteer, Unavailable) as error:
            missing[step.name] = str(error)
        if is_main_process():
            journal.remove()
    return missing
