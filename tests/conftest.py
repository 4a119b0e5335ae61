"""Real models on the bundled demo, fitted once for all tests."""

import csv
import os
import subprocess
import sys
from contextlib import contextmanager
from importlib.resources import files
from pathlib import Path
from threading import Thread

import httpx
import pytest
from filelock import FileLock
from hypothesis import settings

import aspectra

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

DEMO = Path(str(files("aspectra") / "demo"))


@pytest.fixture(scope="session")
def shared_folder(tmp_path_factory):
    """One for all processes of a run."""
    own = tmp_path_factory.getbasetemp()
    return own.parent if "PYTEST_XDIST_WORKER" in os.environ else own


@pytest.fixture(scope="session", autouse=True)
def _own_cache(shared_folder):
    """The tests share a new vector cache, unless a variable that sets up the cache asks for the lasting one."""
    if "ASPECTRA_CACHE_MB" not in os.environ:
        os.environ.setdefault("ASPECTRA_CACHE", str(shared_folder / "vectors"))


@pytest.fixture(scope="session", autouse=True)
def _networks_stay_loaded():
    """Models share a network for as long as one of them holds it. Loading it takes longer than most fits here."""
    from aspectra.encoders import tokens

    load, held = tokens._loaded.setdefault, []

    def load_and_hold(key, transformer):
        held.extend([transformer] if transformer.checkpoint.revision else [])
        return load(key, transformer)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(tokens._loaded, "setdefault", load_and_hold)
        yield


@pytest.fixture(scope="session")
def demo_file():
    return DEMO / "model-written-hotel-reviews.csv"


@pytest.fixture(scope="session")
def demo_aspects():
    return DEMO / "aspects.yaml"


@pytest.fixture(scope="session")
def demo_texts(demo_file):
    with demo_file.open(encoding="utf-8", newline="") as file:
        return [row["review"] for row in csv.DictReader(file)]


@pytest.fixture(scope="session")
def encoder():
    from aspectra.encoders.encoder import ENGLISH, Encoder
    from aspectra.encoders.hub import fetch

    return Encoder(fetch(ENGLISH))


@pytest.fixture(scope="session")
def fitted_once(shared_folder, demo_file, demo_aspects):
    """The folder of a model of the demo. ASPECTRA_TEST_MODELS names a place that keeps it for the next run."""

    def fitted_once(engine):
        folder = Path(os.environ.get("ASPECTRA_TEST_MODELS", shared_folder), engine)
        with FileLock(folder.with_suffix(".lock")):
            if not folder.exists():
                aspectra.fit(demo_file, demo_aspects, text="review", rating="rating", engine=engine).save(folder)
        return folder

    return fitted_once


@pytest.fixture(scope="session")
def demo_model_folder(fitted_once):
    return fitted_once("encoder")


@pytest.fixture(scope="session")
def fast_model_folder(fitted_once):
    return fitted_once("fast")


@pytest.fixture(scope="session")
def demo_model(demo_model_folder):
    return aspectra.load(demo_model_folder)


@pytest.fixture(scope="session")
def fast_model(fast_model_folder):
    return aspectra.load(fast_model_folder)


@pytest.fixture(scope="session")
def run():
    """Runs the command in a process of its own. Keywords are environment variables; `status` is the one expected."""

    def run(*arguments, status=0, **environment):
        command = [sys.executable, "-m", "aspectra", *map(str, arguments)]
        done = subprocess.run(command, capture_output=True, encoding="utf-8", env=os.environ | environment, check=False)
        assert done.returncode == status, done.stderr
        return done

    return run


@pytest.fixture(scope="session")
def serving():
    """`with serving(app) as client` runs an app under uvicorn on a free port of this machine."""
    from aspectra.server.running import listen, server_of, url_of

    @contextmanager
    def serving(app):
        with listen("127.0.0.1", 0) as listener:
            server, url = server_of(app), url_of(listener)
            thread = Thread(target=server.run, args=[[listener]])
            thread.start()
            try:
                with httpx.Client(base_url=url, trust_env=False, timeout=120) as client:
                    yield client
            finally:
                server.should_exit = True
                thread.join()

    return serving
