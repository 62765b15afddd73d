"""Commands that add knowledge."""

from json import loads
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Exit, Option, Typer

from askback import arguments, distributing, limits
from askback.cli.options import (
    Base,
    Cluster,
    Engine,
    Format,
    Json,
    Source,
    Speaker,
    english_or_triple,
    existing,
    writable,
)
from askback.cli.output import complain, held, row, show, show_report
from askback.errors import InputError
from askback.values import Report, Triple

_TRAINED_UNASKED = 3_000_000  # facts, which take 2 GB. A process killed in training would look like a failed load
_TABLES_LISTED = 20

app = Typer()


@app.command()
def load(
    kb: Base,
    files: Annotated[list[str], Argument(metavar="FILE...", help="Files or folders; - for standard input.")],
    names: Annotated[list[Path] | None, Option(help="A file of key, name and description. May be repeated.")] = None,
    format: Format = None,
    columns: Annotated[str | None, Option(help="Which columns are the subject, relation and object.")] = None,
    encoding: Annotated[str | None, Option(help="The text's encoding, if it is not UTF-8.")] = None,
    skip_bad_rows: Annotated[bool, Option("--skip-bad-rows", help="List bad rows, and load the rest.")] = False,
    reload: Annotated[str | None, Option(help="For an edited file: replace its old rows, or append to them.")] = None,
    source: Annotated[str | None, Option(help="A name for the source, in place of its path.")] = None,
    tables: Annotated[
        str | None, Option(metavar="JSON", help='How to read tables, as in {"staff": {"key": "Badge"}}. It is kept.')
    ] = None,
    dry_run: Annotated[bool, Option("--dry-run", help="Say how it would be read, and store nothing.")] = False,
    exact_names: Annotated[bool, Option("--exact-names", help="In a new base, never join spellings.")] = False,
    train: Annotated[
        bool | None,
        Option(help="Train afterwards, if enough has changed. By default, up to 3,000,000 facts.", show_default=False),
    ] = None,
    cluster: Cluster = None,
    speaker: Speaker = None,
    json: Json = False,
) -> None:
    """Load facts, pairs or prose: all of it, or nothing."""
    from askback import KnowledgeBase, ingest

    if any(file.endswith(".kb") for file in files):
        raise InputError("The knowledge base comes first: askback load KB FILE.")
    reading: dict[str, Any] = {"format": format, "columns": columns, "skip_bad_rows": skip_bad_rows, "source": source}
    loading: dict[str, Any] = {"reload": reload, "tables": _settings(tables), "speaker": speaker}
    is_new = "://" not in kb and not Path(kb).expanduser().exists()
    given: list[Any] = files
    if is_new:  # read first, so that a bad file leaves no new knowledge base behind
        given, names, reading = ingest.read(files, names, encoding, **reading), None, {}
        if dry_run or tables:
            with KnowledgeBase(exact_names=exact_names) as trial:
                report = trial.load(given, dry_run=True, **loading)
            if dry_run:
                return _show_load(report, json, dry_run=True)
    with distributing.cluster(cluster), writable(kb, exact_names=exact_names) as base:
        report = base.load(given, names, encoding=encoding, dry_run=dry_run, **reading, **loading)
        _show_load(report, json, dry_run=dry_run)
        del given
        is_due = train is not False and not dry_run and base.needs_training()
        if is_due and not train and base.stats()["facts"] > _TRAINED_UNASKED:
            complain("All is loaded, and answers work. `askback train` improves guesses, but needs more memory.")
        elif is_due:
            try:
                complain(base.train())
            except MemoryError:  # the load has succeeded
                complain("All is loaded, but there was not enough memory to train. Answers work without it.")


def _settings(text: str | None) -> Any:
    try:
        return None if text is None else loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f'--tables takes JSON, as in {{"staff": {{"key": "Badge"}}}} ({error}).') from None


