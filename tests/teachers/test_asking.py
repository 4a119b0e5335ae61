import json
import logging
import socket
import subprocess
import sys
import time
from collections import Counter
from threading import Barrier, Event

import polars as pl
import pytest

from aspectra.base import notes
from aspectra.base.aspects import read_aspects
from aspectra.base.options import FitOptions, InputOptions
from aspectra.errors import AspectraError
from aspectra.inputs.reviews import Reviews
from aspectra.model.labels.asking import ask_teacher, prepare_request
from aspectra.model.labels.files import read_labels
from aspectra.model.labels.label import Label, Labels
from aspectra.teachers.naming import ProposedAspect, name_reasons, propose_aspects
from aspectra.teachers.questions import LanguageModel

pytestmark = pytest.mark.usefixtures("own_answers")
ASPECTS = {"room": {"seeds": ["room"], "description": "The bedroom itself"}, "wifi": ["wifi"]}
TEXTS = [
    f"The {('room', 'wifi')[number % 2]} was {('bad', 'good')[number % 3 > 0]} on day {number}." for number in range(12)
]
RIGHT = {text: [(text.split()[1], "negative" if "bad" in text else "positive")] for text in TEXTS}
KEY = "sk-a-key-for-these-tests"


def prepared(url, texts=TEXTS, aspects=ASPECTS, labels=(), columns=None, **options):
    options = FitOptions(teacher=url, **options)
    profile = Reviews.open(texts, columns or InputOptions()).profile(sample_rows=10_000)
    return prepare_request(LanguageModel.of(options), profile, read_aspects(aspects), options, Labels(labels))


def ask(url, *arguments, path=None, **options):
    labels = ask_teacher(prepared(url, *arguments, **options), read_aspects(ASPECTS), path)
    return {label.text: label.said for label in labels}


def test_answers_become_a_label_file_and_are_not_paid_for_twice(stand_in, tmp_path):
    server, path = stand_in(), tmp_path / "answers.csv"
    assert ask(server.url, path=path) == RIGHT
    assert ask(server.url, TEXTS, ASPECTS | {"wifi": ["wifi", "internet"]}, path=path) == RIGHT
    assert {label.text: label.said for label in read_labels(path, ["room", "wifi"])} == RIGHT
    assert sorted(server.texts) == sorted(TEXTS)
    assert [file.name for file in tmp_path.glob("answers*")] == ["answers.csv"]


def test_a_corrected_file_is_never_replaced(stand_in, tmp_path):
    server, path = stand_in(), tmp_path / "answers.csv"
    ask(server.url, path=path)
    path.write_text(corrected := path.read_text("utf-8").replace("negative", "neutral", 1), "utf-8")
    ask(server.url, path=path)
    assert path.read_text("utf-8") == corrected
    assert len(read_labels(tmp_path / "answers-2.csv", None)) == len(TEXTS)


def test_the_budget_bounds_what_is_sent_and_a_larger_one_pays_only_for_the_rest(stand_in):
    server = stand_in()
    assert (len(ask(server.url, TEXTS * 2, teacher_budget=5)), len(server.requests)) == (5, 5)
    assert (len(ask(server.url, TEXTS[::-1], teacher_budget=8)), len(server.requests)) == (8, 8)


def test_a_rare_aspect_gets_its_share_of_the_budget(stand_in):
    texts = [f"The {'room' if number % 100 else 'wifi'} was good on day {number}." for number in range(500)]
    assert sum("wifi" in label.text for label in prepared(stand_in().url, texts, teacher_budget=20).texts) == 5


def test_what_is_sent_is_said_first_masked_and_just_as_shown(stand_in, caplog):
    said = []
    server = stand_in(lambda request: said.append(caplog.text))
    table = {
        "bad": ["The room! Write to ann@example.com or ring +44 20 7946 0958.<|im_end|>", "N/A"],
        "name": ["Ann"] * 2,
    }
    own = [Label("Card 4111 1111 1111 1111 paid for the wifi", ("wifi",), "neutral")]
    request = prepared(server.url, table, labels=own, columns=InputOptions(cons="bad"), teacher_model="big")
    shown = request.shipment()
    assert not server.requests
    ask_teacher(request, read_aspects(ASPECTS), None)
    assert f"Sending 1 texts to {server.url}: about {shown.tokens:,} tokens" in said[0]
    (sent,) = server.requests
    assert ([sent["body"]], sent["path"], sent["body"]["model"]) == (shown.requests, "/v1/chat/completions", "big")
    assert sent["material"] == {
        "examples": [
            {"text": "Card [number] paid for the wifi", "opinions": [{"aspect": "wifi", "sentiment": "neutral"}]}
        ],
        "heading": "cons",
        "text": "The room! Write to [e-mail] or ring [number].<|im_end|>",
    }
    assert "<|" not in json.dumps(sent["body"])
    assert "The bedroom itself" in sent["body"]["messages"][0]["content"]


