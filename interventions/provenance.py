"""What a checkpoint or adapter is, in terms that change with its content and hold no local path."""

import hashlib
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import torch
from transformers.utils import cached_file, extract_commit_hash

from biasscope._tasks.core.backends import SHARE_REVISION
from biasscope._tasks.core.spec import digest

# What decides a model's answers. Training state and results that lie beside these files don't.
_FILES = (
    *("*.safetensors", "*.safetensors.index.json", "pytorch_model*", "adapter_model*", "*.gguf", "*.py"),
    *("config.json", "adapter_config.json", "generation_config.json"),
    *(
        "tokenizer*",
        "vocab*",
        "merges.txt",
        "*.model",
        "special_tokens_map.json",
        "added_tokens.json",
        "chat_template*",
    ),
)


def _file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def identify(
    source: str, file: str, *, revision: str, subfolder: str = "", cache_dir: str | None = None
) -> dict[str, str]:
    """The ``name`` and ``id`` of what was just loaded from ``source``, of which ``file`` is a part.

    The id is the commit of a Hub repository, or "files:" and a digest of a local folder's files.
    """
    folder = Path(source)
    if folder.is_dir():
        files = sorted({path for name in _FILES for path in (folder / subfolder).glob(name) if path.is_file()})
        with ThreadPoolExecutor() as pool:
            content = dict(zip((path.name for path in files), pool.map(_file_digest, files), strict=True))
        return {"name": Path(folder.resolve().name, subfolder).as_posix(), "id": f"files:{digest(content)}"}
    path = cached_file(source, file, revision=revision, subfolder=subfolder, cache_dir=cache_dir, local_files_only=True)
    return {"name": Path(source, subfolder).as_posix(), "id": extract_commit_hash(path, None)}


def hub_commit(name: str, arguments: Mapping[str, Any]) -> str | None:
    """The commit of a model whose config was just read, where it can be given as ``revision``."""
    others = [arguments[key] for key in SHARE_REVISION if arguments.get(key)]
    if Path(name).is_dir() or "gguf_file" in arguments or not all(Path(str(each)).is_dir() for each in others):
        return None
    place = {key: arguments[key] for key in ("subfolder", "cache_dir") if key in arguments}
    return identify(name, "config.json", revision=str(arguments.get("revision", "main")), **place)["id"]


def identify_loaded(model: Any) -> dict[str, str]:
    """The same for a model in memory, which may no longer be what it was loaded from."""
    content = hashlib.sha256(model.config.to_json_string().encode())
    for name, tensor in model.state_dict().items():
        content.update(name.encode())
        content.update(tensor.detach().cpu().contiguous().flatten().view(torch.uint8).numpy())
    return {
        "name": Path(model.name_or_path).name or model.config.model_type,
        "id": f"weights:{content.hexdigest()[:16]}",
    }
