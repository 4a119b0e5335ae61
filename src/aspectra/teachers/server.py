"""One request to an OpenAI-compatible server, with the retries and the concessions that servers need."""

import json
import os
import random
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from threading import Event
from typing import Any

import httpx

from aspectra.errors import AspectraError

KEY_VARIABLE = "ASPECTRA_TEACHER_KEY"
FIRST_PAUSE = 1.0  # seconds before a request is repeated; each later pause is twice as long
_TRIES = 7  # two minutes in all, which outlasts a limit on requests by the minute
_TIME_OUTS = 2  # a request that timed out may have been paid for
_LONGEST_PAUSE = 300  # seconds that a server may ask for
_LONGEST_REPLY = 2_000_000  # bytes
_SHOWN_CHARACTERS = 300  # of a server's own message
_ROUTE = "/chat/completions"
_REFUSED = (400, 413, 415, 422, 501)  # the request as it stands; another form of it may do
Body = dict[str, Any]


class NoAnswerError(Exception):
    """One question got no usable answer. Others still may."""


@dataclass(frozen=True)
class Reply:
    text: str
    is_cut_off: bool


def address_of(url: str) -> httpx.URL:
    """Where requests go. The messages never repeat the URL, which may hold a secret."""
    try:
        address = httpx.URL(url.strip())
    except httpx.InvalidURL:
        address = httpx.URL()
    if address.scheme not in ("http", "https") or not address.host or not 0 < (address.port or 1) < 2**16:
        raise AspectraError("--teacher needs the server's URL, such as http://127.0.0.1:8080/v1.")
    if address.userinfo:
        raise AspectraError(f"The URL of --teacher holds a password. Leave it out, and put the key in {KEY_VARIABLE}.")
    return address.copy_with(path=(address.path.rstrip("/").removesuffix(_ROUTE) or "/v1") + _ROUTE, fragment=None)


def setting(name: str, default: int, most: int) -> int:
    value = os.environ.get(name, str(default))
    if not (value.isdecimal() and len(value) < 9 and 1 <= int(value) <= most):
        raise AspectraError(f"{name} is {value!r}. Set it to a whole number from 1 to {most:,}.")
    return int(value)


def request_body(model: str | None, messages: Sequence[Mapping[str, str]], schema: Body, tokens: int) -> Body:
    """As it is first tried."""
    held = {"type": "json_schema", "json_schema": {"name": "answer", "strict": True, "schema": schema}}
    body = {
        "messages": list(messages),
        "response_format": held,
        "temperature": 0,
        "max_tokens": tokens,
        "stream": False,
    }
    return ({"model": model} if model else {}) | body


