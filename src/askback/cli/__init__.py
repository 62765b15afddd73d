"""The command line: `askback COMMAND KB ...`. Heavy imports wait until a command runs, so that help is instant."""

import gc
import sys
from typing import Annotated

import typer

from askback.cli import answering, curating, learning, pairs, reviewing, serving, talking
from askback.cli.output import complain, showing_progress
from askback.errors import AskbackError

INTERRUPTED = 130  # the status with which Typer exits on Ctrl-C

app = typer.Typer(
    help="A knowledge base that answers what it knows, infers what it can, and asks for the rest.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
for commands in (talking, learning, pairs, answering, reviewing, curating, serving):
    app.add_typer(commands.app)


def _show_version(is_wanted: bool) -> None:
    if is_wanted:
        from importlib.metadata import version

        typer.echo(f"askback {version('askback')}")
        raise typer.Exit


@app.callback()
def _options(
    _: Annotated[
        bool, typer.Option("--version", help="Show the version.", callback=_show_version, is_eager=True)
    ] = False,
) -> None:
    pass


def main() -> None:
    # Cycles are rare here, and looking for them among a load's millions of tuples, or at exit, takes seconds.
    gc.set_threshold(200_000, 50, 100)
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]  # its encoding may lack a letter
    try:
        with showing_progress():
            app()
    except SystemExit as stop:
        if stop.code == INTERRUPTED:
            complain("askback: Interrupted. Any write was stored whole or not at all, and is safe to run again.")
        raise
    except AskbackError as error:
        complain(f"askback: {error}")
        sys.exit(1)
    except MemoryError:
        complain("askback: There is not enough memory. Any write was stored whole or not at all.")
        sys.exit(1)
    finally:
        gc.freeze()
