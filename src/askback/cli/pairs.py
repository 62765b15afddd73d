"""Commands for the answers that were taught."""

from typing import Annotated

from typer import Argument, Option, Typer

from askback.cli.options import Base, Json, Speaker, existing
from askback.cli.output import row, show, show_report
from askback.errors import InputError

Pair = Annotated[str, Argument(help="Its number, from `pairs`, or its question.")]

app = Typer()


@app.command()
def pairs(kb: Base, speaker: Speaker = None, json: Json = False) -> None:
    """List the taught questions and their answers, one a line, separated by tabs."""
    with existing(kb) as base:
        found = base.pairs(speaker=speaker)
    rows = (
        row(p.id, p.question, "; ".join(p.answers), p.topic or "", "" if p.confirmed else "unconfirmed") for p in found
    )
    show(found, (line.rstrip("\t") for line in rows), json)


@app.command()
def edit_pair(
    kb: Base,
    pair: Pair,
    answers: Annotated[list[str] | None, Argument(metavar="[ANSWER...]")] = None,
    question: Annotated[str | None, Option(help="Reword the question.")] = None,
    speaker: Speaker = None,
    json: Json = False,
) -> None:
    """Change a taught answer, in every wording, or its question."""
    if not answers and question is None:
        raise InputError("Give the new answer, or --question.")
    with existing(kb) as base:
        show_report(base.edit_pair(_id(pair), answers or None, question=question, speaker=speaker), json)


@app.command()
def withdraw_pair(kb: Base, pair: Pair, speaker: Speaker = None, json: Json = False) -> None:
    """Take back a taught answer, in every wording, with its facts."""
    with existing(kb) as base:
        report = base.withdraw_pair(_id(pair), speaker=speaker)
    show(report, (row(f"Withdrawn: {question}") for question in report.noted), json)


@app.command()
def confirm_pair(kb: Base, pair: int, speaker: Speaker = None, json: Json = False) -> None:
    """Make a contributor's answer everyone's."""
    with existing(kb) as base:
        show(base.confirm_pair(pair, speaker=speaker), ["Confirmed."], json)


def _id(pair: str) -> int | str:
    return int(pair) if pair.isdecimal() else pair
