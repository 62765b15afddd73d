"""Commands that add knowledge."""

from pathlib import Path
from typing import Annotated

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
from askback.cli.output import complain, show, show_report
from askback.errors import InputError
from askback.values import Triple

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
    exact_names: Annotated[bool, Option("--exact-names", help="In a new base, never join spellings.")] = False,
    train: Annotated[bool, Option(help="Train afterwards, if enough has changed.")] = True,
    cluster: Cluster = None,
    speaker: Speaker = None,
    json: Json = False,
) -> None:
    """Load facts, pairs or prose: all of it, or nothing."""
    from askback import ingest

    if any(file.endswith(".kb") for file in files):
        raise InputError("The knowledge base comes first: askback load KB FILE.")
    # Read first, so that a bad file leaves no new knowledge base behind.
    contents = ingest.read(files, names, encoding, format=format, columns=columns, skip_bad_rows=skip_bad_rows)
    with distributing.cluster(cluster), writable(kb, exact_names=exact_names) as base:
        show_report(base.load(contents, reload=reload, speaker=speaker), json)  # type: ignore[arg-type]
        del contents
        if train and base.needs_training():
            complain(base.train())


@app.command()
def tell(
    kb: Base,
    words: Annotated[list[str], Argument(metavar="TEXT | SUBJECT RELATION OBJECT")],
    deny: Annotated[bool, Option("--deny", help="Say that it is not so.")] = False,
    source: Source = None,
    speaker: Speaker = None,
    json: Json = False,
) -> None:
    """Store a sentence in English, or one triple."""
    said = english_or_triple(words)
    what = limits.check_text(said, "text", limits.TEXT_CHARACTERS) if isinstance(said, str) else arguments.triples(said)
    with writable(kb) as base:
        report = base.tell(what, source, not deny, speaker=speaker)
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
