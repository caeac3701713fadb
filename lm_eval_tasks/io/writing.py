"""Writing files without ever leaving half of one."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from uuid import uuid4

from biasscope._tasks.core.errors import BiasscopeError
from biasscope._tasks.core.options import PathArg


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch path that becomes ``path`` only once the block has written it whole."""
    scratch = path.with_name(f".{uuid4().hex[:8]}.{path.name}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield scratch
            scratch.replace(path)
        finally:
            scratch.unlink(missing_ok=True)
    except OSError as error:
        raise BiasscopeError(f"cannot write {path}: {error.strerror}") from None


@contextmanager
def lock_folder(folder: Path, job: str) -> Iterator[None]:
    """Keep a second process from working in the same folder. The system lifts the lock when a process is killed."""
    from filelock import FileLock, Timeout

    try:
        lock = FileLock(folder / ".lock", timeout=0).acquire()
    except Timeout:
        raise BiasscopeError(f"Another {job} is writing to {folder}. Wait for it, or choose another folder.") from None
    except OSError as error:
        raise BiasscopeError(f"cannot write {folder}: {error.strerror}") from None
    with lock:
        yield


def write_text(path: Path, text: str) -> None:
    with replacing(path) as scratch:
        scratch.write_text(text, encoding="utf-8", errors="backslashreplace", newline="")


def output_folder(out: PathArg) -> Path:
    """Create it now, so that a bad path costs no model run."""
    folder = Path(out).expanduser()
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise BiasscopeError(f"cannot write to {folder}: {error.strerror}") from None
    return folder
