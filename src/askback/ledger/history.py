"""What was said of a fact, by whom and when."""

from datetime import UTC, datetime
from typing import Literal

from askback.entries import Origin
from askback.graph import Graph, codes
from askback.graph.periods import ALWAYS, Period
from askback.ledger.forgetting import Selection
from askback.values import Event, Speaker

Action = Literal["told", "denied", "ended", "retracted"]


def events(graph: Graph, selection: Selection, viewer: Speaker | None = None) -> list[Event]:
    """Oldest first, with each fact spelled as it was typed.

    Everyone sees their own words and those that were accepted. An expert sees unconfirmed ones too.
    """
    table, rows = graph.assertions, selection.rows(graph)
    name, role = viewer or (selection.speaker, "expert")  # whoever holds the base itself may ask for anyone's

    def may_see(origin: Origin) -> bool:
        return origin.speaker == name or (role == "expert" and not origin.private)

    shown = table["public"][rows]
    shown[~shown] = graph.origins.mask(table["sequence"][rows[~shown]], may_see)
    rows = rows[shown]
    happenings: list[tuple[int, Action, int, Period]] = []
    columns = (table[column][rows].tolist() for column in ("sequence", "holds", "retraction", "spelled"))
    for row, sequence, holds, retraction, fact in zip(rows.tolist(), *columns, strict=True):
        period = graph.standings.periods.get(row, ALWAYS)
        if not holds and period.since and not period.until:
            happenings.append((sequence, "ended", fact, period := Period(None, period.since)))
        else:
            happenings.append((sequence, "told" if holds else "denied", fact, period))
        if retraction:
            happenings.append((retraction, "retracted", fact, period))
    found = []
    for sequence, action, fact, period in sorted(happenings, key=lambda happening: happening[0]):
        origin, spelled = graph.origins.of(sequence), graph.fact(codes.ids_of(fact))
        time = datetime.fromtimestamp(origin.said, UTC)
        found.append(Event(action, spelled, time, origin.speaker, origin.source, period.since, period.until))
    return found
