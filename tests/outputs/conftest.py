"""Made-up tables, and a shortcut that writes them as a finished output."""

import runpy
from pathlib import Path
from types import SimpleNamespace

import pytest


@pytest.fixture(scope="session")
def sample():
    """The functions of sample_run.py, which is also run as a script and so cannot hold fixtures."""
    return SimpleNamespace(**runpy.run_path(str(Path(__file__).with_name("sample_run.py"))))
