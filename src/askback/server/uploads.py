"""Loading an uploaded file, in a job's process."""

from typing import IO, Any

import numpy as np

from askback import formats
from askback.errors import AskbackError, FileError, ReloadError
from askback.graph import Graph, codes
from askback.knowledge_base import KnowledgeBase
from askback.search import entities
from askback.server.replies import LISTED, Report
from askback.values import Fact, Speaker, as_json


class Upload:
    """A stream whose name tells its format. The name is never opened."""

    def __init__(self, stream: IO[bytes], name: str) -> None:
        self.read, self.name = stream.read, name


def load(
    kb: KnowledgeBase, upload: Upload, *, names: bool, source: str | None, speaker: Any, **options: Any
) -> dict[str, Any]:
    """The job's result. With a source, an edited file that is uploaded again replaces its earlier self."""
    named = formats.Contents(names=formats.read_names(upload, encoding=options["encoding"]) if names else [])
    source, who = source or f"{upload.name} (uploaded)", speaker and Speaker(*speaker)
    report = kb.load(named if names else upload, source=source, speaker=who, **options)
    result: dict[str, Any] = Report.of(report).model_dump(mode="json")
    result |= {"names": len(named.names), "dry_run": options["dry_run"]}
    if report.written and not options["dry_run"]:
        with kb.view() as view:
            differences = _differences(view.graph, *report.written)
        result |= {name: as_json(some) for name, (some, _) in differences.items()}
        result["totals"] |= {name: total for name, (_, total) in differences.items()}
    return result


def remedies(error: AskbackError) -> dict[str, Any]:
    """The fields of a failed job that say how to go on."""
    if isinstance(error, FileError):
        return {"option": error.option, "rejected": as_json(list(error.rejected))}
    return {"needs_reload": isinstance(error, ReloadError)}


def _differences(graph: Graph, start: int, end: int) -> dict[str, tuple[list[Any], int]]:
    """The first few of each sort, by name, and how many there are. A value changed if one went as another came."""

    def named(triple: np.ndarray) -> Fact:
        subject, relation, value = triple.tolist()
        return Fact(graph.entities.name(subject), graph.relations.name(relation), graph.entities.name(value))

    gained, lost = entities.written(graph, start, end)
    filled, emptied = (codes.encode(triples * [1, 1, 0]) for triples in (gained, lost))
    is_new, is_changed = ~codes.among(filled, emptied), codes.among(emptied, filled)
    now = dict(zip(filled[~is_new].tolist(), gained[~is_new], strict=True))
    changed = zip(lost[is_changed][:LISTED], emptied[is_changed].tolist(), strict=False)
    return {
        "changed": ([(named(was), named(now[cell]).object) for was, cell in changed], int(is_changed.sum())),
        "gained": (list(map(named, gained[is_new][:LISTED])), int(is_new.sum())),
        "lost": (list(map(named, lost[~is_changed][:LISTED])), int((~is_changed).sum())),
    }