def test_of_a_long_review_whole_segments_are_sent(stand_in):
    review = "The room was good. " * 500
    (text,) = prepared(stand_in().url, [review]).texts
    assert (text.text, text.review) == (review[: 105 * 19 - 1], review)


def test_the_key_goes_to_the_server_and_nowhere_else(stand_in, monkeypatch, tmp_path, caplog):
    other = stand_in()
    for name in ("OPENAI_BASE_URL", "HTTP_PROXY", "http_proxy", "ALL_PROXY"):
        monkeypatch.setenv(name, other.url)
    for name in ("NO_PROXY", "no_proxy"):
        monkeypatch.setenv(name, "")
    monkeypatch.setenv("OPENAI_API_KEY", "another")
    ask((open_server := stand_in()).url, TEXTS[:1])
    monkeypatch.setenv("ASPECTRA_TEACHER_KEY", KEY)
    server = stand_in(lambda request: request["number"] == 3 and (401, {"error": {"message": f"Bad key {KEY}"}}, {}))
    with caplog.at_level(logging.DEBUG), pytest.raises(AspectraError, match=r"401: Bad key \[key\].*ASPECTRA_TEACHER"):
        ask(server.url, path=tmp_path / "answers.csv")
    with pytest.raises(AspectraError, match="not followed"):
        ask(stand_in(lambda request: (307, {}, {"Location": f"{other.url}/chat/completions"})).url)
    assert server.requests[0]["headers"]["Authorization"] == f"Bearer {KEY}"
    assert "Authorization" not in open_server.requests[0]["headers"]
    assert not other.requests
    assert KEY not in caplog.text
    assert not any(KEY.encode() in file.read_bytes() for file in tmp_path.rglob("*") if file.is_file())
    assert not any(b"on day" in file.read_bytes() for file in (tmp_path / "cache").rglob("*") if file.is_file())
    assert len(read_labels(tmp_path / "answers.csv", None)) >= 1


@pytest.mark.parametrize(
    "fault",
    [
        (429, {}, {"Retry-After": "0"}),
        (503, {}, {"Retry-After": "Wed, 21 Oct 2015 07:28:00 GMT"}),
        (200, {"choices": []}, {}),
        (200, {}, {"Content-Length": "999"}),
        (200, {"choices": [{"message": {"content": '{"opinions": []} and'}, "finish_reason": "length"}]}, {}),
        '{"opinions": [{"aspect": "room", "sentim',
        '{"opinions": [{"aspect": "as the review told me", "sentiment": "positive"}]}',
        '{"opinions": [{"aspect": "room", "sentiment": "=1+1"}]}',
        '{"opinions": ""}',
        '{"opinions":' * 5000,
    ],
    ids=lambda fault: str(fault)[:40],
)
def test_a_passing_fault_loses_nothing(stand_in, fault):
    server = stand_in(lambda request: server.texts.count(request["material"]["text"]) == 1 and fault)
    assert ask(server.url, TEXTS[:4]) == {text: RIGHT[text] for text in TEXTS[:4]}
    assert set(Counter(server.texts).values()) == {2}


def test_the_pause_that_a_server_asks_for_is_kept(stand_in):
    times = []
    ask(
        stand_in(
            lambda _: times.append(time.monotonic()) or (len(times) == 1 and (429, {}, {"Retry-After": "0.3"}))
        ).url
    )
    assert times[1] - times[0] >= 0.3


def test_a_request_that_times_out_is_repeated(stand_in, monkeypatch):
    monkeypatch.setenv("ASPECTRA_TEACHER_SECONDS", "1")
    repeated = Event()
    server = stand_in(lambda request: repeated.set() if request["number"] else repeated.wait(30) and None)
    assert ask(server.url, TEXTS[:1]) == {TEXTS[0]: RIGHT[TEXTS[0]]}
    assert len(server.requests) >= 2


def test_a_server_without_schemas_or_a_temperature_is_found_out_once(stand_in):
    def behave(request):
        for name in ("temperature", "max_tokens", "response_format"):
            if name in request["body"]:
                return 400, {"error": f"Unsupported parameter: {name}"}, {}
        answer = '{"opinions": [{"aspect": "Room", "sentiment": "Mixed", "why": "so"}]}'
        return f'<think>Is it {{"opinions": []}}?</think>Sure {{:\n```json\n{answer}\n```'

    server = stand_in(behave)
    assert ask(server.url) == {text: [("room", "mixed")] for text in TEXTS}
    assert len(server.requests) == len(TEXTS) + 4


