"""The rules that experts have said not to use. Each is a VETO entry, which names its relations and entities by key."""

import json

from askback.entries import Entry, Kind
from askback.graph import Graph
from askback.ledger import Draft, Notes, Records
from askback.prediction.scoring.dependencies import NO_ANSWER
from askback.prediction.scoring.horn_rules import HornRule


class Vetoes:
    def __init__(self, records: Records) -> None:
        self._graph, self._notes = records.graph, Notes(records, Kind.VETO)
        self._rules: dict[int, HornRule] = {}  # by entry
        self._sequence = -1

    def of(self, relation: int | None) -> list[HornRule]:
        """Those in force, for one relation or for all."""
        return [rule for rule in dict.fromkeys(self._live().values()) if relation in (None, rule.relation)]

    def impose(self, draft: Draft, rule: HornRule) -> None:
        if rule in self._live().values():
            draft.report.already_known += 1
        else:
            draft.add(Kind.VETO, *texts_of(self._graph, rule))
            draft.report.added += 1

    def lift(self, draft: Draft, rule: HornRule) -> None:
        entries = [sequence for sequence, vetoed in self._live().items() if vetoed == rule]
        draft.retract(entries)
        draft.report.retracted += len(entries)

    def _live(self) -> dict[int, HornRule]:
        if self._sequence != self._graph.sequence:  # a merge changes what the keys mean
            self._notes.catch_up()
            read = {sequence: _rule_of(self._graph, entry) for sequence, entry in self._notes.live.items()}
            self._rules = {sequence: rule for sequence, rule in read.items() if rule}
            self._sequence = self._graph.sequence
        return self._rules


def texts_of(graph: Graph, rule: HornRule) -> tuple[str, str, str]:
    """The rule's relations as JSON, the entity in its condition, and the entity in its conclusion."""
    path = [[graph.relations.key(step >> 1), step & 1] for step in rule.path]
    value, answer = ("" if id in (None, NO_ANSWER) else graph.entities.key(id or 0) for id in (rule.value, rule.answer))
    return json.dumps({"relation": graph.relations.key(rule.relation), "path": path}, ensure_ascii=False), value, answer


def _rule_of(graph: Graph, entry: Entry) -> HornRule | None:
    """None if it names something that the graph no longer has."""
    stored = json.loads(entry.first)
    found = [graph.relations.find_key(key) for key in (stored["relation"], *(key for key, _ in stored["path"]))]
    value, answer = (graph.entities.find_key(key) if key else None for key in (entry.second, entry.third))
    relations = [id for id in found if id is not None]
    if len(relations) < len(found) or (entry.second and value is None) or (entry.third and answer is None):
        return None
    path = tuple(2 * id + backward for id, (_, backward) in zip(relations[1:], stored["path"], strict=True))
    return HornRule(relations[0], path, value, NO_ANSWER if entry.second and not entry.third else answer)
