"""Starting and stopping a server."""

import gc
import os
import signal
import socket
import threading
import webbrowser
from collections.abc import Sequence
from contextlib import closing, suppress
from ipaddress import ip_address

import joblib
import uvicorn
from threadpoolctl import threadpool_limits

from askback.errors import InputError
from askback.ledger.sql import Ledger
from askback.server.app import application
from askback.server.service import Service
from askback.server.tokens import Tokens

GRACE_SECONDS = 10  # for requests in progress, after Ctrl-C
MOST_WORKERS = 4  # by default: each holds the graph in memory


def serve(
    location: str | os.PathLike[str],
    *,
    host: str = "127.0.0.1",
    port: int = 8000,
    train: bool = True,
    workers: int | None = None,
    browse: bool = False,
    examples: Sequence[str] = (),
) -> None:
    """Serve a knowledge base until interrupted. Port 0 is any free one; `examples` are offered in the chat."""
    family, address = _address(host, port)
    is_local = ip_address(address[0]).is_loopback
    if not is_local:
        _require_tokens(location, host)
    workers = workers or min(joblib.cpu_count(), MOST_WORKERS)
    with (
        threadpool_limits(1),  # on one small question, the libraries' thread pools only get in each other's way
        _listen(family, address) as listener,
        Service(os.fspath(location), is_local=is_local, train=train, workers=workers, examples=examples) as service,
    ):
        config = uvicorn.Config(
            application(service),
            lifespan="off",
            ws="none",
            log_level="warning",
            access_log=False,  # a query string may hold a name that is later erased
            proxy_headers=False,
            server_header=False,
            timeout_graceful_shutdown=GRACE_SECONDS,
        )
        gc.freeze()  # or each full collection would walk the whole graph, with a request waiting
        url = f"http://{f'[{address[0]}]' if family == socket.AF_INET6 else address[0]}:{listener.getsockname()[1]}"
        if browse:
            threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
        if threading.current_thread() is threading.main_thread():
            signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that jobs are stopped and counts saved
        with suppress(KeyboardInterrupt):
            print(f"Serving on {url}", flush=True)
            uvicorn.Server(config).run([listener])


def _address(host: str, port: int) -> tuple[socket.AddressFamily, tuple]:
    try:
        family, *_, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
    except (OSError, UnicodeError):
        raise InputError(f"{host!r} is not an address of this machine. Try 127.0.0.1, or 0.0.0.0 for all.") from None
    return family, address


def _require_tokens(location: str | os.PathLike[str], host: str) -> None:
    with closing(Ledger(location, create=False, exact_names=False)) as ledger:
        if not Tokens(ledger).holders():
            raise InputError(
                f"With no tokens, anyone who can reach {host} could read and change the knowledge base. "
                "Make one first: askback token KB NAME --role expert"
            )


def _listen(family: socket.AddressFamily, address: tuple) -> socket.socket:
    try:
        listener = socket.create_server(address, family=family)
    except OSError as error:
        cause = os.strerror(error.errno or 0)
        raise InputError(f"Cannot listen on {address[0]}, port {address[1]} ({cause}). Try another --port.") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
