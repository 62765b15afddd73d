"""All that the command line prints. Users' text stays text: it cannot move the cursor, or break a line in two."""

import json
import logging
import sys
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import PurePath
from typing import Any

from askback import progress
from askback.values import Answer, Candidate, Hit, Report, Source, as_json

LISTED = 10  # of each list in a report; --json has them all

_CONTROLS = [*range(0x20), *range(0x7F, 0xA0), 0x2028, 0x2029, *range(0x202A, 0x202F), *range(0x2066, 0x206A)]
_IN_CELLS = {code: chr(code).encode("unicode_escape").decode() for code in _CONTROLS}
_IN_TEXT = {code: escape for code, escape in _IN_CELLS.items() if chr(code) not in "\n\t"}


def safe(text: object) -> str:
    return str(text).translate(_IN_TEXT)


def row(*cells: object) -> str:
    return "\t".join(str(cell).translate(_IN_CELLS) for cell in cells)


def show(value: Any, lines: Iterable[object], as_data: bool) -> None:
    """Print `value` as JSON, or else `lines`."""
    bar.clear()
    if as_data:
        print(json.dumps(as_json(value)))
    else:
        sys.stdout.writelines(f"{safe(line)}\n" for line in lines)


def complain(text: object) -> None:
    bar.clear()
    print(safe(text), file=sys.stderr)


def answer_lines(text: str, answer: Answer | None, question: object) -> Iterator[str]:
    """A reply's text, with its table and, where that adds to the words typed, how the question was read."""
    yield text
    if answer and len(answer.rows) > 1:
        yield from table(answer.columns, answer.rows)
    if answer and answer.reading and isinstance(question, str) and _adds_words(answer.reading, question):
        yield f"(Read as: {answer.reading})"


def table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> Iterator[str]:
    """Lined up on a terminal, and else separated by tabs."""
    lines = [row(*cells) for cells in (headings, *rows)]
    if not sys.stdout.isatty():
        yield from lines
        return
    from rich.cells import cell_len, set_cell_size

    cells = [line.split("\t") for line in lines]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
    cells.insert(1, ["-" * width for width in widths])
    yield from ("  ".join(map(set_cell_size, line, widths)).rstrip() for line in cells)


def hit_lines(hit: Hit) -> str:
    where = [hit.source and PurePath(hit.source).name, hit.heading, hit.place, None if hit.key == hit.text else hit.key]
    return f"{row(f'{hit.score:.2f}', hit.kind, ', '.join(filter(None, where)))}\n{textwrap.indent(hit.text, '    ')}"


def _adds_words(reading: str, question: str) -> bool:
    from askback.qa.words import stems

    return reading != question and not stems(reading) <= stems(question)


def held(source: Source) -> str:
    """What a source contributes, such as "3 pairs, 1 passage"."""
    counts = {what: getattr(source, what) for what in ("facts", "rows", "pairs", "passages", "texts")}
    parts = [f"{count:,} {what[: -1 if count == 1 else None]}" for what, count in counts.items() if count]
    return ", ".join(parts) or "names"


def show_candidates(candidates: list[Candidate], as_data: bool) -> None:
    rows = (row(f"{c.probability:.2f}", *c.fact, c.evidence[0] if c.evidence else "") for c in candidates)
    show(candidates, rows, as_data)


def show_report(report: Report, as_data: bool) -> None:
    counts = {"added": report.added, "already known": report.already_known, "retracted": report.retracted}
    counts["passage stored" if report.passages == 1 else "passages stored"] = report.passages
    summary = ", ".join(f"{count:,} {what}" for what, count in counts.items() if count)
    lines = [f"{summary}." if summary else "No fact changed."]
    for notes in (
        [f"Noted: {sentence}" for sentence in report.noted],
        [f"Joined {spelling!r} to {key!r}. `askback unmerge` parts them." for spelling, key in report.joined],
        [f"Conflict: {' / '.join(conflict.fact)}. {conflict.reason}" for conflict in report.conflicts],
        [f"Not stored, line {rejection.line}: {rejection.reason}" for rejection in report.rejected],
    ):
        lines += notes[:LISTED] + [f"... and {len(notes) - LISTED:,} more."] * (len(notes) > LISTED)
    show(report, lines, as_data)


class _Bar:
    """One progress bar on standard error, for the stage in hand. It appears only on a terminal."""

    def __init__(self) -> None:
        self._shown: Any = None

    def __call__(self, stage: str, fraction: float) -> None:
        if not sys.stderr.isatty():
            return
        if self._shown is None:
            from rich.console import Console
            from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

            columns = TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn()
            self._shown = Progress(*columns, TimeElapsedColumn(), console=Console(stderr=True), transient=True)
            self._shown.add_task(stage, total=1)
            self._shown.start()
        self._shown.update(self._shown.task_ids[0], description=safe(stage), completed=fraction)

    def clear(self) -> None:
        if self._shown is not None:
            self._shown.stop()
            self._shown = None


class _Notices(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        complain(self.format(record))


bar = _Bar()


@contextmanager
def showing_progress() -> Iterator[None]:
    logger = logging.getLogger("askback")
    logger.addHandler(_Notices())
    logger.setLevel(logging.INFO)
    try:
        with progress.listening(bar):
            yield
    finally:
        bar.clear()
