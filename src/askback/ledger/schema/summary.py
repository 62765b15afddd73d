"""The schema as plain values, for people and programs to read."""

import numpy as np

from askback.graph import View
from askback.ledger.schema.schema import Schema
from askback.values import ColumnSummary, RelationSummary, SchemaSummary, TypeSummary

_SHARE = 0.1  # of a relation's subjects or objects, that a type needs to be listed
_LISTED = 5


def summarize(schema: Schema, view: View) -> SchemaSummary:
    members = {type: schema.members(view, type) for type in schema.types(view)}
    types = []
    for type, ids in members.items():
        columns = [
            ColumnSummary(c.heading, c.kind, c.role, c.target, c.single_valued, c.unit)
            for c in schema.columns(view, type)
        ]
        name, key = ([column.heading for column in columns if column.role == role] for role in ("name", "key"))
        sources = [table.source for table in schema.stored().by_type.get(type, [])]
        types.append(TypeSummary(type, len(ids), name, key, columns, sources[0] if sources else None))
    ids = np.concatenate([np.zeros(0, np.int64), *members.values()])
    numbers = np.repeat(np.arange(len(members)), [len(own) for own in members.values()])

    def types_among(entities: np.ndarray) -> list[str]:
        counts = np.bincount(numbers[np.isin(ids, entities)], minlength=len(types))
        commonest = np.argsort(-counts, kind="stable")[:_LISTED]
        return [types[number].type for number in commonest if counts[number] >= _SHARE * len(entities)]

    triples, relations = view.match(None, None, None), view.graph.relations
    triples = triples[np.argsort(triples[:, 1], kind="stable")]
    summaries = []
    for facts in filter(len, np.split(triples, np.flatnonzero(np.diff(triples[:, 1])) + 1)):
        id, kind = int(facts[0, 1]), schema.kind(view, int(facts[0, 1]))
        ends = types_among(np.unique(facts[:, 0])), types_among(np.unique(facts[:, 2])) if kind == "link" else []
        single_valued = view.graph.single_valued(id)
        summaries.append(RelationSummary(relations.key(id), relations.name(id), kind, *ends, single_valued, len(facts)))
    return SchemaSummary(types, summaries)
