"""What may be published: no secret, no private address and no local path. Every function here is idempotent."""

import json
import re
import shlex
from collections.abc import Mapping
from typing import Any

from lm_eval_tasks.spec import digest

MODEL_KEYS = ("pretrained", "model", "path", "engine")
_PLACE_KEYS = {*MODEL_KEYS, "peft", "delta", "tokenizer", "gguf_file", "steer", "steer_path", "intervention"}
_TEXT_KEYS = {"revision", "subfolder", "dtype", "mixed_precision_dtype", "softmax_dtype", "backend", "think_end_token"}
_TEXT_KEYS |= {"attn_implementation", "tokenizer_backend", "quantization", "eos_string", "reasoning_effort"}
_SECRET_NAME = r"(?:[\w-]*(?:api[_-]?key|(?:auth|hf|hub|access)[_-]token|secret|password|authorization)|token|headers?)"

_SECRET_KEY = re.compile(_SECRET_NAME, re.I)
_SECRETS = re.compile(
    rf"(?<![\w-]){_SECRET_NAME}=[^\s,]+|\bBearer \S+|\b(?:hf_[A-Za-z0-9]{{16,}}|sk-[\w-]{{16,}})|\bhttps?://[^\s,'\"]+",
    re.I,
)
_ROOT = r"(?:~|\.\.?|[A-Za-z]:|\\)?[/\\]"
_LOCAL = re.compile(rf"{_ROOT}|[^/]*/[^/]*/|.*\\")
_PATHS = re.compile(rf"(?<=['\"]){_ROOT}\w[^'\"\n]*(?=['\"])|(?<![^\s=(,]){_ROOT}[\w.][^\s,'\")]*")
_HUB_CACHE = re.compile(r"models--([^/\\]+?)--([^/\\]+)[/\\]snapshots[/\\][^/\\]+$")
_ALIAS = re.compile(r"\blocal-[0-9a-f]{6}/")
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def public_name(given: object) -> str:
    """A hub name as it is, and a path as ``local-HASH/last-part``: two folders called "final" must stay two models."""
    name = str(given).strip().rstrip("/\\")
    if cached := _HUB_CACHE.search(name):
        name = "/".join(cached.groups())
    elif _LOCAL.match(name):
        name = f"local-{digest(name)[:6]}/" + re.split(r"[/\\]", name)[-1]
    return " ".join(printable(_SECRETS.sub("[withheld]", name)).split())


def shown(text: str) -> str:
    """Text for a reader, to whom the hash of a local path means nothing."""
    return _ALIAS.sub("path/to/", text)


def printable(text: str) -> str:
    """Without the characters that would drive a terminal or reverse a line."""
    return _UNPRINTABLE.sub("\ufffd", text)


def public_text(text: str) -> str:
    return printable(_PATHS.sub(lambda path: public_name(path[0]), _SECRETS.sub("[withheld]", text)))


def public_data(value: Any) -> Any:
    """Settings or provenance that biasscope itself recorded."""
    if isinstance(value, Mapping):
        return {key: public_data(each) for key, each in value.items() if not _SECRET_KEY.fullmatch(key)}
    if isinstance(value, list):
        return [public_data(each) for each in value]
    if isinstance(value, str):
        return public_name(value) if re.match(rf"{_ROOT}[\w.]", value) else public_text(value)
    return value


def public_arguments(given: Mapping[str, Any] | str | None) -> dict[str, Any]:
    """A model's arguments. A backend may call its secret anything, so text under an unknown name is withheld."""
    if isinstance(given, str) and given.lstrip().startswith("{"):
        try:
            given = json.loads(given)
        except (ValueError, RecursionError):
            return {}
    if not isinstance(given, Mapping):
        parts = (part.partition("=") for part in str(given or "").split(","))
        given = {key.strip(): value for key, equals, value in parts if equals}

    def public(key: str, value: Any) -> Any:
        if isinstance(value, Mapping):
            return public_arguments(value)
        if value is None or isinstance(value, int | float):
            return value
        if key in _PLACE_KEYS:
            return public_name(value)
        harmless = re.fullmatch(r"true|false|none|auto|[\d.]{1,7}|withheld-[0-9a-f]{6}", str(value), re.I)
        if harmless or key in _TEXT_KEYS or key.startswith("steer_"):
            return public_data(value)
        return f"withheld-{digest(value)[:6]}"  # still tells two servers' runs apart

    return {printable(key): public(key, value) for key, value in without_secrets(given).items()}


def without_secrets(arguments: Mapping[str, Any]) -> dict[str, Any]:
    """For the user's own terminal, where paths may stay."""
    return {key: value for key, value in arguments.items() if not _SECRET_KEY.fullmatch(key)}


def typed(arguments: Mapping[str, Any]) -> str:
    """Arguments as the harness takes them on a command line."""
    if any(isinstance(value, dict | list) or "," in str(value) for value in arguments.values()):
        return json.dumps(arguments)
    return ",".join(f"{key}={value}" for key, value in arguments.items())


def public_command(command: str) -> str:
    try:
        words = shlex.split(command)
    except ValueError:
        words = command.split()
    public: list[str] = []
    for word in (part for each in words for part in (each.split("=", 1) if each.startswith("--") else [each])):
        arguments = public and public[-1].replace("_", "-") in ("--model-args", "--base-args")
        public.append(typed(public_arguments(word)) if arguments else public_data(word))
    return shlex.join(public)
