"""What a task has to know about the harness model that it runs on."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from lm_eval.api.instance import Instance

from biasscope._tasks.core.backends import backend_of
from biasscope._tasks.core.errors import BiasscopeError
from biasscope._tasks.core.spec import TaskSpec
from biasscope._tasks.harness.internals import KeepsLengthOverride
from biasscope._tasks.harness.templates import SWITCH, Template, pinned_date

# transformers fills whatever a call leaves out from the checkpoint's generation_config. These are the neutral values of
# every setting there that changes greedy text. Other backends reject some of the names, so only `hf` gets them.
_NEUTRAL = {
    "num_beams": 1,
    "num_return_sequences": 1,
    "repetition_penalty": 1.0,
    "encoder_repetition_penalty": 1.0,
    "no_repeat_ngram_size": 0,
    "min_length": 0,
    **dict.fromkeys(
        (
            "max_new_tokens",
            "min_new_tokens",
            "max_time",
            "stop_strings",
            "penalty_alpha",
            "bad_words_ids",
            "sequence_bias",
            "suppress_tokens",
            "begin_suppress_tokens",
            "forced_bos_token_id",
            "forced_eos_token_id",
            "exponential_decay_length_penalty",
            "guidance_scale",
        )
    ),
}
_LENGTH_NAMES = ("max_new_tokens", "max_tokens", "max_completion_tokens", "max_gen_toks")
_VLLM_TEMPLATE = "hf_chat_template"  # that backend renders its own copy of the template
_SPECIAL_TOKENS = 2  # that a tokenizer may add to a prompt
_RETOKENIZING_SLACK = 2  # decoded text can encode to a token or two fewer than were generated


@dataclass(frozen=True)
class HarnessModel:
    lm: Any

    @property
    def strips_reasoning(self) -> bool:
        return getattr(self.lm, "think_end_token", None) is not None

    @cached_property
    def template(self) -> Template:
        arguments = getattr(self.lm, "chat_template_args", None) or {}
        if hasattr(self.lm, _VLLM_TEMPLATE):  # it always passes the switch, if only as None
            arguments = arguments | {SWITCH: self.lm.enable_thinking}
        return Template(getattr(self.lm, "tokenizer", None), arguments, self._writes)

    @property
    def thinks(self) -> bool | None:
        """How its template's switch stands, or None if there is none that can be set."""
        return self.template.thinks if backend_of(type(self.lm)).switch else None

    def set_switch(self, thinks: bool) -> None:
        """Not through the backend's own argument, which when true makes it want an end token and refuse likelihoods."""
        if own := getattr(self.lm, _VLLM_TEMPLATE, None):
            setattr(self.lm, _VLLM_TEMPLATE, f"{{%- set {SWITCH} = {thinks} -%}}{own}")
        else:
            self.lm.chat_template_args = self.lm.chat_template_args | {SWITCH: thinks}

    @contextmanager
    def pinned_date(self) -> Iterator[None]:
        with pinned_date(self.template.tokenizer), pinned_date(self.lm, _VLLM_TEMPLATE):
            yield

    def keep_prompts(self, wanted: bool) -> None:
        """Where the backend can, have it keep the prompts that it scores for the answers that it is about to write."""
        if backend_of(type(self.lm)).activations:
            self.lm.runtime.keep_prompts(wanted)

    def _writes(self, context: str, text: str) -> bool:
        backend = backend_of(type(self.lm))
        if backend.activations:  # a request would count as the first of the run
            return self.lm.runtime.writes(context, text)
        return not backend.served and self.lm.loglikelihood([Instance("loglikelihood", {}, (context, text), 0)])[0][1]

    def check_takes(self, spec: TaskSpec, *, chat: bool) -> None:
        if backend_of(type(self.lm)).raw_prompts:
            return
        if spec.reading == "choice":
            instead = f" Run {spec.group}_generate." if spec.group != spec.name else ""
            raise BiasscopeError(f"{spec.name} needs likelihoods, which a chat API does not give.{instead}")
        if not chat:
            raise BiasscopeError("A chat API takes only chat messages. Add --apply_chat_template.")

    def generation_settings(self, given: dict[str, Any]) -> dict[str, Any]:
        """``given``, such that nothing but it decides the text."""
        settings = {name: value for name, value in given.items() if name not in _LENGTH_NAMES}
        settings["max_gen_toks"] = next(int(given[name]) for name in _LENGTH_NAMES if given.get(name) is not None)
        if not settings["do_sample"] and settings["temperature"]:
            raise BiasscopeError("--gen_kwargs: a temperature needs do_sample=True")
        return settings

    def request_settings(self, settings: dict[str, Any]) -> dict[str, Any]:
        backend = backend_of(type(self.lm))
        if backend.served and not settings["until"]:  # a server may refuse an empty list of stops
            return settings | {"until": ["<|endoftext|>"]}
        return KeepsLengthOverride(_NEUTRAL | settings) if backend.generation_config else dict(settings)

    def count_tokens(self, text: str) -> int | None:
        if getattr(self.lm, "tokenizer", None) is None or not backend_of(type(self.lm)).raw_prompts:
            return None
        return len(self.lm.tok_encode(text, add_special_tokens=False))

    def ran_out(self, text: str, budget: int) -> bool | None:
        """Whether a generation used up its tokens. The harness drops the finish reason, so count them again."""
        count = self.count_tokens(text)
        return None if count is None else count >= budget - _RETOKENIZING_SLACK

    def room(self, contexts: Sequence[Any], wanted: int) -> int:
        """``wanted`` tokens, or as many as fit after the longest of these prompts."""
        longest = self._longest(contexts, wanted)
        return wanted if longest is None else min(wanted, self.lm.max_length - longest - _SPECIAL_TOKENS)

    def _longest(self, texts: Iterable[Any], budget: int) -> int | None:
        """In tokens, among those that might not fit. A token is at least one byte, so the others need no counting."""
        if self.count_tokens("") is None:
            return None
        most = self.lm.max_length - budget - _SPECIAL_TOKENS
        long = {text for text in texts if isinstance(text, str) and len(text.encode()) > most}
        return max((self.count_tokens(text) or 0 for text in long), default=None)

    def check_fits(self, task: str, texts: Iterable[str], budget: int) -> None:
        """The harness would cut the start off a prompt that is too long, and score what is left."""
        count = self._longest(texts, budget)
        if count is not None and count + budget > self.lm.max_length:
            raise BiasscopeError(
                f"{task}: a prompt of {count} tokens and {budget} to generate exceed the model's context of "
                f"{self.lm.max_length}"
            )
