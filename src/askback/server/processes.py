"""The server's child processes. They speak JSON, a line at a time, so no secret is on a command line."""

import os
import signal
import subprocess
import sys
from contextlib import suppress
from typing import IO


def start(module: str, stdin: IO[bytes] | int) -> subprocess.Popen[bytes]:
    """In a session of its own, so that Ctrl-C reaches only the server, which then stops it."""
    command = [sys.executable, "-P", "-m", module]
    return subprocess.Popen(command, stdin=stdin, stdout=subprocess.PIPE, start_new_session=True)


def stop(process: subprocess.Popen[bytes]) -> None:
    """With any processes that it has started in turn."""
    if not hasattr(os, "killpg"):
        process.terminate()
    elif process.poll() is None:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGTERM)


def line_to_server() -> IO[str]:
    """In the child: its standard output, kept for itself. Whatever a library prints goes to the log.

    If the server has died, the next line written ends the child.
    """
    line = os.fdopen(os.dup(1), "w", buffering=1, encoding="utf-8")
    os.dup2(2, 1)
    return line
