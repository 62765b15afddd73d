"""Commands that serve a knowledge base over HTTP."""

from contextlib import closing
from typing import Annotated

from typer import Argument, Option, Typer

from askback import arguments
from askback.cli.options import Base, Json, existing
from askback.cli.output import complain, row, show
from askback.errors import InputError
from askback.values import ROLES, Speaker

app = Typer()


@app.command()
def serve(
    kb: Base,
    host: Annotated[str, Option(help="The address to listen on. Any but loopback needs tokens.")] = "127.0.0.1",
    port: Annotated[int, Option(min=0, max=65535, help="0 for any that is free.")] = 8000,
    train: Annotated[bool, Option(help="Train in the background when enough has changed.")] = True,
    workers: Annotated[int | None, Option(min=1, help="The most processes that answer questions under load.")] = None,
    browse: Annotated[bool, Option("--open", help="Open the web app in a browser.")] = False,
) -> None:
    """Serve the web app and the HTTP API."""
    from askback import server

    server.serve(kb, host=host, port=port, train=train, workers=workers, browse=browse)


@app.command()
def token(
    kb: Base,
    name: Annotated[str | None, Argument(help="Whose token to make. Leave it out to list the holders.")] = None,
    role: Annotated[str, Option(help=f"One of {', '.join(ROLES)}.")] = "reader",
    revoke: Annotated[bool, Option("--revoke", help="Take back this name's tokens and unconfirmed facts.")] = False,
    create: Annotated[bool, Option("--create", help="Make the knowledge base, if there is none.")] = False,
    json: Json = False,
) -> None:
    """Make, list or revoke the server's tokens. Once one is made, every request needs one."""
    from askback.ledger.sql import Ledger
    from askback.server import tokens

    if revoke:
        if name is None:
            raise InputError("Say whose tokens to revoke.")
        with existing(kb) as base:
            counts = tokens.dismiss(base, name)
        show(counts, ["Tokens revoked: {revoked}. Unconfirmed facts withdrawn: {withdrawn}.".format(**counts)], json)
        return
    speaker = None if name is None else arguments.speaker(Speaker(name, role))  # type: ignore[arg-type]
    with closing(Ledger(kb, create=create, exact_names=False)) as ledger:
        holders = tokens.Tokens(ledger).holders()
        if speaker is None:
            show(holders, (row(*holder) for holder in holders), json)
            return
        made = tokens.Tokens(ledger).issue(speaker)
    show({**speaker._asdict(), "token": made}, [made], json)
    complain(f"That is {name}'s token, with the role of {role}. Only its hash is stored, so copy it now.")
    if any(holder.name == name and holder.role != role for holder in holders):
        complain("Their tokens for another role are revoked.")
