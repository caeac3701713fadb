"""What each of the harness's backends can do, and what each of their arguments is for."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from typing import Any, Literal

from biasscope._tasks.core.errors import BiasscopeError

OURS = "biasscope"


@dataclass(frozen=True)
class Backend:
    checkpoint: str = "pretrained"
    """The argument that names the model."""
    served: bool = False
    """The model runs elsewhere, so its name is no folder here."""
    self_hosted: bool = False
    """The server may be the user's own, which takes more settings than a provider's."""
    raw_prompts: bool = True
    """False where it takes only chat messages."""
    likelihoods: bool = True
    activations: bool = False
    """Whether analyses and steering can run on it."""
    transformers: bool = False
    """Whether it loads through transformers, so that its checkpoint can be checked before any weights load."""
    generation_config: bool = False
    """Whether the checkpoint's ``generation_config`` fills in what a request leaves out."""
    switch: bool = False
    """Whether it renders the chat template here, and takes ``enable_thinking``."""
    defaults: Mapping[str, Any] = field(default_factory=dict)
    """Arguments that the lm_eval command would add."""
    protocol: Literal["openai", "anthropic"] | None = None
    """The form of its replies over HTTP, where biasscope sends its requests itself."""


_SERVED = Backend("model", served=True, likelihoods=False, protocol="openai")
_CHAT = replace(_SERVED, raw_prompts=False)

# By class, so that an entry holds for every name of it.
BACKENDS = {
    "biasscope._interventions.model.BiasscopeLM": Backend(activations=True, transformers=True, switch=True),
    "lm_eval.models.huggingface.HFLM": Backend(
        transformers=True, generation_config=True, switch=True, defaults={"device": "cuda:0"}
    ),
    "lm_eval.models.vllm_causallms.VLLM": Backend(switch=True),
    "lm_eval.models.api_models.TemplateAPI": replace(_SERVED, protocol=None),
    "lm_eval.models.openai_completions.LocalCompletionsAPI": replace(_SERVED, self_hosted=True, likelihoods=True),
    "lm_eval.models.openai_completions.OpenAICompletionsAPI": _SERVED,
    "lm_eval.models.openai_completions.LocalChatCompletion": replace(_CHAT, self_hosted=True),
    "lm_eval.models.openai_completions.OpenAIChatCompletion": _CHAT,
    "lm_eval.models.anthropic_llms.AnthropicChat": replace(_CHAT, protocol="anthropic"),
}


def backend_of(kind: type) -> Backend:
    """A subclass can do what its parent can, but may load and ask in its own way.

    Any other class is taken to run a model in this process, as sglang does.
    """
    own, *inherited = (BACKENDS.get(f"{each.__module__}.{each.__qualname__}") for each in kind.__mro__)
    return own or replace(next(filter(None, inherited), Backend()), transformers=False, defaults={}, protocol=None)


class Role(Enum):
    CHECKPOINT = auto()
    """Names the model."""
    ADAPTER = auto()
    """Weights or an intervention that are added to it."""
    VARIANT = auto()
    """Picks one of the models that a name stands for."""
    TOKENIZER = auto()
    RESOURCE = auto()
    """Changes where and how fast it runs, and no answer."""
    SECRET = auto()
    SETTING = auto()


@dataclass(frozen=True)
class Argument:
    role: Role = Role.SETTING
    place: bool = False
    """Its value may be a local path."""
    public: bool = False
    """Its text may be published. A backend may call its secret anything, so other text is withheld."""
    finds_config: bool = False
    """transformers needs it to find the checkpoint's config."""


def _each(names: str, described: Argument) -> dict[str, Argument]:
    return dict.fromkeys(names.split(), described)


ARGUMENTS = {
    **_each("pretrained model path engine", Argument(Role.CHECKPOINT, place=True)),
    **_each("peft lora_local_path delta steer steer_path intervention", Argument(Role.ADAPTER, place=True)),
    **_each("revision subfolder", Argument(Role.VARIANT, public=True, finds_config=True)),
    "gguf_file": Argument(Role.VARIANT, place=True, finds_config=True),
    "tokenizer": Argument(Role.TOKENIZER, place=True),
    **_each("device device_map parallelize offload_folder gpu_memory_utilization", Argument(Role.RESOURCE)),
    **_each("batch_size max_batch_size batch_tokens transcripts", Argument(Role.RESOURCE)),
    **_each("num_concurrent max_retries timeout", Argument(Role.RESOURCE)),
    "cache_dir": Argument(Role.RESOURCE, finds_config=True),
    "token": Argument(Role.SECRET, finds_config=True),
    "trust_remote_code": Argument(finds_config=True),
    **_each(
        "dtype mixed_precision_dtype softmax_dtype quantization attn_implementation bnb_4bit_quant_type",
        Argument(public=True),
    ),
    **_each("backend tokenizer_backend eos_string think_end_token reasoning_effort", Argument(public=True)),
}
SHARE_REVISION = frozenset({"peft", "delta", "tokenizer"})
"""The harness looks these up on the Hub at the model's ``revision``, though they have commits of their own."""
SECRET_NAME = r"(?:[\w-]*(?:api[_-]?key|(?:auth|hf|hub|access)[_-]token|secret|password|authorization)|token|headers?)"


def argument_of(name: str) -> Argument:
    if name in ARGUMENTS:
        return ARGUMENTS[name]
    if re.fullmatch(SECRET_NAME, name, re.IGNORECASE):
        return Argument(Role.SECRET)
    return Argument(Role.ADAPTER, public=True) if name.startswith("steer_") else Argument()


def with_role(arguments: Mapping[str, Any], *roles: Role) -> dict[str, Any]:
    return {name: value for name, value in arguments.items() if argument_of(name).role in roles}


def without_role(arguments: Mapping[str, Any], *roles: Role) -> dict[str, Any]:
    return {name: value for name, value in arguments.items() if argument_of(name).role not in roles}


def split_model_args(text: str) -> tuple[dict[str, Any], bool]:
    """``a=1,b=2`` or a JSON object, as in ``lm_eval --model_args``, and whether the values are still plain text."""
    if text.lstrip().startswith("{"):
        try:
            return json.loads(text), False
        except (ValueError, RecursionError) as error:
            raise BiasscopeError(f"the model arguments are not valid JSON: {error}") from None
    parts = [part.partition("=") for part in text.split(",") if part.strip()]
    if not all(equals for _, equals, _ in parts):
        raise BiasscopeError("model arguments are NAME=VALUE pairs between commas, such as dtype=float32,device=cpu")
    return {name.strip(): value for name, _, value in parts if name.strip()}, True


def format_model_args(arguments: Mapping[str, Any]) -> str:
    """Arguments as the harness takes them on a command line."""
    if any(isinstance(value, dict | list) or "," in str(value) for value in arguments.values()):
        return json.dumps(arguments)
    return ",".join(f"{key}={value}" for key, value in arguments.items())
