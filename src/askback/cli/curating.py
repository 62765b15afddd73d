"""Commands that keep a knowledge base in order."""

import sys
from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer, confirm

from askback.cli.options import Base, Format, Json, SaidBy, SaidIn, Selected, Speaker, Top, existing, selection
from askback.cli.output import LISTED, complain, held, row, show, show_report
from askback.errors import InputError
from askback.values import Erasure, Event, Source

app = Typer()


@app.command()
def inbox(
    kb: Base,
    id: Annotated[int | None, Argument(help="An open question's number, to answer it.")] = None,
    answer: Annotated[list[str] | None, Argument()] = None,
    dismiss: Annotated[bool, Option("--dismiss", help="Close the question with no answer.")] = False,
    top: Top = 100,
    speaker: Speaker = None,
    json: Json = False,
) -> None:
    """List what needs an expert, or answer one open question."""
    with existing(kb) as base:
        if id is None:
            items = base.inbox(top)
            rows = [row(item.id or "-", item.kind, f"{item.count}x", item.text) for item in items]
            show(items, rows or ["The inbox is empty."], json)
        elif bool(answer) == dismiss:
            raise InputError("After the question's number, give its answer or --dismiss.")
        else:
            show_report(base.answer(id, " ".join(answer) if answer else None, speaker=speaker), json)


@app.command()
def history(
    kb: Base, terms: Selected = None, source: SaidIn = None, speaker: SaidBy = None, json: Json = False
) -> None:
    """Show who told, denied, ended or retracted each fact, and when."""
    with existing(kb) as base:
        events = base.history(selection(terms), source=source, speaker=speaker)
    rows = (
        row(f"{e.time:%Y-%m-%dT%H:%M:%SZ}", e.action, *e.fact, e.speaker or "", e.source or "", *_period(e))
        for e in events
    )
    show(events, rows, json)


def _period(event: Event) -> list[str]:
    return [f"{word} {when}" for word, when in [("since", event.since), ("until", event.until)] if when]


@app.command()
def forget(kb: Base, terms: Selected = None, source: SaidIn = None, speaker: SaidBy = None, json: Json = False) -> None:
    """Retract facts, by pattern, entity, source or speaker. History keeps them."""
    with existing(kb) as base:
        before = base.sources() if source else []
        report = base.forget(selection(terms), source=source, speaker=speaker)
        left = {one.name for one in base.sources()} if source else set()
    if removed := [one for one in before if one.name not in left]:
        show(report, [row(f"Removed the source {one.name}: {held(one)}.") for one in removed], json)
    elif report.written or json:
        show_report(report, json)
    else:
        show(report, ["Nothing matches, so nothing was forgotten.", *_files_called(source, before)], json)


def _files_called(name: str | None, sources: list[Source]) -> list[str]:
    """A quotation shows only its file's name, which selects nothing from another folder."""
    paths = [one.name for one in sources if one.name and Path(one.name).name == name != one.name]
    return [row(f"Did you mean --source {path!r}?") for path in paths]


@app.command()
def erase(
    kb: Base,
    terms: Selected = None,
    source: SaidIn = None,
    speaker: SaidBy = None,
    dry_run: Annotated[bool, Option("--dry-run", help="Only say what would go.")] = False,
    yes: Annotated[bool, Option("--yes", "-y", help="Do not ask first.")] = False,
    json: Json = False,
) -> None:
    """As forget, but for good: from the file, the history and the models. At a terminal, it asks first."""
    with existing(kb) as base:
        run = partial(base.erase, selection(terms), source=source, speaker=speaker)
        if not (dry_run or yes) and sys.stdin.isatty() and (preview := run(dry_run=True)).retracted:
            complain("\n".join(_erasure(preview, "would be erased")))
            confirm("This cannot be undone. Erase them?", abort=True, err=True)
        report = run(dry_run=dry_run)
        hints = _files_called(source, base.sources()) if source and not report.retracted else []
    show(report, _erasure(report, "would be erased" if dry_run else "erased", listing=dry_run) + hints, json)


def _erasure(report: Erasure, outcome: str, *, listing: bool = True) -> list[str]:
    entries = "entry" if report.retracted == 1 else "entries"
    lines = [f"{report.retracted:,} {entries} {outcome}."] if report.retracted else []
    if report.conversations:
        lines.append(f"{report.conversations:,} conversations and job results {outcome}.")
    taken = [row("", *fact) for fact in report.facts], [row("", text) for text in report.texts]
    kept = [row(f"Kept, though it may be the same: {doubt}") for doubt in report.doubtful]
    for some in taken if listing else ():
        lines += some[:LISTED] + ["\t... and more: --json lists them."] * (len(some) > LISTED)
    return lines + kept + report.remarks


@app.command()
def merge(kb: Base, key: str, into: str, speaker: Speaker = None, json: Json = False) -> None:
    """Make two entities, or two relations, one."""
    with existing(kb) as base:
        show(base.merge(key, into, speaker=speaker), [f"{key} and {into} are now one."], json)


@app.command()
def unmerge(kb: Base, key: str, speaker: Speaker = None, json: Json = False) -> None:
    """Part what a merge, or a likeness of spelling, has joined."""
    with existing(kb) as base:
        show(base.unmerge(key, speaker=speaker), [f"{key} now stands alone."], json)


@app.command()
def declare(
    kb: Base,
    relation: str,
    single_valued: Annotated[bool, Option("--single-valued/--many-valued")] = True,
    speaker: Speaker = None,
    json: Json = False,
) -> None:
    """Say whether a subject has only one value of a relation."""
    with existing(kb) as base:
        report = base.declare(relation, single_valued=single_valued, speaker=speaker)
    show(report, [f"{relation} now takes {'one value' if single_valued else 'many values'}."], json)


@app.command()
def export(kb: Base, file: Path, format: Format = None) -> None:
    """Write the facts to a file or, as JSON Lines, a full backup."""
    with existing(kb) as base:
        base.export(file, format=format)
