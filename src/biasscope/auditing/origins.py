"""The commands that made a model's adapter or steering file, so that a published audit can be repeated from nothing."""

import shlex
from contextlib import suppress
from pathlib import Path, PurePosixPath

from biasscope._tasks.core.errors import BiasscopeError
from biasscope._tasks.io.documents import read_document
from biasscope._tasks.io.privacy import public_command
from biasscope.models import Model


def making_commands(model: Model) -> list[str]:
    """Each writes to the place that the model's public arguments name. A file that biasscope didn't make has none."""
    commands = []
    for key in {"peft", "steer"} & model.arguments.keys():
        from biasscope._interventions.lora.folder import RECORD
        from biasscope._interventions.trace.removal import FOLDER
        from biasscope.intervening import STEERING_FILE

        path, out = Path(str(model.arguments[key])).expanduser(), PurePosixPath(model.public_arguments[key])
        record = path / RECORD
        if analysis := {FOLDER: "trace", STEERING_FILE: "steer"}.get(path.name):  # its record lies beside it
            record, out = path.with_name(f"{analysis}.json"), out.parent
        with suppress(BiasscopeError, LookupError, TypeError):
            if before := public_command(read_document(record)["command"]).rpartition(" --out ")[0]:
                commands.append(f"{before} --out {shlex.quote(str(out))}")
    return sorted(commands)
