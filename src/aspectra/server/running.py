"""Opens a port and runs an app on it."""

import errno
import re
import secrets
import socket
from contextlib import suppress

import uvicorn
from starlette.types import ASGIApp

from aspectra.errors import AspectraError

_TOKEN = re.compile(r"[A-Za-z0-9._~-]+")  # the same in a header, a cookie and an address
_NEW_TOKEN = 'python -c "import secrets; print(secrets.token_urlsafe())"'
_SHUTDOWN_SECONDS = 10


def token_or_new(token: str | None) -> str:
    if token and not _TOKEN.fullmatch(token):
        raise AspectraError(f"--token may hold only ASCII letters, digits and . _ ~ -. This makes one: {_NEW_TOKEN}")
    return token or secrets.token_urlsafe()


def listen(host: str, port: int) -> socket.socket:
    """Take the port before any slow work; 0 takes a free one. Clients that connect wait until `run` starts."""
    if not 0 <= port <= 65535:
        raise AspectraError(f"--port cannot be {port}. Give a number up to 65535, or 0 for any free port.")
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise AspectraError(f"Port {port} is in use. Stop what runs there, or name another with --port.") from error
        raise AspectraError(f"Cannot listen on {host}, port {port} ({error}). Check --host and --port.") from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # else each small answer waits 40 ms for an ACK
    return listener


def url_of(listener: socket.socket) -> str:
    """Where a client on this machine finds it, with no final slash."""
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def server_of(app: ASGIApp) -> uvicorn.Server:
    # No access log, since an address may hold the token; no WebSockets, since the guards speak only HTTP.
    config = uvicorn.Config(
        app,
        ws="none",
        log_level="warning",
        access_log=False,
        server_header=False,
        timeout_graceful_shutdown=_SHUTDOWN_SECONDS,
    )
    return uvicorn.Server(config)


def run(app: ASGIApp, listener: socket.socket) -> None:
    """Serve a `guarded` app until Ctrl-C or SIGTERM. Requests under way are answered first."""
    with listener, suppress(KeyboardInterrupt):
        server_of(app).run([listener])
