from contextlib import contextmanager
from threading import Thread

import httpx
import pytest

from aspectra.server.running import listen, server_of, url_of


@pytest.fixture(scope="session")
def serving():
    """`with serving(app) as client` runs an app under uvicorn on a free port of this machine."""

    @contextmanager
    def serving(app):
        with listen("127.0.0.1", 0, None) as listener:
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
