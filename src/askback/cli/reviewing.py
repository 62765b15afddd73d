"""Commands that list what may be missing or wrong, and the rules by which that is judged."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from askback.cli.options import Base, Json, SomeTerms, Speaker, Top, existing, pattern
from askback.cli.output import row, show, show_candidates

app = Typer()


@app.command()
def suggest(
    kb: Base,
    terms: SomeTerms = None,
    top: Top = 20,
    out: Annotated[Path | None, Option(help="Write a CSV in which to accept or reject each; then load it.")] = None,
    json: Json = False,
) -> None:
    """List the likeliest missing facts."""
    from askback import formats

    with existing(kb) as base:
        candidates = base.suggest(pattern(terms), top)
    if out is None:
        show_candidates(candidates, json)
        return
    formats.write_suggestions(out, candidates)
    advice = f"Wrote {len(candidates):,} to {out}. Put yes or no in its `accept` column, then load it."
    show(candidates, [advice], json)


@app.command()
def doubts(kb: Base, terms: SomeTerms = None, top: Top = 20, json: Json = False) -> None:
    """List the stored facts likeliest to be wrong: misspelt values, outliers and exceptions to rules."""
    with existing(kb) as base:
        show_candidates(base.doubts(pattern(terms), top), json)


@app.command()
def duplicates(kb: Base, top: Top = 20, json: Json = False) -> None:
    """List pairs of entities that may be one. `merge` joins them."""
    with existing(kb) as base:
        pairs = base.duplicates(top)
    show(pairs, (row(pair.entity.key, pair.into.key, pair.reason) for pair in pairs), json)


@app.command()
def rules(
    kb: Base,
    relation: Annotated[str | None, Argument(help="Only the rules that conclude this.")] = None,
    top: Top = 100,
    vetoed: Annotated[bool, Option("--vetoed", help="List those that may not be used.")] = False,
    json: Json = False,
) -> None:
    """List what inference has learnt, the surest first."""
    with existing(kb) as base:
        found = base.rules(relation, top, vetoed=vetoed)
    show(found, (row(rule.id, f"{rule.support:,} of {rule.cases:,}", rule.text) for rule in found), json)


@app.command()
def veto(
    kb: Base,
    rule: Annotated[str, Argument(help="Its id or its text, from `rules`.")],
    undo: Annotated[bool, Option("--undo", help="Use it again.")] = False,
    speaker: Speaker = None,
    json: Json = False,
) -> None:
    """Stop using a rule."""
    with existing(kb) as base:
        report = base.veto(rule, undo=undo, speaker=speaker)
    show(report, ["The rule is in use again." if undo else "The rule is no longer used."], json)