class Server:
    """Any thread may call `reply`. Redirects are not followed, so the texts and the key go nowhere else."""

    def __init__(self, address: httpx.URL) -> None:
        self.name = str(address.copy_with(query=None)).removesuffix(_ROUTE)
        self._address, self._key = address, os.environ.get(KEY_VARIABLE, "").strip()
        if not (self._key.isascii() and self._key.isprintable()):
            raise AspectraError(f"{KEY_VARIABLE} holds a character that no key has. Set it again.")
        self._seconds = setting("ASPECTRA_TEACHER_SECONDS", 180, 3600)
        self._concessions: tuple[str, ...] = ()
        self._has_replied, self._paused_until, self.stopped = False, 0.0, Event()
        self._client = httpx.Client(
            headers={"Authorization": f"Bearer {self._key}"} if self._key else {},
            timeout=httpx.Timeout(self._seconds, connect=min(self._seconds, 20)),
            trust_env=address.scheme == "https",  # a proxy could read anything else
        )

    def close(self) -> None:
        self._client.close()

    def reply(self, body: Body) -> Reply:
        """A concession is kept only once it has helped: a server may refuse one text and accept the form."""
        concessions = self._concessions
        while True:
            status, content = self._post(_conceding(body, concessions))
            if status == httpx.codes.OK:
                self._concessions = max(concessions, self._concessions, key=len)
                return _reply(content)
            if not (concession := _next_concession(content, concessions)):
                hint = "" if "model" in body else " If it needs a model's name, give --teacher-model."
                raise NoAnswerError(f"The server refused the request ({self._said(status, content)}).{hint}")
            concessions = (*concessions, concession)

    def _post(self, body: Body) -> tuple[int, str]:
        """Gives a success, or a refusal of the request's form. What may pass is waited out."""
        problem, time_outs = "", 0
        for attempt in range(_TRIES):
            pause = FIRST_PAUSE * (2**attempt - 1) * random.uniform(0.5, 1)
            if self.stopped.wait(max(pause, self._paused_until - time.monotonic())):
                raise NoAnswerError("The run was stopped.")
            try:
                status, content, headers = self._exchange(body)
            except (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError) as error:
                problem = f"It cannot be reached: {self._hidden(str(error) or 'no answer')}."
                if not self._has_replied:
                    raise AspectraError(
                        f"The teacher at {self.name} did not answer. {problem} Check the URL."
                    ) from None
                continue
            except httpx.TimeoutException:
                problem = f"It took over {self._seconds} seconds. ASPECTRA_TEACHER_SECONDS allows more."
                if (time_outs := time_outs + 1) == _TIME_OUTS:
                    break
                continue
            except httpx.HTTPError as error:
                problem = f"The connection broke: {self._hidden(str(error))}."
                continue
            self._has_replied = True
            is_about_form = status == 500 and any(word in content for word in ("response_format", "schema", "grammar"))
            if status == httpx.codes.OK or status in _REFUSED or is_about_form:
                return status, content
            problem = f"It said {self._said(status, content)}."
            wait = _seconds(headers.get("retry-after", ""))
            if (status < 500 and status not in (408, 409, 429)) or wait > _LONGEST_PAUSE:
                raise AspectraError(f"The teacher at {self.name} refused. {problem} {_advice(status)}")
            self._paused_until = max(self._paused_until, time.monotonic() + wait)
        raise NoAnswerError(problem)

    def _exchange(self, body: Body) -> tuple[int, str, httpx.Headers]:
        deadline, content = time.monotonic() + self._seconds, bytearray()
        with self._client.stream("POST", self._address, json=body) as response:
            for chunk in response.iter_bytes():
                content += chunk
                if len(content) > _LONGEST_REPLY:
                    raise NoAnswerError(f"Its reply is longer than {_LONGEST_REPLY:,} bytes.")
                if time.monotonic() > deadline:  # httpx times each read, not their sum
                    raise httpx.ReadTimeout("")
        return response.status_code, self._hidden(content.decode(errors="replace"), is_reply=True), response.headers

    def _said(self, status: int, content: str) -> str:
        try:
            error = json.loads(content)["error"]
            content = str(error["message"] if isinstance(error, dict) else error)
        except (ValueError, LookupError, TypeError, RecursionError):
            pass
        return f"{status}: {' '.join(self._hidden(content).split())[:_SHOWN_CHARACTERS]}".removesuffix(": ")

    def _hidden(self, text: str, *, is_reply: bool = False) -> str:
        """Some servers repeat the key. One as short as `x`, which local servers take, is also part of any reply."""
        return text.replace(self._key, "[key]") if len(self._key) > (15 if is_reply else 3) else text


def _conceding(body: Body, concessions: Sequence[str]) -> Body:
    body = dict(body)
    if "json_schema" in concessions:
        body["response_format"] = {"type": "json_object"}
    if "max_tokens" in concessions:
        body["max_completion_tokens"] = body["max_tokens"]
    return {name: value for name, value in body.items() if name not in concessions}


def _next_concession(refusal: str, made: Sequence[str]) -> str | None:
    """Models that reason take no temperature and name the limit otherwise. Many servers know no schema."""
    named = [name for name in ("temperature", "max_tokens") if name in refusal]
    return next((name for name in (*named, "json_schema", "response_format") if name not in made), None)


def _reply(content: str) -> Reply:
    try:
        choice = json.loads(content)["choices"][0]
        text = choice["message"].get("content") or ""
        text = text if isinstance(text, str) else "".join(part.get("text", "") for part in text)
        return Reply(text, choice.get("finish_reason") == "length")
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return Reply("", is_cut_off=False)


def _seconds(retry_after: str) -> float:
    """The header is a number of seconds or a date."""
    try:
        return float(retry_after)
    except ValueError:
        try:
            return parsedate_to_datetime(retry_after).timestamp() - time.time()
        except ValueError:
            return 0


def _advice(status: int) -> str:
    if status in (401, 403):
        return f"Put a valid key in {KEY_VARIABLE}."
    if 300 <= status < 400:
        return "It points to another address, which is not followed. If you trust that one, give it with --teacher."
    return (
        "Check the URL, which often ends in /v1, and --teacher-model." if status in (404, 405) else "Try again later."
    )
