"""One workbench on the bundled demo, with the real networks, for the tests of its routes and of its page."""

import shutil
from contextlib import contextmanager

import polars as pl
import pytest
from tests.teachers.conftest import stand_in  # noqa: F401 (a fixture)

from aspectra.workbench.app import workbench

TOKEN = "secret"
REASONS = """\
# Ours
The room is noisy:
  seeds: [noise, noisy, loud]  # from the survey
  examples: [We could not sleep for the noise.]
The wifi keeps dropping:
  aspect: wifi
  seeds: [wifi, signal]
  examples: [The wifi dropped all the time.]
The staff are rude:
  seeds: [rude, unhelpful]
  examples: [The receptionist was rude.]
"""


class Visitor:
    """Asks as the page does."""

    def __init__(self, http, folder):
        http.headers["Authorization"] = f"Bearer {TOKEN}"
        self.http, self.folder, self.address = http, folder, f"{http.base_url}/?token={TOKEN}"

    def get(self, route, **query):
        answer = self.http.get(f"/api/{route}", params=query)
        assert answer.status_code == 200, answer.text
        return answer.json()

    def post(self, route, status=200, **body):
        answer = self.http.post(f"/api/{route}", json=body)
        assert answer.status_code == status, answer.text
        return answer.json()

    def upload(self, name, content, route="upload"):
        return self.http.post(f"/api/{route}", params={"name": name}, content=content).json()

    def settled(self):
        doing = ""
        while (state := self.get("state", after=doing)["state"])["busy"]:
            doing = state["busy"]["doing"]
        return state

    def find(self, **query):
        found = self.get("segments", **{"count": 500} | query)
        return [segment | {"text": "".join(segment["pieces"])} for segment in found["segments"]]

    def counts(self):
        self.settled()
        return {one["name"]: one["reviews"] for one in self.get("reasons")["reasons"]}

    def label(self, kind, item, said, status=200):
        return self.post("labels", status, kind=kind, id=item["id"], segment=item.get("segment"), said=said)


@pytest.fixture(scope="session")
def opened(serving):
    @contextmanager
    def opened(folder, reviews=None):
        with workbench(folder, reviews, TOKEN) as app, serving(app) as http:
            yield Visitor(http, folder)

    return opened


@pytest.fixture
def blank(opened, tmp_path):
    with opened(tmp_path / "project") as client:
        yield client


@pytest.fixture(scope="session")
def stays(demo_file):
    """The demo's first reviews, each by another guest."""
    reviews = pl.read_csv(demo_file, infer_schema=False).head(160)
    return reviews.with_columns(guest=pl.format("Guest {}", pl.int_range(pl.len())))


@pytest.fixture(scope="package")
def fitted(opened, tmp_path_factory, stays):
    stays.write_csv(reviews := tmp_path_factory.mktemp("reviews") / "stays.csv")
    with opened(tmp_path_factory.mktemp("workbench"), reviews) as client:
        client.post("settings", text=["review"], rating="rating", date="date", by=["branch", "guest"])
        yield client


@pytest.fixture
def client(fitted, demo_aspects):
    """Each test starts from the demo's aspects and a few reasons, with no labels and nothing to undo."""
    shutil.copy(demo_aspects, fitted.folder / "aspects.yaml")
    (fitted.folder / "reasons.yaml").write_text(REASONS)
    history = (fitted.folder / ".workbench" / "history").iterdir()
    for path in (*history, *(fitted.folder / name for name in ("labels.csv", "checks.csv", "teacher.json"))):
        path.unlink(missing_ok=True)
    assert fitted.settled()["failure"] is None
    return fitted
