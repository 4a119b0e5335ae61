"""How the workbench that the command starts comes to an end."""

import re
import shutil
import signal
import subprocess
import sys

import httpx

# The command itself, but its learning never ends, and is nearly always inside a C++ library.
ENDLESS = """
import runpy, signal, numpy, scipy.spatial
from aspectra.workbench.bench import Bench

def refit(bench, work):
    print("learning", flush=True)
    points = numpy.ones((300, 30))
    while True:
        scipy.spatial.distance.pdist(points)

signal.signal(signal.SIGINT, signal.default_int_handler)
Bench._refit = refit
runpy.run_module("aspectra", run_name="__main__")
"""


def test_ctrl_c_in_the_midst_of_learning_ends_it_quietly(tmp_path, demo_file, demo_aspects):
    command = [sys.executable, "-c", ENDLESS, "workbench", demo_file, "--port", "0", "--no-browser"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, cwd=tmp_path, **pipes) as server:
        try:
            address, token = re.search(r"(http\S+)\?token=(\S+)", server.stderr.readline()).groups()
            shutil.copy(demo_aspects, tmp_path / "aspectra-project")
            with httpx.Client(base_url=address, headers={"Authorization": f"Bearer {token}"}, trust_env=False) as http:
                http.post("api/settings", json={"text": ["review"]}, timeout=60).raise_for_status()
            assert server.stdout.readline() == "learning\n"
            server.send_signal(signal.SIGINT)
            assert (server.stderr.read(), server.wait()) == ("", 0)
        finally:
            server.kill()
