"""Which values must keep their letter case. `Sales` and `sales` in one column are one team; `Co` and `CO` are not."""

import re
from collections import defaultdict

from askback.graph import Graph
from askback.ingest.tables import words
from askback.ingest.tables.sheet import Sheet

_CASE_MATTERS = {"formula", "symbol", "unit", "password", "token", "hash", "flag", "option", "variable", "gene"}
_INNER_CAPITAL = re.compile(r"[a-z\d][A-Z]")


class Spellings:
    """Meets the values of a load one column at a time, and picks out those that must not join another spelling."""

    def __init__(self, graph: Graph, sheets: list[Sheet]) -> None:
        self._graph = graph
        self._fold = graph.entities.folded
        self._rows = {self._fold(key): key for sheet in sheets for key in sheet.keys}
        self._first: dict[str, tuple[str, str]] = {}  # by folded form: the first spelling, and its heading

    def exact(self, sheet: Sheet, declared: set[str]) -> list[str]:
        """`declared` are those that the source made exact before."""
        found = []
        for at, column in enumerate(sheet.columns):
            if column.is_fact and column.kind in ("text", "flag") and not column.target:
                values = sheet.values(at)
                found += [value for value in values if value in declared]
                found += self._of_column(values, column.heading)
                if column.role == "key":  # the code ELY is not the row Ely
                    found += [value for value in values if self._rows.get(self._fold(value) or "", value) != value]
        return found

    def _of_column(self, values: list[str], heading: str) -> list[str]:
        variants: dict[str | None, list[str]] = defaultdict(list)
        for value, folded in zip(values, map(self._fold, values), strict=True):
            variants[folded].append(value)
        variants.pop(None, None)
        found, own, are_codes = [], "".join(words.words(heading)), None
        for folded, spellings in variants.items():
            if spellings[1:]:
                are_codes = _are_codes(values, heading) if are_codes is None else are_codes
                if are_codes or (len(spellings[0]) == 2 and not any(map(str.islower, spellings))):
                    found += spellings
                    continue
            first, theirs = self._first.setdefault(folded, (spellings[0], own))  # type: ignore[arg-type]
            is_anothers = theirs != own if first not in spellings else self._is_anothers(spellings[0], heading)
            if is_anothers and folded not in self._rows:
                found += spellings
        return found

    def _is_anothers(self, value: str, heading: str) -> bool:
        """Whether the base has it in another spelling, as a mere value of some other relation."""
        graph = self._graph
        if not len(graph.entities) or graph.entities.number(value) is not None:
            return False
        if (id := graph.entities.find_key(value)) is None:
            return False
        steps = set((graph.adjacency.of_node(id) >> 32).tolist())
        relation = graph.relations.find_key(heading)
        return all(step % 2 and step // 2 != relation for step in steps)


def _are_codes(values: list[str], heading: str) -> bool:
    sample = values[:200]
    has_inner_capitals = sum(bool(_INNER_CAPITAL.search(value)) and " " not in value for value in sample)
    return bool(_CASE_MATTERS & set(words.words(heading))) or 3 * has_inner_capitals >= len(sample)
