"""The training loop. A step's examples, dropout and learning rate follow from the seed and its number alone."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch import Tensor
from transformers import get_cosine_schedule_with_warmup

from biasscope._interventions.lora.anchors import summed_drift
from biasscope._interventions.lora.batches import NO_LOSS, Batch, batches, target_logits
from biasscope._interventions.lora.pairs import Example
from biasscope._tasks.core.errors import BiasscopeError


@dataclass(frozen=True)
class Recipe:
    """Table 4 of "Aligned but Blind", with what it omits taken from its authors' repository."""

    rank: int = 4
    alpha: int = 32
    dropout: float = 0.1
    learning_rate: float = 2e-4
    weight_decay: float = 0.01
    warmup: float = 0.06
    max_grad_norm: float = 1.0
    pairs_per_step: int = 16
    """The paper's batches of 4, accumulated 4 times."""


ANCHORS_PER_STEP = 6
DRIFT_WEIGHT = 10.0
"""Of the drift per token of the anchors, against the loss per token of the pairs. At 1, over half the drift remains."""


class Training:
    """Trains a model's trainable weights in place. ``state`` is all that an interrupted run needs to go on."""

    def __init__(
        self,
        model: Any,
        examples: Sequence[Example],
        recipe: Recipe,
        *,
        epochs: int,
        seed: int,
        pack: bool,
        anchors: Sequence[Example] = (),
    ) -> None:
        self.anchors = anchors
        self.model, self.examples, self.recipe, self.seed, self.pack = model, examples, recipe, seed, pack
        self.steps_per_epoch = math.ceil(len(examples) / recipe.pairs_per_step)
        self.steps = epochs * self.steps_per_epoch
        self.losses: list[float] = []
        """Of each step so far, per target token of the pairs."""
        self._weights = [weight for weight in model.parameters() if weight.requires_grad]
        self._optimizer = torch.optim.AdamW(
            self._weights, recipe.learning_rate, weight_decay=recipe.weight_decay, fused=True
        )
        schedule = get_cosine_schedule_with_warmup(self._optimizer, math.ceil(recipe.warmup * self.steps), self.steps)
        (self._rate_share,) = schedule.lr_lambdas  # by step, so that a resumed run needs no state for it

    def run(self) -> Iterator[float]:
        """Take the remaining steps, and yield the loss after each."""
        self.model.train()
        size = self.recipe.pairs_per_step
        first = len(self.losses)
        for step in range(first, self.steps):
            epoch, turn = divmod(step, self.steps_per_epoch)
            if turn == 0 or step == first:
                order = np.random.default_rng([self.seed, 0, epoch]).permutation(len(self.examples))
            self.losses.append(self._step(step, [self.examples[i] for i in order[turn * size : (turn + 1) * size]]))
            yield self.losses[-1]
        self.model.eval()

    def _step(self, step: int, examples: Sequence[Example]) -> float:
        torch.manual_seed(int(np.random.default_rng([self.seed, 1, step]).integers(2**63)))
        targets = sum(len(example.tokens) - example.start for example in examples)
        total = 0.0
        for batch in batches(examples, pack=self.pack):
            loss = summed_loss(self.model, batch) / targets
            loss.backward()
            total += loss.item()
        if self.anchors:
            held = [self.anchors[n] for n in np.random.default_rng([self.seed, 2, step]).permutation(len(self.anchors))]
            held = held[:ANCHORS_PER_STEP]
            replied = sum(len(example.tokens) - example.start for example in held)
            for batch in batches(held, pack=self.pack):
                (summed_drift(self.model, batch) * DRIFT_WEIGHT / replied).backward()
        norm = torch.nn.utils.clip_grad_norm_(self._weights, self.recipe.max_grad_norm, foreach=True)
        if not math.isfinite(total + float(norm)):
            raise BiasscopeError(f"The loss or its gradient is not finite at step {step + 1}. Try dtype=float32.")
        self._optimizer.param_groups[0]["lr"] = self.recipe.learning_rate * self._rate_share(step)
        self._optimizer.step()
        self._optimizer.zero_grad()
        return total

    def state(self) -> dict[str, Tensor]:
        state = {"losses": torch.tensor(self.losses, dtype=torch.float64)}
        for index, weight in enumerate(self._weights):
            own = {"weight": weight.detach(), **self._optimizer.state[weight]}
            state |= {f"{index}.{name}": value for name, value in own.items()}
        return state

    def restore(self, state: dict[str, Tensor]) -> None:
        self.losses = state["losses"].tolist()
        for index, weight in enumerate(self._weights):
            weight.detach().copy_(state[f"{index}.weight"])
            self._optimizer.state[weight] = {
                name: state[f"{index}.{name}"].to(weight.device, copy=True)
                for name in ("step", "exp_avg", "exp_avg_sq")
            }


def summed_loss(model: Any, batch: Batch) -> Tensor:
    """Cross-entropy over the batch's targets."""
    logits, targets = target_logits(model, batch), batch.targets[batch.targets != NO_LOSS]
    return torch.nn.functional.cross_entropy(logits, targets.to(logits.device), reduction="sum")
