"""First downloads by the real hub client, from a stand-in hub on this machine. A model's name picks its fault."""

import hashlib
import json
import os
import re
import shutil
import subprocess
import sys
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

import pytest

COMMIT = "a" * 40
MODULES = [{"path": "", "type": "x.Transformer"}, {"path": "1_Pooling", "type": "x.Pooling"}]
EXTRA_FILES = {
    "cls": {"modules.json": MODULES, "1_Pooling/config.json": {"pooling_mode": "cls"}},
    "dense": {"modules.json": [*MODULES, {"path": "2_Dense", "type": "x.Dense"}]},
}
# The client reads its settings once, at import, so each set of them needs a process.
OPEN = """
import sys
from aspectra.encoders.encoder import open_encoder
from aspectra.encoders.transformer import Transformer
from aspectra.encoders.hub import fetch
from aspectra.errors import AspectraError

for name, _, revision in (argument.partition("@") for argument in sys.argv[1:]):
    try:
        if revision == "run":
            print(Transformer(fetch("some/" + name)).read(["Fine"]).bounds[0])
            continue
        print(fetch("some/" + name, revision).revision if revision else open_encoder("some/" + name).pooling)
    except AspectraError as error:
        print(error)
"""


class Hub(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        found = re.match(r"(/api/models)?/some/(\w+)/?([\w-]*)/?(\w*)/?([^?]*)", self.path)
        if not found:
            return self.reply(403)  # all of the Xet storage
        is_api, name, route, revision, file = found.groups()
        extra = {path: json.dumps(content).encode() for path, content in EXTRA_FILES.get(name, {}).items()}
        files = self.server.files | extra
        if name == "portal":
            return self.reply(200, b"<html>Sign in to use this network</html>")
        if name in ("busy", "down"):
            return self.reply(429 if name == "busy" else 503)
        if name == "absent":
            return self.reply(401, error_code="RepoNotFound")
        if revision not in ("", "main", COMMIT):
            return self.reply(404, error_code="RevisionNotFound")
        if route == "xet-read-token":
            return self.reply(200, b"{}", xet_cas_url=self.server.url, xet_access_token="t", xet_token_expiration=2**32)
        if is_api:
            tree = [{"type": "file", "path": path, "size": len(data), "oid": "0"} for path, data in files.items()]
            info = {"id": f"some/{name}", "sha": COMMIT, "siblings": [{"rfilename": path} for path in files]}
            return self.reply(200, json.dumps(tree if route == "tree" else info).encode())
        if name == "gated":
            return self.reply(401, error_code="GatedRepo")
        if file not in files:
            return self.reply(404, error_code="EntryNotFound", repo_commit=COMMIT)
        headers = {"repo_commit": COMMIT, "linked_etag": hashlib.sha256(files[file]).hexdigest()}
        if name == "xet" and file == "model.safetensors":
            refresh = f"{self.server.url}/api/models/some/xet/xet-read-token/{COMMIT}"
            headers |= {"xet_hash": "b" * 64, "xet_refresh_route": refresh}
        return self.reply(200, files[file], **headers)

    do_HEAD = do_POST = do_GET

    def reply(self, status, body=b"", **headers):
        self.send_response(status)
        self.send_header("Content-Length", len(body))
        for name, value in headers.items():
            self.send_header("X-" + name.replace("_", "-"), value)
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def hub(bert_folder):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.url, server.asked = f"http://127.0.0.1:{server.server_port}", []
        server.files = {path.name: path.read_bytes() for path in bert_folder.iterdir()}
        Thread(target=server.serve_forever, args=[0.02]).start()
        yield server
        server.shutdown()


@pytest.fixture
def opened(hub, tmp_path):
    """What opening each model prints, by its name. Keywords are environment variables."""

    def opened(*names, **variables):
        environment = {key: value for key, value in os.environ.items() if not re.match(r"HF_|.*_proxy", key, re.I)}
        environment |= {"HF_ENDPOINT": hub.url, "HF_HOME": str(tmp_path), "HF_HUB_DISABLE_TELEMETRY": "1"} | variables
        printed = subprocess.check_output([sys.executable, "-c", OPEN, *names], env=environment, text=True, timeout=200)
        return dict(zip(names, printed.splitlines(), strict=True))

    return opened


def test_each_failed_download_names_its_cause_and_its_fix(opened):
    expected = {
        "absent": "no public model.*spelling.*--encoder",
        "gated": "gates it.*HF_TOKEN",
        "busy": "HTTP 429.*later",
        "down": "out of order.*HTTP 503",
        "portal": "not the hub's.*Sign in",
        "xet": "HF_HUB_DISABLE_XET=1",
        f"plain@{'b' * 40}": "no longer has the revision.*HF_HOME",
    }
    for name, message in opened(*expected).items():
        assert re.search(expected[name], message), message


def test_a_socks_proxy_names_the_package_that_it_needs(opened, hub, tmp_path):
    (tmp_path / "socksio.py").write_text("raise ImportError")  # whether or not it is installed
    path = os.pathsep.join([str(tmp_path), *sys.path])
    printed = opened("plain", ALL_PROXY=f"socks5://127.0.0.1:{hub.server_port}", PYTHONPATH=path)
    assert "pip install socksio" in printed["plain"]


def test_an_encoder_is_refused_before_its_weights_are_downloaded(opened, hub):
    assert "Dense" in opened("dense")["dense"]
    assert not [path for path in hub.asked if "safetensors" in path]


def test_a_cache_without_the_pooling_is_completed_and_then_serves_offline(opened, hub, bert_folder, tmp_path):
    cached = tmp_path / "hub/models--some--cls"  # as transformers leaves it
    shutil.copytree(bert_folder, cached / "snapshots" / COMMIT)
    (cached / "refs").mkdir()
    (cached / "refs/main").write_text(COMMIT)
    assert opened("cls", "plain") == {"cls": "cls", "plain": "mean"}
    hub.asked.clear()
    offline = opened("cls", "plain", f"cls@{COMMIT}", "other", HF_HUB_OFFLINE="1")
    assert re.search("switched off.*HF_HUB_OFFLINE", offline.pop("other"))
    assert (list(offline.values()), hub.asked) == (["cls", "mean", COMMIT], [])


@pytest.mark.parametrize("file", ["model.safetensors", "tokenizer.json"])
def test_the_advice_on_a_damaged_download_mends_it(opened, tmp_path, file):
    opened("plain")
    with (tmp_path / "hub/models--some--plain/snapshots" / COMMIT / file).open("r+b") as damaged:
        damaged.write(b"rubbish!")
    Path(re.search("Delete (.*) and run again", opened("plain@run")["plain@run"])[1]).unlink()
    assert opened("plain@run") == {"plain@run": "0"}
