"""A query's result as an answer, with the facts and sources that it rests on."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import islice

from askback.english import generation, lexicon, literals
from askback.english.generation import capitalise, listing, sentence
from askback.graph import Ids, View, codes
from askback.qa import connections
from askback.qa.kinds import KindCheck
from askback.query import Catalog, Condition, Query, Result, Step, run
from askback.query.wording import describe, heading, words
from askback.values import Answer, Evidence, Pattern

CITED = 100  # rows that get evidence
CONNECTIONS, STATED = 3, 4


def of_query(catalog: Catalog, query: Query) -> Answer:
    query = replace(query, type=query.type and catalog.type_named(query.type))
    return answer(catalog, query, run(catalog, query))


def answer(catalog: Catalog, query: Query, result: Result, kind: KindCheck | None = None) -> Answer:
    reading = describe(catalog, query)
    if query.exists:
        return _yes_or_no(catalog, query, result, reading)
    places = list(range(len(result.table)))
    rows = [[", ".join(value.text for value in cell) for cell in row] for row in result.table]
    values = [value for value in result.values if not kind or kind.fitting is None or value.entity in kind.fitting]
    texts, is_count = [value.text for value in values], query.select[0].aggregate == "count" and query.group_by is None
    if is_count and kind and kind.fitting is not None:
        texts = [str(len(kind.fitting))]
    evidence = _evidence(catalog.view, (result.facts(place) for place in places[:CITED]))
    evidence = evidence or (_of_tables(catalog, query.type) if query.type and result.table else [])
    caveats = _caveats(catalog, result, kind)
    if not texts or (texts == ["0"] and is_count and query.type is None):
        related = "".join(f" {item.text}" for item in evidence[:STATED] if item.facts)
        text = f"I don't know. {related.strip()}" if related else f"I know of none: I looked for {reading}."
        return Answer("unknown", text + caveats, evidence=evidence, reading=reading)
    if len(query.select) > 1:
        columns, texts = [heading(catalog, query, field) for field in query.select], [", ".join(row) for row in rows]
        cells = "; ".join(f"{name}: {cell}" for name, cell in zip(columns, rows[0], strict=True))
        text = sentence(cells if len(rows) == 1 else listing([f"{row[0]} ({', '.join(row[1:])})" for row in rows]))
        return Answer(
            "known", text + caveats, texts[0], texts, 1.0, evidence, reading=reading, columns=columns, rows=rows
        )
    if is_count:
        counted = result.walked[query.select[0].path]
        ends = (
            end
            for end in dict.fromkeys(counted.ends.tolist())
            if not kind or kind.fitting is None or end in kind.fitting
        )
        names = [catalog.text(end, counted.last) for end in ends]
        text = sentence(f"I know of {len(names):,}: {listing(names)}" if names else "I know of none")
    elif query.select[0].aggregate and len(texts) == 1:
        text = sentence(f"{reading} is {texts[0]}")
    else:
        text = generation.ended(listing(texts))
        is_brief = len(texts) == 1 and evidence and 0 < len(evidence[0].facts) <= STATED
        text = f"{text} {evidence[0].text}" if is_brief else text
    return Answer("known", text + caveats, texts[0], texts, 1.0, evidence, reading=reading)


def as_pattern(catalog: Catalog, query: Query, result: Result) -> tuple[Pattern, bool] | None:
    """The one triple that a query comes to, and whether it is negated. A triple can be inferred, or asked about."""
    conditions = [part for part in query.where if isinstance(part, Condition) and isinstance(part.value, str)]
    if (
        len(conditions) < len(query.where)
        or query.order_by
        or query.select[1:]
        or query.select[0].aggregate
        or query.group_by is not None
    ):
        return None
    named = [one for one in conditions if not one.path and one.op == "="]
    others, path = [one for one in conditions if one not in named], query.select[0].path
    start = str(named[0].value) if len(named) == 1 else None
    if (
        len(others) == 1
        and not path
        and (start is not None) == query.exists
        and len(named) < 2
        and (query.exists or not query.type)
    ):
        [one] = others
        is_equal = one.op == "=" or (one.op == "!=" and query.exists)
        found = _triple(catalog, start, catalog.steps(query.type, one.path), str(one.value)) if is_equal else None
        return found and (found, one.op == "!=")
    if path and start is None and not result.table and len(rows := result.filter.rows()) == 1:
        start, others = catalog.graph.entities.key(int(rows[0])), []  # only the last hop is missing
    found = (
        _triple(catalog, start, catalog.steps(query.type, path), None)
        if start and not others and not query.exists
        else None
    )
    return found and (found, False)


def connection(view: View, start: int, end: int) -> Answer | None:
    evidence = _evidence(view, islice(connections.shortest(view, start, end), CONNECTIONS))
    values = [item.text.removesuffix(".") for item in evidence]
    return (
        Answer("known", " ".join(item.text for item in evidence), values[0], values, 1.0, evidence) if values else None
    )


def _triple(catalog: Catalog, start: str | None, steps: Sequence[Step], end: str | None) -> Pattern | None:
    if len(steps) != 1 or (relation := steps[0].column.relation) is None:
        return None
    key = catalog.graph.relations.key(relation)
    return Pattern(end, key, start) if steps[0].backward else Pattern(start, key, end)


def _yes_or_no(catalog: Catalog, query: Query, result: Result, reading: str) -> Answer:
    """No is known only from values that were there to test, and of which there can be no other."""
    if result.table:
        evidence = _evidence(catalog.view, map(result.facts, range(min(len(result.table), CITED))))
        return Answer(
            "known",
            f"Yes. {evidence[0].text if evidence else ''}".strip(),
            True,
            [True],
            1.0,
            evidence,
            reading=reading,
        )
    tested = [found for found in result.filter.tested if found.steps]
    evidence = _evidence(
        catalog.view,
        [[fact for found in tested for chain in found.nodes[:STATED].tolist() for fact in found.facts(chain)]],
    )
    is_closed = all(len(found.nodes) and all(_is_closed(step, query) for step in found.steps) for found in tested[-1:])
    if tested and is_closed and not result.incomparable:
        return Answer(
            "known",
            f"No. {evidence[0].text if evidence else ''}".strip(),
            False,
            [False],
            0.0,
            evidence,
            reading=reading,
        )
    return Answer("unknown", f"I don't know {reading}.", reading=reading)


def _is_closed(step: Step, query: Query) -> bool:
    if step.column.type:
        return step.backward or step.column.single_valued or step.column.spec is not None  # a cell is whole
    return (
        not step.backward
        and any(one.op != "=" and one.path[-1:] == (step.name,) for one in query.conditions)
        and step.column.kind not in ("text", "link")
    )


def _caveats(catalog: Catalog, result: Result, kind: KindCheck | None) -> str:
    caveats = []
    if result.incomparable:
        names = listing([catalog.graph.entities.name(row) for row in sorted(result.incomparable)])
        caveats.append(
            f"I left out {names}, whose {'values' if len(result.incomparable) > 1 else 'value'} "
            "I lack or could not compare."
        )
    if kind and kind.fitting is None and result.table:
        caveats.append(f"I could not check what is {lexicon.article_for(kind.noun)} {kind.noun}.")
    return "".join(f" {caveat}" for caveat in caveats)


def _evidence(view: View, proofs: Iterable[list[Ids]]) -> list[Evidence]:
    """One item for each proof, with the sources of its facts."""
    proofs = [proof[:CITED] for proof in proofs if proof]
    graph, sources = view.graph, _sources(view, [fact for proof in proofs for fact in proof])
    evidence = []
    for facts in proofs:
        clauses = [_clause(view, fact) for fact in facts[: 2 * STATED]] + [f"{len(facts) - 2 * STATED} more"] * (
            len(facts) > 2 * STATED
        )
        text = f"{', '.join(clauses[:-1])}, and {clauses[-1]}" if clauses[1:] else clauses[0]
        source = ", ".join(dict.fromkeys(filter(None, map(sources.get, facts)))) or None
        evidence.append(
            Evidence(
                "path" if clauses[1:] else "told",
                capitalise(generation.ended(text)),
                tuple(map(graph.fact, facts)),
                source=source,
            )
        )
    return evidence


def _of_tables(catalog: Catalog, type: str) -> list[Evidence]:
    """For an answer that rests on no fact, but on which rows there are."""
    tables = [table for table in catalog.schema.stored().by_type.get(type, []) if table.rows]
    return [Evidence("told", f"The rows are those of the table of {type}.", source=table.source) for table in tables]


def _sources(view: View, facts: list[Ids]) -> dict[Ids, str | None]:
    table, rows = view.graph.assertions, view.assertions(facts)
    origins = map(view.graph.origins.of, table["sequence"][rows].tolist())
    return {
        fact: origin.source or origin.speaker
        for fact, origin in zip(codes.as_ids(table["code"][rows]), origins, strict=True)
    }


def _clause(view: View, fact: Ids) -> str:
    entities = view.graph.entities
    subject, relation, object = entities.name(fact[0]), view.graph.relations.name(fact[1]), entities.name(fact[2])
    if isinstance(literals.parse(object), bool):
        return f'{subject} is marked "{words(relation).rstrip("?")}: {object}"'
    return generation.state(subject, relation, object)
