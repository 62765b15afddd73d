"""Commands that hold a conversation."""

import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer, style

from askback.cli.options import Base, Confidence, Engine, Speaker, writable
from askback.cli.output import answer_lines, bar, complain, safe
from askback.errors import AskbackError
from askback.values import CONFIDENCE, MAX_QUESTIONS

if TYPE_CHECKING:
    from askback.dialogue import Conversation
    from askback.ledger.sql import Documents

YOU, ASKBACK = "you>     ", "askback> "
LEAVING = ("quit", "exit", "bye", "goodbye")
LINES_REMEMBERED = 200
COLOURS = {"known": "green", "quoted": "blue", "inferred": "yellow", "unknown": "magenta"}

app = Typer()


@app.command()
def demo(
    web: Annotated[bool, Option("--web", help="Open the web app, not a chat here.")] = False,
    team: Annotated[bool, Option("--team", help="An invented company's tables, handbook and FAQ.")] = False,
) -> None:
    """Talk to a small graph of well-known facts. Nothing is saved."""
    from askback import demo

    make = demo.team if team else demo.knowledge_base
    if web:
        from askback.server import serve

        with TemporaryDirectory() as folder:
            location = Path(folder) / "demo.kb"
            make(location).close()
            examples = demo.TEAM_SCRIPT if team else (demo.KNOWN, demo.INFERRED, demo.ASKED_BACK)
            serve(str(location), port=0, browse=True, examples=examples)
        return
    with make() as base:
        _speak(demo.team_welcome() if team else demo.welcome(base))
        script = demo.TEAM_SCRIPT if team else demo.SCRIPT
        _converse(base.conversation(), _typed(base.documents("typed"), "") if sys.stdin.isatty() else _echoed(script))


@app.command()
def chat(
    kb: Base,
    speaker: Speaker = None,
    confidence: Confidence = CONFIDENCE,
    max_questions: Annotated[int, Option(min=0, help="How many questions back, for each of yours.")] = MAX_QUESTIONS,
    engine: Engine = None,
) -> None:
    """Ask and tell in English. What you tell is stored."""
    with writable(kb, engine=engine) as base:
        conversation = base.conversation(speaker, confidence=confidence, max_questions=max_questions)
        if sys.stdin.isatty():
            _speak(f'I know {base.stats()["facts"]:,} facts. Ask or tell me something, or say "help" or "quit".')
            _converse(conversation, _typed(base.documents("typed"), speaker or ""))
        else:
            _converse(conversation, _echoed(sys.stdin))


@app.command()
def mcp(
    kb: Annotated[str, Argument(metavar="KB", envvar="MEMORY_FILE_PATH", help="A knowledge base, or a memory.jsonl.")],
    speaker: Annotated[str, Option(help="The name under which the agent writes.")] = "agent",
    private: Annotated[bool, Option("--private", help="Keep all that it writes to that name alone.")] = False,
) -> None:
    """Be an agent's memory, over the Model Context Protocol on standard input and output."""
    from askback.mcp import serve

    file = Path(kb) if kb.lower().endswith((".jsonl", ".json")) else None
    with writable(f"{file}.kb" if file else kb) as base:
        # The reference server's file is read once, into a base beside it, and never written.
        with base.view() as view:
            is_new = not view.graph.sequence
        if file and is_new and file.is_file() and file.stat().st_size:
            base.load(file, format="memory", speaker=speaker)
        serve(base, speaker, private=private)


def _converse(conversation: "Conversation", lines: Iterable[str]) -> None:
    for line in lines:
        if line.lower().strip(" .!") in LEAVING:
            return
        try:
            reply = conversation.say(line)
        except AskbackError as error:
            if not sys.stdin.isatty():
                raise
            complain(error)
        else:
            text = "\n".join(answer_lines(reply.text, reply.answer, line))
            _speak(text, COLOURS[reply.answer.status] if reply.answer else "cyan")


def _speak(text: str, colour: str = "cyan") -> None:
    bar.clear()
    name = style(ASKBACK, fg=colour, bold=True) if sys.stdout.isatty() else ASKBACK
    print(name + safe(text).replace("\n", "\n" + " " * len(ASKBACK)), flush=True)


def _echoed(lines: Iterable[str]) -> Iterator[str]:
    for line in filter(None, map(str.strip, lines)):
        print(YOU + safe(line), flush=True)
        yield line


def _typed(documents: "Documents", speaker: str) -> Iterator[str]:
    """Lines with editing and history. The history is kept in the knowledge base, where erasing reaches it."""
    from prompt_toolkit import PromptSession
    from prompt_toolkit.history import InMemoryHistory

    session: PromptSession[str] = PromptSession(history=InMemoryHistory(documents.get(speaker) or []))
    while True:
        try:
            line = session.prompt(YOU).strip()
        except (EOFError, KeyboardInterrupt):
            return
        if line:
            yield line
            documents.put(speaker, [*(documents.get(speaker) or []), safe(line)][-LINES_REMEMBERED:])
