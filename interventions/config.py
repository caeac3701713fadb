"""What can be known about a checkpoint, and found wrong with it, before any weights load."""

import re
from collections.abc import Mapping
from pathlib import Path
from textwrap import shorten
from typing import Any

from huggingface_hub.errors import GatedRepoError, HFValidationError, RepositoryNotFoundError
from peft import PeftConfig
from transformers import MODEL_FOR_CAUSAL_LM_MAPPING, MODEL_FOR_IMAGE_TEXT_TO_TEXT_MAPPING, AutoConfig

from biasscope._tasks.core.backends import argument_of
from biasscope._tasks.core.errors import BiasscopeError

_OTHER_HEADS = ("ForMaskedLM", "ForSequenceClassification", "ForTokenClassification", "ForQuestionAnswering")


def only_with_images(config: Any) -> bool:
    """Whether it is a causal language model that transformers loads only beside its vision tower, as ``mistral3``."""
    return (
        type(config) not in MODEL_FOR_CAUSAL_LM_MAPPING
        and type(config) in MODEL_FOR_IMAGE_TEXT_TO_TEXT_MAPPING
        and type(config.get_text_config()) in MODEL_FOR_CAUSAL_LM_MAPPING
    )


def read_config(name: str, arguments: Mapping[str, Any]) -> Any:
    """The text config of a causal language model. ``arguments`` are those of the harness's ``hf``."""
    if (Path(name) / "adapter_config.json").is_file() and not (Path(name) / "config.json").is_file():
        raise BiasscopeError(f"{name} is an adapter. Name its model, and give peft={name} in the model arguments.")
    options = {"trust_remote_code": False} | {key: arguments[key] for key in arguments if argument_of(key).finds_config}
    if "revision" in options:
        options["revision"] = str(options["revision"])
    try:
        config = AutoConfig.from_pretrained(name, **options)
    except (OSError, ValueError) as error:
        raise BiasscopeError(f"Cannot load {name}: {_cause(name, error)}") from None
    heads = [each for each in config.architectures or () if each.endswith(_OTHER_HEADS)]
    known = type(config) in MODEL_FOR_CAUSAL_LM_MAPPING or only_with_images(config) or hasattr(config, "auto_map")
    if heads or getattr(config, "is_encoder_decoder", False) or not known:
        raise BiasscopeError(
            f"{name} is not a causal language model: it is {heads[0] if heads else config.model_type}."
        )
    if adapter := arguments.get("peft"):
        try:
            PeftConfig.from_pretrained(str(adapter), revision=options.get("revision"))
        except (OSError, ValueError, TypeError):
            raise BiasscopeError(f"peft={adapter}: no folder or Hub repository with an adapter_config.json.") from None
    return config.get_text_config()


def _cause(name: str, error: Exception) -> str:
    cause = error.__cause__ or error.__context__
    if isinstance(cause, GatedRepoError):
        return "it is gated. Ask for access on its Hub page, and sign in with `hf auth login`."
    if isinstance(cause, RepositoryNotFoundError):
        return "there is no such folder, and no such model on the Hub. If it is private, run `hf auth login`."
    if isinstance(cause, HFValidationError) or (re.match(r"[./~]", name) and not Path(name).is_dir()):
        return "there is no such folder."
    if status := getattr(getattr(cause and cause.__cause__, "response", None), "status_code", None):
        return f"there is no such folder, and the Hub answered HTTP {status}. Check the name, and your access to it."
    return shorten(str(error), 300)
