"""One job, in a process of its own, so that it never holds the lock or the interpreter that answer questions.

Standard input is a line of JSON, the order, followed by an upload's bytes. Each line of standard output is JSON
that changes some fields of the job.
"""

import gc
import json
import os
import sys
from collections.abc import Callable
from typing import Any

from askback import progress
from askback.errors import AskbackError, StoreError
from askback.knowledge_base import KnowledgeBase
from askback.server import processes, uploads
from askback.server.replies import UNAVAILABLE
from askback.values import as_json

Changes = dict[str, Any]


def load(kb: KnowledgeBase, *, name: str, **options: Any) -> Changes:
    return {"result": uploads.load(kb, uploads.Upload(sys.stdin.buffer, name), **options)}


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
        return {"state": "failed", "text": str(error), **uploads.remedies(error)}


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
