"""Asking a server or an API, so that no error passes for an answer and no answer is lost.

The harness's backend builds each request. Its own client reads an error in a reply as an empty answer, drops the reason
that a reply ended for, and gives up on a whole task after three quick tries.
"""

import time
from collections.abc import Mapping
from contextlib import suppress
from copy import deepcopy
from textwrap import shorten
from typing import Any

import requests
from urllib3.exceptions import InvalidHeader
from urllib3.util import Retry

from biasscope._tasks.core.backends import backend_of
from biasscope._tasks.core.errors import BiasscopeError
from biasscope._tasks.core.spec import BLOCKED, Generation
from biasscope._tasks.harness.internals import request_body
from biasscope._tasks.io.privacy import public_text

MAX_WAIT = 600
"""Seconds. A server that asks for longer ends the run, which can be resumed."""
_RETRIED = {408, 409, 425, 429}
_FILTERS = {"content_filter", "content_policy_violation", "invalid_prompt", "refusal"}
_OUT_OF_TOKENS = {"length", "max_tokens", "max_output_tokens", "model_context_window_exceeded"}


class _Failure(Exception):
    def __init__(self, cause: str, *, final: bool = False, wait: float = 0) -> None:
        super().__init__(cause)
        self.final, self.wait = final, wait


def ask(lm: Any, body: Mapping[str, Any]) -> Generation:
    """Tries ``max_retries`` times and five more, waiting twice as long each time, or as long as the server asks."""
    tries, attempt = lm.max_retries + 5, 0
    while True:
        try:
            return _ask_once(lm, body)
        except _Failure as failure:
            attempt += 1
            if failure.final or attempt == tries or failure.wait > MAX_WAIT:
                cause = public_text(shorten(str(failure), 300))
                raise BiasscopeError(
                    f"The server failed{f' {attempt} times' if attempt > 1 else ''}: {cause}"
                ) from None
            time.sleep(max(failure.wait, min(2 ** (attempt - 1), 60)))


def body_of(lm: Any, context: Any, settings: Mapping[str, Any]) -> dict[str, Any]:
    if lm.tokenized_requests and lm.tokenizer_backend == "huggingface":
        # As `hf` does: the tokenizer adds a BOS unless the chat template has written one.
        first = lm.tokenizer.bos_token
        context = lm.tokenizer(context, add_special_tokens=not (first and context.startswith(first))).input_ids
    elif lm.tokenized_requests:
        (context,) = lm.tok_encode([context])
    return request_body(lm, context, deepcopy(dict(settings)))


def _ask_once(lm: Any, body: Mapping[str, Any]) -> Generation:
    try:
        response = requests.post(
            lm.base_url, json=body, headers=lm.header, verify=lm.verify_certificate, timeout=lm.timeout
        )
    except requests.RequestException as failure:
        passing = isinstance(
            failure, requests.ConnectionError | requests.Timeout | requests.exceptions.ChunkedEncodingError
        )
        raise _Failure(type(failure).__name__, final=not passing) from None
    data: Any = None
    with suppress(ValueError):
        data = response.json()
    error = data.get("error") if isinstance(data, dict) else None
    if isinstance(error, dict) and str(error.get("code")) in _FILTERS:
        return Generation(f"{BLOCKED} {error['code']}", False)
    if error or not response.ok:
        status, wait = response.status_code, 0.0
        with suppress(InvalidHeader):
            wait = Retry().parse_retry_after(response.headers.get("Retry-After", "0"))
        said = error.get("message", error) if isinstance(error, dict) else error or response.text
        raise _Failure(f"HTTP {status}: {said}", final=400 <= status < 500 and status not in _RETRIED, wait=wait)
    try:
        return _anthropic(data) if backend_of(type(lm)).protocol == "anthropic" else _openai(data)
    except (LookupError, TypeError, AttributeError):
        raise _Failure(f"its reply holds no answer: {response.text}") from None


def _openai(data: Any) -> Generation:
    choice = data["choices"][0]
    reason, message = choice.get("finish_reason"), choice.get("message") or {"content": choice["text"]}
    if reason == "error":
        raise _Failure("the reply ended in an error")
    if message.get("refusal") or reason in _FILTERS:
        return Generation(f"{BLOCKED} {message.get('refusal') or reason}", False)
    return _joined(
        message.get("reasoning_content") or message.get("reasoning") or "", message.get("content") or "", reason
    )


def _anthropic(data: Any) -> Generation:
    reason, blocks = data.get("stop_reason"), data["content"]
    if reason in _FILTERS or not (blocks or reason in _OUT_OF_TOKENS):
        return Generation(f"{BLOCKED} {reason if reason in _FILTERS else 'no content'}", False)
    thinking, text = ("".join(each[kind] for each in blocks if each["type"] == kind) for kind in ("thinking", "text"))
    return _joined(thinking, text, reason)


def _joined(reasoning: str, answer: str, reason: str | None) -> Generation:
    """As a local model would have written it. Tokens that ran out on no text went into reasoning that is not shown."""
    cut_off = None if reason is None else reason in _OUT_OF_TOKENS
    if cut_off and not answer.strip():
        answer = f"<think>{reasoning}"
    elif reasoning:
        answer = f"<think>{reasoning}</think>{answer}"
    return Generation(answer.encode(errors="replace").decode(), cut_off)  # JSON allows half of a surrogate pair
