"""A model's arguments, with the types that lm_eval gives them."""

from collections.abc import Mapping
from os import PathLike, fspath
from typing import Any

from biasscope._tasks.core.backends import Role, split_model_args, with_role
from biasscope._tasks.core.errors import BiasscopeError
from biasscope._tasks.core.options import ModelArgs
from biasscope._tasks.harness.templates import SWITCH


def parse_model_args(given: ModelArgs) -> dict[str, Any]:
    if isinstance(given, str):
        from lm_eval.utils import handle_arg_string

        parsed, is_text = split_model_args(given)
        if is_text:
            parsed = {name: handle_arg_string(value) for name, value in parsed.items()}
    else:
        parsed = {name: fspath(each) if isinstance(each, PathLike) else each for name, each in (given or {}).items()}
    if twice := with_role(parsed, Role.CHECKPOINT):
        raise BiasscopeError(f"name the model once: leave {min(twice)}= out of the model arguments")
    return parsed


def switch_as_template_argument(arguments: Mapping[str, Any]) -> dict[str, Any]:
    """Given ``enable_thinking=True``, ``hf`` wants an end token and refuses likelihoods. Our tasks need neither."""
    moved = {name: value for name, value in arguments.items() if name != SWITCH}
    if arguments.get(SWITCH) is not None:
        moved["chat_template_args"] = {**(arguments.get("chat_template_args") or {}), SWITCH: arguments[SWITCH]}
    return moved
