"""Arguments as the public functions take them, in the forms that the rest of the code uses."""

from collections.abc import Mapping
from os import PathLike, fspath
from pathlib import Path
from typing import Any

from lm_eval_tasks.errors import BiasscopeError
from lm_eval_tasks.spec import Inputs

PathArg = str | PathLike[str]
ModelArgs = str | Mapping[str, Any] | None


def inputs_of(**given: PathArg | None) -> Inputs:
    return Inputs.from_metadata({f"biasscope_{name}": value and fspath(value) for name, value in given.items()})


def check_limit(limit: int | None, name: str = "limit") -> None:
    if limit is not None and (not isinstance(limit, int) or limit < 1):
        raise BiasscopeError(f"{name} must be a whole number of at least 1, not {limit!r}")


def output_folder(out: PathArg) -> Path:
    """Create it now, so that a bad path costs no model run."""
    folder = Path(out).expanduser()
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise BiasscopeError(f"cannot write to {folder}: {error.strerror}") from None
    return folder
