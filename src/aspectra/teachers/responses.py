"""What a server's response means. Servers agree on little, so an error is known by its words as well as its status."""

import json
import math
import re
from dataclasses import dataclass
from typing import Any, Literal, Self

Kind = Literal["answer", "cut off", "filtered", "form", "busy", "key", "quota", "moved", "address", "refused"]
_SHOWN_CHARACTERS = 300  # of a server's own message
_BY_WORDS: tuple[tuple[Kind, tuple[int, ...], str], ...] = (
    ("filtered", (400, 403), "content_filter|content management policy|moderation|flagged"),  # Azure, OpenRouter
    ("quota", (400, 429), "insufficient_quota|credit balance|PerDay"),  # OpenAI, Anthropic, Gemini
    ("key", (400,), "api.key"),  # Gemini
    ("cut off", (400,), "output limit was reached"),  # OpenAI's models that reason
    ("form", (500,), "response_format|schema|grammar"),  # llama.cpp
)
_BY_STATUS: dict[Kind, tuple[int, ...] | range] = {
    "form": (400, 413, 415, 422, 501),  # the request as it stands; another form of it may do
    "key": (401, 403),
    "quota": (402,),
    "address": (404, 405),
    "moved": range(300, 400),
    "busy": (408, 409, 429, *range(500, 600)),
}
_BY_FINISH: dict[str, Kind] = {"length": "cut off", "content_filter": "filtered", "error": "busy"}
_SMALLEST_CONTEXT = 1_000  # tokens. A server that counts fewer does not count in earnest
_WORD = re.compile(r"[^\W\d]+|\d+")  # no tokenizer joins two of these


@dataclass(frozen=True)
class Response:
    kind: Kind
    text: str  # the model's reply, or the server's status and message
    prompt_tokens: int = 0

    @classmethod
    def of(cls, status: int, content: str) -> Self:
        try:
            body = json.loads(content)
            body = body[0] if isinstance(body, list) else body
            choice = (body.get("choices") or [{}])[0]
            if error := body.get("error") or choice.get("error"):
                error = error if isinstance(error, dict) else {"message": error}
                if status == 200:  # LM Studio and OpenRouter
                    status = code if isinstance(code := error.get("code"), int) else 400
                return cls._error(status, content, str(error.get("message", error)))
            if status == 200:
                return cls._answer(choice, body.get("usage") or {})
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            pass
        return cls("answer", "") if status == 200 else cls._error(status, content, content)

    @classmethod
    def _answer(cls, choice: Any, usage: Any) -> Self:
        message = choice.get("message") or {}
        text = message.get("content") or message.get("reasoning_content") or message.get("reasoning") or ""
        text = text if isinstance(text, str) else "".join(part.get("text", "") for part in text)
        kind = "filtered" if message.get("refusal") else _BY_FINISH.get(choice.get("finish_reason"), "answer")
        return cls(kind, text if kind == "answer" else kind, int(usage.get("prompt_tokens") or 0))

    @classmethod
    def _error(cls, status: int, content: str, message: str) -> Self:
        kinds = [kind for kind, among, words in _BY_WORDS if status in among and re.search(words, content, re.I)]
        kinds += [kind for kind, among in _BY_STATUS.items() if status in among]
        said = f"{status}: {' '.join(message.split())[:_SHOWN_CHARACTERS]}".removesuffix(": ")
        return cls(kinds[0] if kinds else "refused", said)

    def has_missed_some(self, prompt: str) -> bool:
        """Ollama drops the start of a prompt that is too long, and then counts its context's size or half of that."""
        if self.prompt_tokens < _SMALLEST_CONTEXT:
            return False
        is_round = abs(self.prompt_tokens - 2 ** round(math.log2(self.prompt_tokens))) <= 2
        return is_round or self.prompt_tokens < len(_WORD.findall(prompt))
