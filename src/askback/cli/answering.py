"""Commands that ask."""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from askback import arguments
from askback.cli.learning import read_triples
from askback.cli.options import (
    AsOf,
    Base,
    Confidence,
    Engine,
    Json,
    Selected,
    Speaker,
    Terms,
    Top,
    english_or_triple,
    existing,
    pattern,
    selection,
)
from askback.cli.output import answer_lines, complain, hit_lines, row, show
from askback.values import CONFIDENCE, Answer, Pattern

app = Typer()


@app.command()
def ask(
    kb: Base,
    words: Annotated[list[str], Argument(metavar="QUESTION | SUBJECT RELATION OBJECT", help="Write _ for a blank.")],
    as_of: AsOf = None,
    confidence: Confidence = CONFIDENCE,
    speaker: Speaker = None,
    engine: Engine = None,
    json: Json = False,
) -> None:
    """Answer a question in English, or a triple with blanks."""
    with existing(kb, engine) as base:
        answer = base.ask(question := english_or_triple(words), confidence=confidence, speaker=speaker, as_of=as_of)
    show(answer, _spoken(answer, question), json)


@app.command()
def query(
    kb: Base,
    text: Annotated[str, Argument(metavar="QUERY", help="As JSON; - for standard input.")],
    as_of: AsOf = None,
    speaker: Speaker = None,
    json: Json = False,
) -> None:
    """Run a typed query on the stored facts. `schema` lists the types and columns that it can name."""
    with existing(kb) as base:
        answer = base.query(sys.stdin.read() if text == "-" else text, as_of=as_of, speaker=speaker)
    show(answer, answer_lines(answer.text, answer, None), json)


@app.command()
def facts(kb: Base, terms: Selected = None, as_of: AsOf = None, speaker: Speaker = None, json: Json = False) -> None:
    """List the stored facts that hold, one a line, separated by tabs."""
    with existing(kb) as base:
        wanted = selection(terms)
        patterns = [Pattern(subject=wanted), Pattern(object=wanted)] if isinstance(wanted, str) else [wanted]
        found = [fact for one in patterns for fact in base.facts(one, speaker=speaker, as_of=as_of)]
    show(found, (row(*fact) for fact in found), json)


@app.command()
def search(
    kb: Base,
    words: Annotated[list[str], Argument(metavar="TEXT")],
    top: Top = 10,
    kind: Annotated[list[str] | None, Option(help="Only: passage, pair, observation, entity. May be repeated.")] = None,
    speaker: Speaker = None,
    json: Json = False,
) -> None:
    """Find passages, taught answers, observations and entities, by words and meaning."""
    with existing(kb) as base:
        hits = base.search(" ".join(words), top, kinds=kind, speaker=speaker)
    show(hits, map(hit_lines, hits), json)


@app.command()
def predict(
    kb: Base, terms: Terms, top: Top = 10, speaker: Speaker = None, engine: Engine = None, json: Json = False
) -> None:
    """Guess at one blank, with a probability and a reason for each guess."""
    with existing(kb, engine) as base:
        candidates = base.predict(pattern(terms), top, speaker=speaker)
        if top and not candidates:
            complain(f"No guess. {base.ask(pattern(terms), max_questions=0, speaker=speaker)}")
    show(candidates, (row(f"{c.probability:.2f}", c.name, *c.evidence[:1]) for c in candidates), json)


@app.command()
def score(
    kb: Base,
    words: Annotated[list[str], Argument(metavar="FILE | SUBJECT RELATION OBJECT")],
    speaker: Speaker = None,
    engine: Engine = None,
    json: Json = False,
) -> None:
    """Give the probability that each triple is true; nan where there is nothing to go on."""
    triples = read_triples(Path(words[0])) if len(words) == 1 else arguments.triples(pattern(words))
    with existing(kb, engine) as base:
        scores = base.score(triples, speaker=speaker).tolist()
    show(scores, (row(f"{score:.3f}", *triple) for score, triple in zip(scores, triples, strict=True)), json)


@app.command()
def evaluate(
    kb: Base,
    file: Annotated[Path, Argument(help="True triples that are not stored.")],
    also_true: Annotated[list[Path] | None, Option(help="Other true triples, to filter out. May be repeated.")] = None,
    engine: Engine = None,
    json: Json = False,
) -> None:
    """Measure filtered MR, MRR and Hits@k."""
    with existing(kb, engine) as base:
        result = base.evaluate(read_triples(file), read_triples(*also_true or ()))
    show(result, [result], json)


@app.command()
def stats(kb: Base, json: Json = False) -> None:
    """Count what the knowledge base holds."""
    with existing(kb) as base:
        counts = base.stats()
    show(counts, (row(what, count) for what, count in counts.items()), json)


def _spoken(answer: Answer, question: object) -> Iterator[str]:
    yield from answer_lines(answer.text, answer, question)
    if answer.questions and answer.questions[0].text not in answer.text:
        yield f"It would help to know: {answer.questions[0].text}"
