"""One request to an OpenAI-compatible server, with the retries and the concessions that servers need.

The `openai` client would save only the pauses, and it repeats a request whose quota is spent, follows redirects, and
sends what it finds in OPENAI_ variables to any server.
"""

import json
import os
import random
import re
import time
from collections.abc import Sequence
from threading import Event
from typing import Any

import httpx

from aspectra.errors import AspectraError
from aspectra.teachers.responses import Response

KEY_VARIABLE = "ASPECTRA_TEACHER_KEY"
FIRST_PAUSE = 1.0  # seconds before a request is repeated; each later pause is twice as long
_TRIES = 7  # two minutes in all, which outlasts a limit on requests by the minute
_TIME_OUTS = 2  # a request that timed out may have been paid for
_LONGEST_PAUSE = 300  # seconds that a server may ask for
_LONGEST_REPLY = 2_000_000  # bytes
_ROUTE = "/chat/completions"
_ADVICE = {
    "key": f"Put a valid key in {KEY_VARIABLE}.",
    "quota": "The account's quota or credit is used up. The answers so far are kept.",
    "moved": "It points to another address, which is not followed. If you trust that one, give it with --teacher.",
    "address": "Check the URL, which often ends in /v1, and --teacher-model.",
}
Body = dict[str, Any]


class NoAnswerError(Exception):
    """One question got no usable answer. Others still may."""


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


def name_of(address: httpx.URL) -> str:
    return str(address.copy_with(query=None)).removesuffix(_ROUTE)


def setting(name: str, default: int, most: int) -> int:
    value = os.environ.get(name, str(default))
    if not (value.isdecimal() and len(value) < 9 and 1 <= int(value) <= most):
        raise AspectraError(f"{name} is {value!r}. Set it to a whole number from 1 to {most:,}.")
    return int(value)


class Server:
    """Any thread may call `respond`. Redirects are not followed, so the texts and the key go nowhere else."""

    def __init__(self, address: httpx.URL, concessions: tuple[str, ...] = ()) -> None:
        self.name, self.concessions = name_of(address), concessions
        self._address, self._key = address, os.environ.get(KEY_VARIABLE, "").strip()
        if not (self._key.isascii() and self._key.isprintable()):
            raise AspectraError(f"{KEY_VARIABLE} holds a character that no key has. Set it again.")
        self._seconds = setting("ASPECTRA_TEACHER_SECONDS", 180, 3600)
        self._has_replied, self._paused_until, self.stopped = False, 0.0, Event()
        try:
            self._client = httpx.Client(
                headers={"Authorization": f"Bearer {self._key}"} if self._key else {},
                timeout=httpx.Timeout(self._seconds, connect=min(self._seconds, 20)),
                trust_env=address.scheme == "https",  # a proxy could read anything else
            )
        except OSError as error:
            raise AspectraError(
                f"The certificates in SSL_CERT_FILE cannot be read ({error}). Mend or unset it."
            ) from None
        except (ImportError, ValueError, httpx.InvalidURL):  # their messages may hold the proxy's password
            raise AspectraError(
                "The proxy in HTTPS_PROXY or ALL_PROXY cannot be used. It must start with http://, or with socks5:// "
                "after `pip install socksio`."
            ) from None

    def close(self) -> None:
        self._client.close()

    def models(self) -> list[str] | None:
        """The names of those that it runs, or None if it does not say."""
        try:
            address = self._address.copy_with(path=self._address.path.removesuffix(_ROUTE) + "/models")
            return [str(model["id"]) for model in json.loads(self._exchange("GET", address)[1])["data"]]
        except (httpx.HTTPError, NoAnswerError, ValueError, LookupError, TypeError, RecursionError):
            return None

    def respond(self, body: Body) -> Response:
        """A concession is kept only once it has helped: a server may refuse one text and accept the form."""
        concessions = self.concessions
        while (response := self._post(_conceding(body, concessions))).kind == "form":
            if not (concession := _next_concession(response.text, concessions)):
                hint = "" if "model" in body else " If it needs a model's name, give --teacher-model."
                raise NoAnswerError(f"The server refused the request ({response.text}).{hint}")
            concessions = (*concessions, concession)
        if response.kind != "filtered":
            self.concessions = max(concessions, self.concessions, key=len)
        return response

    def _post(self, body: Body) -> Response:
        """What may pass is waited out, and what no other request would mend stops the run."""
        problem, time_outs = "", 0
        for attempt in range(_TRIES):
            pause = FIRST_PAUSE * (2**attempt - 1) * random.uniform(0.5, 1)
            if self.stopped.wait(max(pause, self._paused_until - time.monotonic())):
                raise NoAnswerError("The run was stopped.")
            try:
                status, content, wait = self._exchange("POST", self._address, body)
            except (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError) as error:
                problem = f"It cannot be reached: {str(error) or 'no answer'}."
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
                problem = f"The connection broke ({type(error).__name__})."
                continue
            self._has_replied, response = True, Response.of(status, content)
            if response.kind in ("answer", "cut off", "filtered", "form"):
                return response
            problem = f"It said {response.text}."
            if response.kind != "busy" or wait > _LONGEST_PAUSE:
                advice = _ADVICE.get(response.kind, "Try again later.")
                raise AspectraError(f"The teacher at {self.name} refused. {problem} {advice}")
            self._paused_until = max(self._paused_until, time.monotonic() + wait)
        raise NoAnswerError(problem)

    def _exchange(self, method: str, address: httpx.URL, body: Body | None = None) -> tuple[int, str, float]:
        """The status, the content without the key, which some servers repeat, and the seconds to wait."""
        deadline, content = time.monotonic() + self._seconds, bytearray()
        with self._client.stream(method, address, json=body) as response:
            for chunk in response.iter_bytes():
                content += chunk
                if len(content) > _LONGEST_REPLY:
                    raise NoAnswerError(f"Its reply is longer than {_LONGEST_REPLY:,} bytes.")
                if time.monotonic() > deadline:  # httpx times each read, not their sum
                    raise httpx.ReadTimeout("")
        text, wait = content.decode(errors="replace"), response.headers.get("retry-after", "")
        if len(self._key) > (15 if response.is_success else 3):  # a local server's `x` is also part of any reply
            text = text.replace(self._key, "[key]").replace(self._key.replace("/", "\\/"), "[key]")
        return response.status_code, text, float(wait) if re.fullmatch(r"\d+(\.\d+)?", wait, re.ASCII) else 0


def _conceding(body: Body, concessions: Sequence[str]) -> Body:
    renamed = {"max_completion_tokens": body["max_tokens"]} if "max_tokens" in concessions else {}
    return {name: value for name, value in (body | renamed).items() if name not in concessions}


def _next_concession(refusal: str, made: Sequence[str]) -> str | None:
    """Models that reason take no temperature and name the limit otherwise. Many servers know no schema."""
    named = ["temperature"] * ("temperature" in refusal)
    named += ["max_tokens", "max_completion_tokens"] * bool(re.search("max_(completion_)?tokens", refusal))
    return next((name for name in (*named, "response_format") if name not in made), None)
