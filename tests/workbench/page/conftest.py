"""A real Chromium."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

PATIENCE_MS = 120_000


@pytest.fixture(scope="module")
def browser():
    if not shutil.which("chromium"):
        pytest.skip("needs chromium on PATH")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def page(browser):
    with browser.new_context(bypass_csp=True) as context:  # escaping alone must keep markup out
        hosts, errors = set(), []
        context.set_default_timeout(PATIENCE_MS)
        context.on("request", lambda request: hosts.add(request.url.split("/")[2].partition(":")[0]))
        context.on("weberror", lambda error: errors.append(error.error))
        yield context.new_page()
    assert (hosts, errors) == ({"127.0.0.1"}, [])
