"""Which of its namesakes a mention means: one that can play the part that the parse gives it."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from askback.qa import peers
from askback.qa.mentions import Mention
from askback.qa.parse import TEXT_OPERATORS, Use
from askback.qa.schema_linking import Item, Linked, as_targets, is_row, label, link
from askback.qa.words import stems

PROMINENT, BETTER_KNOWN = 20, 3  # a namesake is meant if it has so many facts, and so many times the next one's
KNOWN = 5  # facts, from which a short name is taken for someone, and not for a loose way to name another
USUAL = 0.2  # the share of its peers that have a fact, from which an entity could have it too


class Referent(NamedTuple):
    """What a mention was taken to mean. With `rivals`, that is only one of several that it may be."""

    mention: Mention
    value: str  # an entity's key, or the words themselves
    name: str
    entity: int | None = None
    rivals: tuple[int, ...] = ()
    fits: bool = True  # false where neither it nor its peers ever play this part

    @staticmethod
    def as_said(mention: Mention) -> "Referent":
        return Referent(mention, mention.literal or mention.text, mention.literal or mention.text)


@dataclass(frozen=True)
class Chooser:
    linked: Linked
    selected: frozenset[int]  # the steps to what is asked for
    is_indirect: bool  # those steps start from something that the name leads to
    is_alone: bool  # the parse uses no other mention

    def referent(self, mention: Mention, item: Item, use: Use) -> Referent | None:
        """None where an everyday word is taken for a table's row, and is not one."""
        if self._is_text(mention, item, use):
            return Referent.as_said(mention)
        catalog = self.linked.catalog
        own = self._fitting(mention.entities, mention, item, use)
        degree, entities, named = catalog.view.degree, catalog.graph.entities, mention.entities[0]
        # That a fact of John Adams is missing does not make him John Quincy Adams.
        may_lack_it = mention.sort == "name" and not own and self._share_of_peers(named, item, use) >= USUAL
        fuller = [] if may_lack_it and degree(named) >= KNOWN else self._fitting(mention.fuller, mention, item, use)
        if not (own or fuller or item.column or not item.type or mention.weight > 0.7):
            return None
        best, *others = own or fuller or mention.entities
        is_clear = not others or degree(best) >= max(PROMINENT, BETTER_KNOWN * max(map(degree, others)))
        is_another = not own and bool(fuller) and mention.sort == "name" and not item.type
        is_doubtful = is_another and (may_lack_it or degree(best) < PROMINENT)
        rivals = (best, *others) if is_doubtful or not (is_clear or not (own or fuller)) else ()
        fits = bool(own or fuller) or self._is_usual(best, item, use)
        return Referent(mention, entities.key(best), entities.name(best), best, rivals, fits)

    def _is_text(self, mention: Mention, item: Item, use: Use) -> bool:
        if use.op in TEXT_OPERATORS or use.aggregate or not mention.entities:
            return True
        if (column := item.column) is None:
            return False
        is_figure = mention.is_literal and use.bearing == "value"
        is_key = is_figure and column.target and self._fitting(mention.entities, mention, item, use)
        return (is_figure and not is_key) or (column.relation is None and not column.target)

    def _fitting(self, entities: tuple[int, ...], mention: Mention, item: Item, use: Use) -> list[int]:
        """Those that do play this part."""
        catalog = self.linked.catalog
        if item.column is None and item.type:
            return [entity for entity in entities if is_row(catalog, entity, item.type)]
        if item.column is None:
            is_any = self.is_indirect or not self.selected
            return [entity for entity in entities if is_any or self.selected & peers.own_steps(catalog, entity)]
        if use.bearing == "value" and not mention.is_literal:
            entities = as_targets(catalog, entities, item.column)
        links = ((entity, link(catalog, replace(mention, entities=(entity,), fuller=()), item)) for entity in entities)
        if use.bearing in ("value", "same owner"):
            return [entity for entity, one in links if one.is_value or (item.type and one.like_value)]
        return [entity for entity, one in links if one.is_owner]

    def _is_usual(self, entity: int, item: Item, use: Use) -> bool:
        """Of an entity that lacks the fact: whether it is the sort of thing that could have it."""
        catalog = self.linked.catalog
        if item.type:
            return item.column is not None and any(step % 2 for step in peers.own_steps(catalog, entity))
        if item.column and stems(label(catalog, item).heading) & stems(self.linked.question.text):
            return True
        has_no_peers = not peers.usual_steps(catalog, entity) and (self.is_alone or item.column is None)
        return has_no_peers or self._share_of_peers(entity, item, use) > 0

    def _share_of_peers(self, entity: int, item: Item, use: Use) -> float:
        """That play this part, in a graph."""
        if item.type:
            return 0.0
        relation = item.column.relation if item.column else None
        steps = self.selected if relation is None else {2 * relation + (use.bearing in ("value", "same owner"))}
        return max((peers.usual_steps(self.linked.catalog, entity).get(step, 0.0) for step in steps), default=0.0)