def _show_load(report: Report, as_data: bool, *, dry_run: bool) -> None:
    if not as_data:
        lines = ["This is a dry run: nothing is stored."] * dry_run
        for table in report.tables[: None if dry_run else _TABLES_LISTED]:
            lines += [row(f"Table {table}"), *(row(f"  {remark}") for remark in table.remarks)]
        if not dry_run and (rest := report.tables[_TABLES_LISTED:]):
            lines.append(f"... and {len(rest):,} more tables, which `askback schema` lists.")
            lines += [row(f"  {table.type}: {remark}") for table in rest for remark in table.remarks]
        show(report, lines + [row(remark) for remark in report.remarks], False)
    show_report(report, as_data)


@app.command()
def sources(kb: Base, json: Json = False) -> None:
    """List what was loaded or told, by whom and when. `askback forget --source` removes one."""
    with existing(kb) as base:
        found = base.sources()
    lines = [row(one.name or "(no source)", f"{one.time:%Y-%m-%d %H:%M}", held(one), *one.speakers) for one in found]
    show(found, lines, json)


@app.command()
def schema(kb: Base, json: Json = False) -> None:
    """List the types with their columns, then the relations with their kinds and ends."""
    with existing(kb) as base:
        found = base.schema()
    lines = [row(type) for type in found.types] + [""] * bool(found.types)
    for one in found.relations:
        ends = f"{', '.join(one.subjects) or 'anything'} -> {', '.join(one.objects) or one.kind}"
        lines.append(row(one.name, ends, "one value" if one.single_valued else "several values", f"{one.count:,}"))
    show(found, lines, json)


@app.command()
def tell(
    kb: Base,
    words: Annotated[list[str], Argument(metavar="TEXT | SUBJECT RELATION OBJECT")],
    deny: Annotated[bool, Option("--deny", help="Say that it is not so.")] = False,
    since: Annotated[
        str | None, Option(metavar="DATE", help="When it began to hold, as in 2024 or 2024-03-05.")
    ] = None,
    until: Annotated[str | None, Option(metavar="DATE", help="When it stopped.")] = None,
    at: Annotated[str | None, Option(metavar="DATE", help="When it was said.")] = None,
    private: Annotated[bool, Option("--private", help="For its speaker alone.")] = False,
    source: Source = None,
    speaker: Speaker = None,
    json: Json = False,
) -> None:
    """Store a sentence in English, or one triple."""
    said = english_or_triple(words)
    what = limits.check_text(said, "text", limits.TEXT_CHARACTERS) if isinstance(said, str) else arguments.triples(said)
    with writable(kb) as base:
        report = base.tell(what, source, not deny, since=since, until=until, at=at, private=private, speaker=speaker)
    show_report(report, json)
    if report.rejected and not report.added and not report.already_known:
        raise Exit(1)


@app.command()
def teach(
    kb: Base,
    question: str,
    answers: Annotated[list[str], Argument(metavar="ANSWER...")],
    source: Source = None,
    speaker: Speaker = None,
    json: Json = False,
) -> None:
    """Store one question and its answer. For a file of them, use load."""
    with writable(kb) as base:
        show_report(base.teach([(question, answers)], source, speaker=speaker), json)


@app.command()
def train(
    kb: Base,
    held_out: Annotated[Path | None, Option(help="True triples to fit on. They are not stored.")] = None,
    negatives: Annotated[Path | None, Option(help="False triples to fit on. They are not stored.")] = None,
    seconds: Annotated[float | None, Option(help="A time budget.")] = None,
    seed: int = 0,
    device: Annotated[str, Option(help="cpu, or cuda with the torch extra.")] = "cpu",
    engine: Engine = None,
    cluster: Cluster = None,
    json: Json = False,
) -> None:
    """Fit the embeddings, the ranker and the probabilities."""
    true, false = (read_triples(path) if path else None for path in (held_out, negatives))
    with distributing.cluster(cluster), existing(kb, engine) as base:
        summary = base.train(true, false, seconds, seed, device)
    show(summary, [summary], json)


def read_triples(*paths: Path) -> list[Triple]:
    from askback import formats

    return [triple for path in paths for contents in formats.read(path) for triple in contents.facts]