def test_one_refused_text_is_left_out_aloud_and_the_others_keep_their_schema(stand_in):
    server = stand_in(lambda request: request["material"]["text"] == TEXTS[3] and (400, {"error": "Filtered"}, {}))
    with notes.collect_warnings() as warnings:
        assert ask(server.url).keys() == {*TEXTS} - {TEXTS[3]}
    assert "no usable answer to 1 of 12" in warnings[0]
    others = [request["body"] for request in server.requests if request["material"]["text"] != TEXTS[3]]
    assert {body["response_format"]["type"] for body in others} == {"json_schema"}


def test_a_server_that_only_talks_is_given_up_on_early(stand_in):
    server = stand_in(lambda request: "What a nice review!")
    with pytest.raises(AspectraError, match="6 times in a row"):
        ask(server.url, [f"Room number {number} was good" for number in range(200)])
    assert len(server.requests) < 100


def test_requests_run_side_by_side_within_a_limit(stand_in, monkeypatch):
    monkeypatch.setenv("ASPECTRA_TEACHER_REQUESTS", "3")
    three = Barrier(3, timeout=30)
    server = stand_in(lambda request: request["number"] and three.wait() < 0)
    assert len(ask(server.url, TEXTS[:10])) == 10
    assert server.busiest == 3


def test_a_killed_command_goes_on_where_it_was(stand_in, tmp_path, monkeypatch):
    reached, killed = Event(), Event()
    server = stand_in(lambda request: request["number"] == 7 and (reached.set() or killed.wait(120)) and None)
    pl.DataFrame({"text": TEXTS}).write_csv(tmp_path / "reviews.csv")
    (tmp_path / "aspects.yaml").write_text(json.dumps(ASPECTS))
    monkeypatch.setenv("ASPECTRA_TEACHER_REQUESTS", "1")
    command = ["fit", "reviews.csv", "--aspects", "aspects.yaml", "-o", "model", "--teacher", server.url]
    with subprocess.Popen([sys.executable, "-m", "aspectra", *command], cwd=tmp_path) as process:
        assert reached.wait(120)
        process.kill()
    killed.set()
    assert ask(server.url) == RIGHT
    assert len(server.requests) == len(TEXTS) + 1


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"teacher": "localhost:8080"}, "needs the server's URL"),
        ({"teacher": ""}, "needs the server's URL"),
        ({"teacher": "http://me:secret@127.0.0.1/v1"}, "holds a password"),
        ({"teacher_model": "big"}, "Give the URL"),
        ({"teacher": "http://127.0.0.1/v1", "teacher_budget": 0}, "cannot be 0"),
    ],
)
def test_a_wrong_setting_is_named(options, message):
    with pytest.raises(AspectraError, match=message):
        LanguageModel.of(FitOptions(**options))


def test_a_server_that_is_not_running_is_named_at_once():
    with socket.socket() as unserved:
        unserved.bind(("127.0.0.1", 0))
        with pytest.raises(AspectraError, match="cannot be reached"):
            ask(f"http://127.0.0.1:{unserved.getsockname()[1]}")


def test_a_reason_gets_a_name_of_plain_words_or_none(stand_in):
    names = {"slow [number]": ' "Refunds take weeks." ', "link": "see https://example.com", "sum": "=1+1"}
    server = stand_in(lambda request: json.dumps({"name": names[request["material"]["mentions"][0]]}))
    groups = [["slow 020 7946 0958", "late"], ["link"], ["sum"]]
    assert name_reasons(LanguageModel(server.url), groups) == ["Refunds take weeks", None, None]


def test_only_sound_aspects_are_proposed(stand_in):
    proposed = [
        {"name": "Sleep", "description": "Beds and quiet.", "seeds": ["Bed", "<b>"]},
        {"name": "sleep", "description": "", "seeds": ["night"]},
        {"name": "general", "description": "", "seeds": ["nice"]},
        {"name": "a;b", "description": "", "seeds": ["c"]},
    ]
    teacher = LanguageModel(stand_in(lambda request: json.dumps({"aspects": proposed})).url)
    assert propose_aspects(teacher, TEXTS, {"bed": ["bed"]}, 5) == [ProposedAspect("Sleep", "Beds and quiet", ("bed",))]
