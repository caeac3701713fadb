"""What may be published: no secret, no private address and no local path. Every function here is idempotent."""

import re
import shlex
from collections.abc import Mapping
from typing import Any

from biasscope._tasks.core.backends import (
    SECRET_NAME,
    Role,
    argument_of,
    format_model_args,
    split_model_args,
    without_role,
)
from biasscope._tasks.core.errors import BiasscopeError
from biasscope._tasks.core.spec import digest

_SECRETS = re.compile(
    rf"(?<![\w-]){SECRET_NAME}=[^\s,]+|\bBearer \S+|\b(?:hf_[A-Za-z0-9]{{16,}}|(?<!/)sk-(?=[\w-]*[A-Za-z0-9]{{20}})[\w-]+)|\bhttps?://[^\s,'\"]+",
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
        return {key: public_data(each) for key, each in without_role(value, Role.SECRET).items()}
    if isinstance(value, list):
        return [public_data(each) for each in value]
    if isinstance(value, str):
        return public_name(value) if re.match(rf"{_ROOT}[\w.]", value) else public_text(value)
    return value


def public_arguments(given: Mapping[str, Any] | str | None) -> dict[str, Any]:
    """A model's arguments. A backend may call its secret anything, so text under an unknown name is withheld."""
    if not isinstance(given, Mapping):
        try:
            given, _ = split_model_args(given or "")
        except BiasscopeError:
            return {}

    def public(key: str, value: Any) -> Any:
        if isinstance(value, Mapping):
            return public_arguments(value)
        if value is None or isinstance(value, int | float):
            return value
        if argument_of(key).place:
            return public_name(value)
        harmless = re.fullmatch(r"true|false|none|auto|[\d.]{1,7}|withheld-[0-9a-f]{6}", str(value), re.I)
        if harmless or argument_of(key).public:
            return public_data(value)
        return f"withheld-{digest(value)[:6]}"  # still tells two servers' runs apart

    return {printable(key): public(key, value) for key, value in without_role(given, Role.SECRET).items()}


def public_command(command: str) -> str:
    try:
        words = shlex.split(command)
    except ValueError:
        words = command.split()
    public: list[str] = []
    for word in (part for each in words for part in (each.split("=", 1) if each.startswith("--") else [each])):
        arguments = public and public[-1].replace("_", "-") in ("--model-args", "--base-args")
        public.append(format_model_args(public_arguments(word)) if arguments else public_data(word))
    return shlex.join(public)
