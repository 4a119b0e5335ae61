import json
from contextlib import closing
from http.client import HTTPConnection

import pytest
from fastapi import FastAPI, Request, Response

from aspectra import AspectraError
from aspectra.server.guards import guarded
from aspectra.server.running import listen, token_or_new

LIMIT, TOKEN = 1000, "a-long_secret.1"
BEARER = {"Authorization": f"Bearer {TOKEN}"}


def small_app():
    app = FastAPI()

    @app.post("/{path:path}")
    async def count(request: Request):
        return len(await request.body())

    @app.get("/own-policy")
    def own_policy():
        return Response(headers={"Content-Security-Policy": "sandbox"})

    @app.get("/{path:path}")
    def page(request: Request):
        return dict(request.query_params)

    return guarded(app, token=TOKEN, body_limit=LIMIT, larger_bodies={"/upload": 5 * LIMIT})


@pytest.fixture(scope="module")
def local(serving):
    with serving(small_app()) as client:
        client.headers.update(BEARER)
        yield client


@pytest.fixture
def locked(serving):
    with serving(small_app()) as client:
        yield client


def connect(client):
    return closing(HTTPConnection(client.base_url.host, client.base_url.port, timeout=30))


@pytest.mark.parametrize("method", ["GET", "POST", "OPTIONS"])
@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "http://other.test"},
        {"Origin": "null"},
        {"Origin": "http://127.0.0.1:9"},
        {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "script"},
        {"Sec-Fetch-Site": "same-site", "Sec-Fetch-Dest": "iframe"},
    ],
)
def test_a_page_of_another_origin_is_refused(local, method, headers):
    answer = local.request(method, "/", headers=headers)
    assert answer.status_code == 403
    assert "access-control-allow-origin" not in answer.headers


def test_own_pages_and_links_from_elsewhere_work_but_forms_from_elsewhere_do_not(local):
    own = {"Origin": str(local.base_url).rstrip("/"), "Sec-Fetch-Site": "same-origin"}
    elsewhere = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}
    assert local.post("/", headers=own).status_code == 200
    assert local.get("/", headers=elsewhere).status_code == 200
    assert local.post("/", headers=elsewhere).status_code == 403


def test_answers_and_refusals_carry_the_security_headers_unless_a_route_has_its_own(local):
    for answer in (local.get("/"), local.get("/", headers={"Host": "other.test"})):
        assert "default-src 'self'" in answer.headers["content-security-policy"]
        assert answer.headers["x-content-type-options"] == "nosniff"
    assert local.get("/own-policy").headers.get_list("content-security-policy") == ["sandbox"]


@pytest.mark.parametrize(("path", "limit"), [("/", LIMIT), ("/upload/file", 5 * LIMIT)])
@pytest.mark.parametrize("form", [bytes, lambda body: iter([body[:600], body[600:]])], ids=["length", "chunked"])
def test_a_body_is_taken_up_to_the_limit_and_no_further(local, path, limit, form):
    assert local.post(path, content=form(b"x" * limit)).json() == limit
    answer = local.post(path, content=form(b"x" * (limit + 1)))
    assert answer.status_code == 413
    assert f"{limit:,} bytes" in answer.json()["detail"]


@pytest.mark.parametrize(
    ("header", "sent"),
    [(("Content-Length", 10**12), b""), (("Transfer-Encoding", "chunked"), b"800\r\n" + b"x" * 0x800 + b"\r\n")],
    ids=["length", "chunked"],
)
def test_a_large_body_is_refused_before_its_end_is_sent(local, header, sent):
    with connect(local) as connection:
        connection.putrequest("POST", "/")
        connection.putheader(*header)
        connection.putheader("Authorization", BEARER["Authorization"])
        connection.endheaders(sent)
        answer = connection.getresponse()
        assert answer.status == 413
        assert "limit" in json.load(answer)["detail"]


def test_a_client_that_writes_everything_before_it_reads_still_sees_the_refusal(local):
    with connect(local) as connection:
        connection.request("POST", "/", b"x" * 20_000_000, BEARER | {"Connection": "close"})  # as urllib does
        assert connection.getresponse().status == 413


def test_a_token_is_needed_and_opens_any_host_name(locked):
    for wrong in ({}, {"Authorization": "Bearer"}, {"Authorization": "Bearer é".encode()}):
        assert locked.get("/", headers=wrong).status_code == 401
    assert locked.get("/", params={"token": TOKEN[:-1]}).status_code == 401
    right = {"Authorization": f"Bearer {TOKEN}", "Host": "reviews.test"}
    assert locked.post("/", headers=right).status_code == 200
    assert locked.post("/", headers=right | {"Origin": "http://other.test"}).status_code == 403


def test_a_browser_trades_the_token_in_the_address_for_a_cookie(locked):
    answer = locked.get("/page", params={"token": TOKEN, "aspect": "wi fi"}, follow_redirects=True)
    assert (answer.url.path, answer.json()) == ("/page", {"aspect": "wi fi"})
    assert "HttpOnly" in answer.history[0].headers["set-cookie"]
    assert locked.post("/").status_code == 200
    assert locked.post("/", headers={"Origin": "http://127.0.0.1:9"}).status_code == 403


def test_the_step_from_token_to_cookie_stays_on_this_server(locked):
    with connect(locked) as connection:
        connection.request("GET", f"//other.test/?token={TOKEN}")
        assert connection.getresponse().headers["location"] == "/other.test/"


def test_a_bad_token_or_port_is_refused_with_its_flag():
    with pytest.raises(AspectraError, match="--token may hold only"):
        token_or_new("two words")
    with pytest.raises(AspectraError, match="--port cannot be 70000"):
        listen("127.0.0.1", 70_000)


def test_a_missing_or_empty_token_gives_a_new_one_each_time():
    assert len({token_or_new(None), token_or_new(None), token_or_new(""), ""}) == 4


def test_a_port_in_use_is_named(local):
    with pytest.raises(AspectraError, match=f"Port {local.base_url.port} is in use.*--port"):
        listen("127.0.0.1", local.base_url.port)
