"""What real servers do, as their documentation and reports of faults describe it."""

import json
import pickle
import sqlite3
from contextlib import closing

import pytest

from aspectra.base import notes
from aspectra.errors import AspectraError
from aspectra.teachers.checking import tells
from aspectra.teachers.questions import LanguageModel

pytestmark = pytest.mark.usefixtures("own_answers")
TEXTS, YES = [f"It was cold on day {number}." for number in range(8)], '{"tells": true}'


def ask(server, texts=TEXTS, model=None, statement="It is cold"):
    return tells(LanguageModel(server.url, model), statement, texts)


def error(status, message, **more):
    return status, {"error": {"message": message, **more}}, {}


@pytest.mark.parametrize(("words", "read"), [(5_000, 4_096), (3_000, 4_096), (3_000, 2_050), (5_000, 3_000)])
def test_an_answer_to_a_prompt_that_lost_its_start_is_not_kept(stand_in, words, read):
    server = stand_in(lambda request: server.reply(YES, usage={"prompt_tokens": read}))
    with notes.collect_warnings() as warnings:
        assert ask(server, TEXTS[:1], statement="cold " * words) == [None]
    assert "OLLAMA_CONTEXT_LENGTH" in warnings[0]
    read = 6_000
    assert ask(server, TEXTS[:1], statement="cold " * words) == [True]


def test_a_prompt_that_is_by_chance_as_long_as_a_context_is_answered(stand_in):
    def behave(request):
        return server.reply(YES, usage={"prompt_tokens": 2_048 + 20 * ("Your last" in json.dumps(request["body"]))})

    server = stand_in(behave)
    assert ask(server, TEXTS[:1]) == [True]


@pytest.mark.parametrize(
    "refusal",
    [
        error(400, "The prompt triggered the content management policy.", code="content_filter"),
        error(403, "This model requires moderation. Your input was flagged.", code=403),
        (200, {"choices": [{"message": {}, "finish_reason": "content_filter"}]}, {}),
    ],
)
def test_a_filtered_text_is_left_out_and_not_sent_again(stand_in, refusal):
    server = stand_in(lambda request: YES if request["material"]["text"] == TEXTS[7] else refusal)
    for _ in range(2):
        with notes.collect_warnings() as warnings:
            assert ask(server) == [None] * 7 + [True]
        assert warnings == ["The teacher's content filter refused 7 of 8 requests."]
    assert len(server.requests) == 8


def test_an_answer_is_found_among_the_reasoning(stand_in):
    assert ask(server := stand_in(lambda request: server.reply("", reasoning_content=YES))) == [True] * 8


def test_an_error_inside_a_success_is_an_error(stand_in):
    busy = stand_in(lambda request: YES if request["number"] else error(200, "Upstream is down", code=502))
    assert ask(busy) == [True] * 8
    with pytest.raises(AspectraError, match="Unexpected endpoint"):
        ask(stand_in(lambda request: (200, {"error": "Unexpected endpoint or method."}, {})))


@pytest.mark.parametrize("says", ["length", "400", "loop"])
def test_the_room_that_a_reasoning_model_needs_is_found_out_once(stand_in, says):
    def behave(request):
        body = request["body"]
        if body["temperature"] > 0 if says == "loop" else body["max_tokens"] > 5_000:
            return YES
        if says == "400":
            return error(400, "Could not finish the message because max_tokens or model output limit was reached.")
        return server.reply("", "length", reasoning_content=YES)

    server = stand_in(behave)
    assert ask(server) == [True] * 8
    assert len(server.requests) <= 8 + 2
    assert all("response_format" in request["body"] for request in server.requests)


def test_a_limit_that_is_too_large_is_left_out(stand_in):
    def behave(request):
        return error(400, "max_tokens is too large: 1000.") if "_tokens" in " ".join(request["body"]) else YES

    assert ask(stand_in(behave)) == [True] * 8


@pytest.mark.parametrize(
    ("refusal", "message"),
    [
        ((400, [{"error": {"code": 400, "message": "API key not valid."}}], {}), "ASPECTRA_TEACHER_KEY"),
        (error(429, "You exceeded your current quota.", code="insufficient_quota"), "used up"),
        (error(200, "Insufficient credits", code=402), "used up"),
        (error(403, "Forbidden"), "ASPECTRA_TEACHER_KEY"),
    ],
)
def test_a_bad_key_or_a_spent_quota_stops_at_once(stand_in, refusal, message):
    server = stand_in(lambda request: refusal)
    with pytest.raises(AspectraError, match=message):
        ask(server)
    assert len(server.requests) == 1


def test_another_model_on_the_same_port_gets_none_of_the_answers(stand_in):
    server = stand_in(lambda request: json.dumps({"tells": server.models == ["first.gguf"]}))
    for name in ("first.gguf", "second.gguf", "first.gguf"):
        server.models = [name]
        assert ask(server, TEXTS[:1], "any") == [name == "first.gguf"]
    assert len(server.requests) == 2


@pytest.mark.parametrize(
    ("name", "value"), [("ALL_PROXY", "socks://me:secret@127.0.0.1:{port}"), ("SSL_CERT_FILE", "missing.pem")]
)
def test_a_proxy_or_certificate_that_cannot_be_used_is_named(stand_in, monkeypatch, name, value):
    port = stand_in().server_port
    for own in ("NO_PROXY", "no_proxy", "all_proxy"):
        monkeypatch.delenv(own, raising=False)
    monkeypatch.setenv(name, value.format(port=port))
    with pytest.raises(AspectraError, match=name) as raised:
        tells(LanguageModel(f"https://127.0.0.1:{port}"), "It is cold", TEXTS)
    assert "secret" not in str(raised.value)


def test_a_pickle_among_the_kept_answers_is_not_opened(stand_in, tmp_path):
    class Trap:
        def __reduce__(self):
            return open, (str(tmp_path / "opened"), "w")

    ask(server := stand_in(lambda request: YES))
    with closing(sqlite3.connect(tmp_path / "cache/answers-2/answers.sqlite")) as database, database:
        database.execute("UPDATE answers SET answer = ?", [pickle.dumps(Trap())])
    with pytest.raises(AspectraError, match="damaged"):
        ask(server)
    assert not (tmp_path / "opened").exists()
