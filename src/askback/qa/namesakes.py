"""Namesakes that the question itself tells apart, as in "the Ann in Sales"."""

from dataclasses import replace

from askback.qa.assembly import Reading
from askback.query import Catalog, Condition, Query, run

MOST_TRIED = 100


def narrowed(catalog: Catalog, reading: Reading) -> Reading:
    """With the one that fits what is said of it, if only one does. A yes or no may not assume its own answer."""
    query, entities = reading.query, catalog.graph.entities
    doubtful = next((one for one in reading.referents if 1 < len(one.rivals) <= MOST_TRIED), None)
    if doubtful is None or query.exists:
        return reading
    conditions = [one for one in query.where if isinstance(one, Condition) and not one.aggregate]
    naming = next((one for one in conditions if (one.op, one.value) == ("=", doubtful.value)), None)
    about = [one for one in conditions if naming and one is not naming and _describes(catalog, query, naming, one)]
    if naming is None or not about:
        return reading
    named = {id: replace(naming, value=entities.key(id)) for id in doubtful.rivals}
    fitting = [id for id, one in named.items() if run(catalog, Query(query.type, (one, *about), exists=True)).table]
    if len(fitting) != 1:
        return reading
    [id] = fitting
    meant = doubtful._replace(value=entities.key(id), name=entities.name(id), entity=id, rivals=())
    return replace(
        reading,
        query=replace(query, where=tuple(named[id] if one is naming else one for one in query.where)),
        referents=tuple(meant if one is doubtful else one for one in reading.referents),
    )


def _describes(catalog: Catalog, query: Query, naming: Condition, other: Condition) -> bool:
    """Whether it is on the namesake's own columns. That only one Ann has an open ticket does not say which is meant."""
    beyond = catalog.steps(query.type, other.path)[len(naming.path) :]
    return other.path[: len(naming.path)] == naming.path and bool(beyond) and not any(step.backward for step in beyond)
