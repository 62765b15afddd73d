"""Parses one step from a likely one, that take in what it passed over. Small tables and graphs need them most."""

from collections.abc import Iterator
from dataclasses import replace

from askback.qa import roles, schema_linking
from askback.qa.parse import Parse, Part, Use
from askback.qa.schema_linking import Item, Linked
from askback.qa.words import stems
from askback.query import periods


def neighbours(linked: Linked, parse: Parse) -> Iterator[Parse]:
    yield from _with_named_link(linked, parse)
    yield from _with_named_role(linked, parse)
    yield from _with_named_value(linked, parse)
    yield from _with_date(linked, parse)
    yield from _turned_round(linked, parse)


def _with_named_link(linked: Linked, parse: Parse) -> Iterator[Parse]:
    """ "Ann's manager's email", where the manager was passed over."""
    said, pointed = stems(linked.question.text), {use.item for use in parse.uses if isinstance(use, Use)}
    for at, item in enumerate(linked.items):
        heading = stems(schema_linking.label(linked.catalog, item).heading)
        is_free = at not in pointed and at != parse.via and parse.parts[at] == Part()
        if _is_hop(item) and heading and heading <= said and is_free:
            for place, use in enumerate(parse.uses):
                if isinstance(use, Use) and linked.items[use.item].column is None:
                    yield _using(parse, place, Use(at, "owner"))
            if parse.via is None and any(linked.items[one].column for one in pointed):
                yield replace(parse, via=at)


def _with_named_role(linked: Linked, parse: Parse) -> Iterator[Parse]:
    """ "The reviewers' salaries" are not those of all the staff."""
    for at, (type, link) in enumerate(linked.items if parse.via is None else ()):
        is_free = parse.parts[at] == Part() and not any(isinstance(use, Use) and use.item == at for use in parse.uses)
        if (
            link
            and link.target not in (None, type)
            and is_free
            and roles.is_named(linked.catalog, linked.question, link)
        ):
            yield replace(parse, via=at)


def _with_named_value(linked: Linked, parse: Parse) -> Iterator[Parse]:
    """A stored value, as a condition on the column that holds it."""
    for place, (use, links) in enumerate(zip(parse.uses, linked.links, strict=True)):
        is_astray = use == "ignored" or (isinstance(use, Use) and not any(links[use.item][:2]))
        if is_astray and linked.question.mentions[place].sort in ("name", "alias") and len(parse.uses) > 1:
            holding = (at for at, link in enumerate(links) if link.is_value and linked.items[at].column)
            yield from (_using(parse, place, Use(at)) for at in holding)


def _with_date(linked: Linked, parse: Parse) -> Iterator[Parse]:
    """ "Sales in March" does not name the column, but there are few with dates."""
    dated = [at for at, item in enumerate(linked.items) if item.type and item.column and item.column.kind == "date"]
    times = [
        place for place, one in enumerate(linked.question.mentions) if one.sort == "date" or periods.span(one.text)
    ]
    astray = [place for place in times if not (isinstance(use := parse.uses[place], Use) and use.item in dated)]
    for at in dated if astray else ():
        yield replace(parse, uses=tuple(Use(at) if place in astray else use for place, use in enumerate(parse.uses)))


def _turned_round(linked: Linked, parse: Parse) -> Iterator[Parse]:
    """Those whose manager is Bob, in place of the manager of Bob."""
    uses = [(place, use) for place, use in enumerate(parse.uses) if isinstance(use, Use)]
    selected = [at for at, part in enumerate(parse.parts) if part.select]
    if len(uses) == len(selected) == 1 and linked.items[uses[0][1].item].column is None:
        [(place, use)], [at] = uses, selected
        if _is_hop(linked.items[at]) and linked.links[place][at].is_value and linked.links[place][at].is_owner:
            parts = list(parse.parts)
            parts[use.item], parts[at] = parts[at], Part()
            yield replace(_using(parse, place, Use(at)), parts=tuple(parts))


def _is_hop(item: Item) -> bool:
    return item.column is not None and (
        item.column.target == item.type or (not item.type and item.column.kind == "text")
    )


def _using(parse: Parse, place: int, use: Use) -> Parse:
    return replace(parse, uses=(*parse.uses[:place], use, *parse.uses[place + 1 :]))
