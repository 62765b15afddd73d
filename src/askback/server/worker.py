"""One job, in a process of its own, so that it never holds the lock or the interpreter that answer questions.

Standard input is a line of JSON, the order, followed by an upload's bytes. Each line of standard output is JSON
that changes some fields of the job.
"""

import gc
import json
import os
import sys
from collections.abc import Callable
from dataclasses import replace
from typing import IO, Any

from askback import formats, progress
from askback.errors import AskbackError, ReloadError, StoreError
from askback.knowledge_base import KnowledgeBase
from askback.server import processes
from askback.server.replies import UNAVAILABLE, Report
from askback.values import Speaker, as_json

Changes = dict[str, Any]


class Upload:
    """A stream whose name tells its format. The name is never opened."""

    def __init__(self, stream: IO[bytes], name: str) -> None:
        self.read, self.name = stream.read, name


def load(
    kb: KnowledgeBase, *, name: str, names: bool, reload: Any, speaker: Any, encoding: str | None, **options: Any
) -> Changes:
    upload = Upload(sys.stdin.buffer, name)
    if names:
        contents = formats.Contents(names=formats.read_names(upload, encoding=encoding))
    else:
        [contents] = formats.read(upload, encoding=encoding, **options)
    # With a source, an edited file that is uploaded again replaces its earlier self.
    report = kb.load(
        replace(contents, source=f"{name} (uploaded)"), reload=reload, speaker=speaker and Speaker(*speaker)
    )
    return {"result": Report.of(report).model_dump() | {"names": len(contents.names)}}


def train(kb: KnowledgeBase, **options: Any) -> Changes:
    return _described(kb.train(**options))


def evaluate(kb: KnowledgeBase, **options: Any) -> Changes:
    return _described(kb.evaluate(**options))


KINDS: dict[str, Callable[..., Changes]] = {"load": load, "train": train, "evaluate": evaluate}


def _described(result: Any) -> Changes:
    return {"result": as_json(result), "text": str(result)}


def _outcome(order: dict[str, Any]) -> Changes:
    try:
        with KnowledgeBase(order["location"], create=False) as kb:
            return {"state": "done", "stage": "", "progress": 1.0, **KINDS[order["kind"]](kb, **order["options"])}
    except StoreError as error:
        print(error, file=sys.stderr)
        return {"state": "failed", "text": UNAVAILABLE}
    except AskbackError as error:
        return {"state": "failed", "text": str(error), "needs_reload": isinstance(error, ReloadError)}


def main() -> None:
    gc.set_threshold(200_000, 50, 100)  # as the command line does: a load makes millions of tuples, and no cycles
    if hasattr(os, "nice"):
        os.nice(10)
    with processes.line_to_server() as server:

        def send(changes: Changes) -> None:
            print(json.dumps(changes), file=server)

        with progress.listening(lambda stage, fraction: send({"stage": stage, "progress": float(fraction)})):
            send(_outcome(json.loads(sys.stdin.buffer.readline())))
    gc.freeze()


if __name__ == "__main__":
    main()
