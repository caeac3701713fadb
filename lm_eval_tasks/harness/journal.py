"""Replies from a server, saved as they come, so that an outage or a kill loses none that was paid for."""

import json
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from threading import Lock
from typing import Any

from biasscope._tasks.core.errors import BiasscopeError
from biasscope._tasks.core.spec import Generation, digest


class Journal:
    """A line for each reply, under a digest of its request. It holds no address and no key."""

    def __init__(self, path: Path) -> None:
        self._path, self._lock = path, Lock()
        self._replies: dict[str, Generation] = {}
        for line in path.read_bytes().splitlines() if path.is_file() else ():
            with suppress(ValueError, TypeError):  # a kill may have cut a line short
                key, text, cut_off = json.loads(line)
                self._replies[key] = Generation(text, cut_off)

    def reply(self, request: Mapping[str, Any], ask: Callable[[], Generation]) -> Generation:
        key = digest(request)
        if key in self._replies:
            return self._replies[key]
        reply = ask()
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            with self._lock, self._path.open("a", encoding="ascii") as file:
                file.write("\n" + json.dumps([key, reply.text, reply.cut_off]))
        except OSError as error:
            raise BiasscopeError(f"cannot write {self._path}: {error.strerror}") from None
        return reply
