"""Commands that serve a knowledge base over HTTP."""

from contextlib import closing
from typing import Annotated

from typer import Argument, Option, Typer

from askback import arguments
from askback.cli.options import Base, Json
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
    revoke: Annotated[bool, Option("--revoke", help="Take back all of this name's tokens.")] = False,
    json: Json = False,
) -> None:
    """Make, list or revoke the server's tokens. Once one is made, every request needs one."""
    from askback.ledger.sql import Ledger
    from askback.server.tokens import Tokens

    if revoke and name is None:
        raise InputError("Say whose tokens to revoke.")
    speaker = None if name is None else arguments.speaker(Speaker(name, role))  # type: ignore[arg-type]
    with closing(Ledger(kb, create=speaker is not None and not revoke, exact_names=False)) as ledger:
        tokens = Tokens(ledger)
        if speaker is None:
            holders = tokens.holders()
            show(holders, (row(*holder) for holder in holders), json)
        elif revoke:
            count = tokens.revoke(speaker.name)
            show({"revoked": count}, [f"Revoked {count} {'token' if count == 1 else 'tokens'}."], json)
        else:
            made = tokens.issue(speaker)
            show({**speaker._asdict(), "token": made}, [made], json)
            complain(f"That is {name}'s token, with the role of {role}. Only its hash is stored, so copy it now.")
