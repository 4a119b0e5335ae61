"""The HTTP API and the workbench (extra `serve`)."""

from importlib.util import find_spec

from aspectra.errors import AspectraError

if not (find_spec("fastapi") and find_spec("uvicorn")):
    raise AspectraError("The server needs the extra `serve`. In aspectra's folder, run: pip install '.[serve]'")
