"""Facts and suggestions, out to files."""

import csv
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import chain
from typing import IO

from askback.errors import InputError
from askback.formats import files, graphml, kinds, memory
from askback.formats.cells import guard
from askback.formats.contents import Name
from askback.formats.headings import NAME_COLUMNS, TRIPLE
from askback.values import Candidate, Triple


def write_facts(
    path: files.Location,
    facts: Iterable[Triple],
    denials: Iterable[Triple] = (),
    names: Iterable[Name] = (),
    *,
    format: str | None = None,
) -> None:
    """Only CSV and TSV have a way to say that a fact is denied. The other formats leave denials out."""
    format = kinds.export_format(path, format)
    if format == "jsonl":
        raise InputError("JSON Lines is the full backup, which is written from the ledger by write_backup.")
    facts, names = list(facts), list(names)
    name_of = {key: name or key for key, name, _ in reversed(names)}
    with files.replacing(path) as stream:
        if format in ("csv", "tsv"):
            _write_table(stream, _fact_rows(facts, list(denials), name_of), format)
        elif format == "graphml":
            graphml.write(stream, facts, name_of)
        elif format == "memory":
            memory.write(stream, facts)
        else:
            from askback.formats import rdf

            rdf.write(stream, facts, names, format)


def write_suggestions(path: files.Location, candidates: Iterable[Candidate]) -> None:
    """A sheet to review. Loading it back takes only the rows whose `accept` says yes or no."""
    rows = (
        ("", *guess.fact, guess.name, f"{guess.probability:.3f}", " ".join(map(str, guess.evidence[:3])))
        for guess in candidates
    )
    header = ("accept", *TRIPLE, "suggestion", "probability", "evidence")
    with files.replacing(path) as stream:
        _write_table(stream, chain([header], rows), "tsv" if files.suffix_of(str(path)) == "tsv" else "csv")


def _fact_rows(facts: list[Triple], denials: list[Triple], name_of: Mapping[str, str]) -> Iterator[Sequence[str]]:
    """Three columns, unless there are denials to mark or names to show."""
    named = [part for part in range(3) if name_of and any(fact[part] in name_of for fact in chain(facts, denials))]
    yield (*TRIPLE, *(["holds"] if denials else []), *(NAME_COLUMNS[part] for part in named))
    for triples, mark in ((facts, ["yes"] if denials else []), (denials, ["no"])):
        for fact in triples:
            yield (*fact, *mark, *[name_of.get(fact[part], "") for part in named])


def _write_table(stream: IO[str], rows: Iterable[Sequence[str]], format: str) -> None:
    guarded = cache(guard)
    csv.writer(stream, delimiter="\t" if format == "tsv" else ",").writerows(map(guarded, row) for row in rows)
