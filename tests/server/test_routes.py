import json
import os
import re
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from http.client import HTTPResponse

import httpx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import aspectra
from aspectra.model.pipeline import Pipeline
from aspectra.server import batching, routes
from aspectra.server.messages import Results

ODD_TEXTS = ["", "  ", "N/A", '🙂 "Rude" staff\\\n</script>\u2028dirty\x00room', "Half an emoji \ud83d, cold coffee"]


@pytest.fixture(scope="module")
def served(serving):
    @contextmanager
    def served(model_folder):
        with serving(routes.app_for(model_folder, "s3")) as client:
            client.headers["Authorization"] = "Bearer s3"
            yield client

    return served


@pytest.fixture(scope="module")
def client(served, fast_model_folder):
    with served(fast_model_folder) as client:
        yield client


def ask(client, texts):
    answer = client.post("/v1/analyze", content=json.dumps({"texts": texts}))
    assert answer.status_code == 200, answer.text
    return answer.json()["results"]


def expected(model, texts):
    """The rows of a local run, by text, with scores that may differ by 0.001."""
    local = model.analyze(texts)
    results = [{"mentions": [], "terms": [], "unread": language} for language in local.reviews["unread"]]
    for name in ("mentions", "terms"):
        for found in getattr(local, name).drop("id", "column").iter_rows(named=True):
            results[found.pop("row")][name].append(pytest.approx(found, abs=0.001))
    return results


def begin_request(client, body):
    """A connection whose request has been let in, and whose body is yet to be sent."""
    connection = socket.create_connection((client.base_url.host, client.base_url.port), timeout=60)
    head = (
        f"POST /v1/analyze HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer s3\r\n"
        f"Expect: 100-continue\r\nContent-Length: {len(body)}\r\n\r\n"
    )
    connection.sendall(head.encode())
    assert connection.recv(100).startswith(b"HTTP/1.1 100")
    return connection


def answer_on(connection):
    with HTTPResponse(connection) as answer:
        answer.begin()
        return answer.status, json.load(answer)


@pytest.mark.parametrize("name", ["demo_model", "fast_model"])
def test_answers_equal_a_local_run(served, request, name, demo_texts):
    texts = ODD_TEXTS + demo_texts[:30]  # over one turn of the encoder
    with served(request.getfixturevalue(f"{name}_folder")) as client:
        results = ask(client, texts)
    assert results == expected(request.getfixturevalue(name), texts)
    assert len({mention["aspect"] for result in results for mention in result["mentions"]}) > 5
    assert len({mention["reason"] for result in results for mention in result["mentions"]}) > 3
    assert Results(results=results).model_dump() == {"results": results}


@settings(max_examples=15)
@given(st.lists(st.text() | st.sampled_from(["The bed was hard.", "Lovely staff, dreadful wifi"]), max_size=5))
def test_any_texts_get_a_result_each_that_points_into_them(client, texts):
    for text, result in zip(texts, ask(client, texts), strict=True):
        assert all(text[found["start"] : found["end"]] == found["text"] for found in result["mentions"])
        assert all(text[found["start"] : found["end"]] == found["term"] for found in result["terms"])


def test_clients_at_once_each_get_their_own_answer(client, fast_model, demo_texts):
    wanted, spans = expected(fast_model, demo_texts), [slice(first, first + 1 + first % 3) for first in range(64)]
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(lambda span: ask(client, demo_texts[span]), spans)) == [wanted[span] for span in spans]


def test_a_small_request_does_not_wait_for_the_whole_of_a_large_one(served, fast_model_folder, monkeypatch):
    monkeypatch.setitem(batching._TURN_CHARACTERS, "fast", 1)
    body = json.dumps({"texts": ["The room was quiet."] * 10_000}).encode()
    with served(fast_model_folder) as client, begin_request(client, body) as large:
        large.sendall(body)
        for _ in range(3):
            assert ask(client, ["Rude staff"])[0]["mentions"][0]["aspect"] == "staff"
        large.setblocking(False)
        with pytest.raises(BlockingIOError):
            large.recv(1)


def test_overload_is_refused_and_the_requests_under_way_are_answered(client, fast_model):
    body = b'{"texts": ["Rude staff"]}'
    with ExitStack() as stack:
        waiting = [stack.enter_context(begin_request(client, body)) for _ in range(routes.MOST_REQUESTS)]
        refused = client.post("/v1/analyze", content=body)
        assert (refused.status_code, refused.headers["retry-after"]) == (429, "1")
        assert client.get("/health").json() == {"status": "ok"}
        for connection in waiting:
            connection.sendall(body)
        wanted = (200, {"results": expected(fast_model, ["Rude staff"])})
        assert all(answer_on(connection) == wanted for connection in waiting)
    assert client.post("/v1/analyze", content=body).status_code == 200


