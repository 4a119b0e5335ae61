"""What the HTTP API takes and gives. The classes describe it to OpenAPI."""

import json
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field
from starlette.exceptions import HTTPException

MOST_TEXTS = 10_000
_SHAPE = 'Send {"texts": ["...", "..."]}.'

Sentiment = Literal["negative", "neutral", "positive"]


class Texts(BaseModel):
    model_config = ConfigDict(extra="forbid")
    texts: list[str] = Field(max_length=MOST_TEXTS, examples=[["Lovely keyboard, dreadful battery"]])


class _Span(BaseModel):
    start: int = Field(description="In code points of the text, not in bytes or UTF-16 units.")
    end: int


class Mention(_Span):
    text: str = Field(description="The segment. It has a mention for each of its aspects.")
    aspect: str = Field(description="`general` if the segment has none.")
    score: float = Field(ge=0, le=1)
    sentiment: Sentiment
    sentiment_score: float = Field(ge=-1, le=1)
    seeds: str | None = Field(description="Those that matched, joined by `;`. Null when found by meaning.")
    opinion: str | None = Field(description="The words that carry the judgement, if any do.")
    opinion_start: int | None
    opinion_end: int | None
    reason: str | None = Field(description="The statement of the model's reason that it tells, if any.")
    intent: Literal["request", "leaving"] | None
    leaving: Literal["threatens", "left"] | None


class Term(_Span):
    term: str
    aspect: str
    sentiment: Sentiment
    opinion: str | None


class Result(BaseModel):
    mentions: list[Mention]
    terms: list[Term]
    unread: str | None = Field(description="The language of a text that the model cannot read, which has no mentions.")


class Results(BaseModel):
    results: list[Result] = Field(description="One for each text, in their order.")


class Description(BaseModel):
    aspects: list[str] = Field(description="Sorted, without `general`.")
    reasons: list[str] = Field(description="The statements that a mention's `reason` can be.")
    language: str
    split: str
    engine: str
    fingerprint: str = Field(description="Of the model, as in an output's run.json.")
    version: str = Field(description="Of aspectra.")


class Health(BaseModel):
    status: Literal["ok"]


class Refusal(BaseModel):
    detail: str = Field(description="The cause.")


def read_texts(body: bytes) -> list[str]:
    """Not left to `Texts`: pydantic refuses half an emoji, which a cut-off export holds and `apply` reads."""
    try:
        given = json.loads(body)
    except (ValueError, RecursionError) as error:
        raise HTTPException(400, f"The body is not JSON in UTF-8 ({error}). {_SHAPE}") from None
    texts = given.get("texts") if isinstance(given, dict) else None
    if not isinstance(texts, list):
        raise HTTPException(422, f"The body has no list named `texts`. {_SHAPE}")
    if unknown := [name for name in given if name != "texts"]:
        raise HTTPException(422, f"The field {unknown[0][:80]!r} is not known. {_SHAPE}")
    if len(texts) > MOST_TEXTS:
        raise HTTPException(413, f"There are {len(texts):,} texts, over the limit of {MOST_TEXTS:,}. Send fewer.")
    for place, text in enumerate(texts):
        if not isinstance(text, str):
            raise HTTPException(422, f'texts[{place}] is not a string. For a review with no text, send "".')
    return texts
