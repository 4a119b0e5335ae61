import runpy
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def generate():
    """The benchmark's generator of results with a known truth."""
    return runpy.run_path(str(Path(__file__).parents[2] / "benchmarks" / "planted_effects.py"))["generate"]