def test_a_stalled_client_loses_its_place(client, monkeypatch):
    monkeypatch.setattr(routes, "BODY_SECONDS", 0.05)
    with begin_request(client, b"never sent") as connection:
        assert answer_on(connection)[0] == 408


def test_a_fault_in_one_batch_does_not_stop_the_server(client, monkeypatch):
    with monkeypatch.context() as broken:
        broken.setattr(Pipeline, "predict_reviews", lambda *_: 1 / 0)
        assert client.post(
            "/v1/analyze", json={"texts": ["Rude staff"]}, headers={"Connection": "close"}
        ).is_server_error
    assert len(ask(client, ["Rude staff"])) == 1


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        (b"", 400, "not JSON"),
        (b'{"texts": ["cut off', 400, "line 1 column 12"),
        ('{"texts": ["café"]}'.encode("cp1252"), 400, "UTF-8"),
        (b"[" * 500_000, 400, "not JSON"),
        (b'["Rude staff"]', 422, "no list named `texts`"),
        (b'{"texts": "Rude staff"}', 422, "no list named `texts`"),
        (b'{"texts": ["Rude staff", null]}', 422, "texts[1]"),
        (b'{"texts": [NaN]}', 422, "texts[0]"),
        (b'{"texts": [], "language": "de"}', 422, "'language'"),
        (b'{"texts": [], "\\ud83d": 1}', 422, "not known"),
        (json.dumps({"texts": [""] * 10_001}), 413, "10,000"),
        (json.dumps({"texts": ["x" * 2_000_000]}), 413, "2,000,000 bytes"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_body_is_refused_with_the_cause(client, body, status, cause):
    answer = client.post("/v1/analyze", content=body)
    assert answer.status_code == status
    assert cause in answer.json()["detail"]


def test_the_model_is_described_as_its_outputs_record_it(client, fast_model, fast_model_folder, tmp_path):
    aspectra.load(fast_model_folder).analyze(["Rude staff"]).save(tmp_path / "out")
    recorded = json.loads((tmp_path / "out" / "run.json").read_bytes())["model"]
    assert client.get("/v1/model").json() == {
        "aspects": list(fast_model.aspects),
        "reasons": list(fast_model.reasons),
        "language": "en",
        "split": "clause",
        "engine": "fast",
        "fingerprint": recorded["fingerprint"],
        "version": aspectra.__version__,
    }


def test_openapi_has_an_example_that_works_and_no_page_loads_scripts(client):
    paths = client.get("/openapi.json").json()["paths"]
    assert set(paths) == {"/v1/analyze", "/v1/model", "/health"}
    schema = paths["/v1/analyze"]["post"]["requestBody"]["content"]["application/json"]["schema"]
    assert ask(client, schema["properties"]["texts"]["examples"][0])[0]["mentions"]
    assert [client.get(page).status_code for page in ("/docs", "/redoc")] == [404, 404]


@pytest.mark.parametrize("own", ["", "s3"])
def test_the_command_serves_on_loopback_with_a_token_until_ctrl_c(fast_model, fast_model_folder, own):
    command = [sys.executable, "-m", "aspectra", "serve", fast_model_folder, "--port", "0"]
    with subprocess.Popen(
        command, stderr=subprocess.PIPE, text=True, env=os.environ | {"ASPECTRA_TOKEN": own}
    ) as server:
        try:
            url, printed = re.search(r"(http://127\.0\.0\.1:\d+).*Bearer (.+)`", server.stderr.readline()).groups()
            assert (printed == "TOKEN") == bool(own)
            with httpx.Client(base_url=url, trust_env=False, timeout=60) as client:
                assert client.get("/health").status_code == 401
                client.headers["Authorization"] = f"Bearer {own or printed}"
                assert ask(client, ["Rude staff"]) == expected(fast_model, ["Rude staff"])
            server.send_signal(signal.SIGINT)
            assert (server.wait(60), server.stderr.read()) == (0, "")
        finally:
            server.kill()


def test_without_the_extra_the_command_names_it():
    script = "import sys; sys.modules['fastapi'] = None; from aspectra.cli import main; main()"
    done = subprocess.run([sys.executable, "-c", script, "serve", "model"], capture_output=True, text=True)
    assert done.returncode == 2
    assert ".[serve]" in done.stderr
