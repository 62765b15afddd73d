"""Model-written questions, asked of random worlds. They cover what public data lacks: hops, yes or no, near misses.

A line of a domain is `question => answer ; clause ; ...`. In the question, `{}` is a thing, `{relation}` a value
(with `>` and the like to compare), `{~relation}` a thing whose value is meant, and `{#}` and `{#th}` are ranks.
"""

import random
import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from pathlib import Path

from askback import AskbackError
from askback.english import generation, relations
from askback.qa import relation_linking
from askback.qa.mentions import Mention, Question
from askback.qa.parse import Ranking, Use
from askback.qa.paths import Hop
from askback.qa.schema_linking import Item, vector
from askback.qa.words import split
from askback.query.wording import words
from benchmarks.common import read_jsonl
from benchmarks.question_sets import Part, part_of
from training.matcher.examples import Annotation, Examples, chain, is_only_link
from training.matcher.worlds import FOLDER, Relation, World, read_domain

_SLOT = re.compile(r"\{(~|#th|#|count \*)?(\w*)(?::(year|month|period|relative|run))?([<>!]?=?)\}")
_FRAMES = [line.split(": ", 1) for line in (FOLDER.parent / "frames.txt").read_text().splitlines() if line[0] != "#"]
_AGGREGATES = {"count": "count", "sum": "sum", "avg": "average", "min": "min", "max": "max"}
_ORDERS = {"top": "highest", "bottom": "lowest", "asc": "ascending", "desc": "descending"}
_TESTS = {"has": "present", "lacks": "missing", "above": "above average", "below": "below average"}
_TESTS |= {"past": "past", "future": "future", "over": "above another", "under": "below another"}
_ODD = ("former", "previous", "next", "second", "first", "backup", "guest", "favourite", "planned", "ideal", "secret")
_ODD += ("original", "temporary", "unofficial", "future", "old", "foreign", "retired", "famous", "rival", "cancelled")
_UNKNOWN_LINKS = ("predecessor", "rival", "twin", "prototype", "remake", "godparent", "inspiration", "replacement")
_UNKNOWN_CLAUSES = ("keeps bees", "was on television", "smells of smoke", "has a tattoo", "survived the flood")
_UNKNOWN_CLAUSES += ("is haunted", "won a bet", "went viral", "plays the oboe", "was stolen", "faces north")
_DATES = {None: ["%Y-%m-%d", "%d %B %Y", "%m/%d/%Y", "%Y"], "year": ["%Y"], "month": ["%B %Y", "%B %Y", "%B"]}
_DATES["period"] = ["Q1 %Y", "Q3 %Y", "%B", "%B %Y", "%Y"]
_DATES["relative"] = ["last year", "this year", "last month", "this month", "next week", "yesterday"]
_DATES["run"] = ["the last 7 days", "the past 30 days", "the last six months", "the next two weeks", "the last 2 years"]
_YES_OR_NO = re.compile(r"(is|are|was|were|do|does|did|has|have|can|will)\b", re.IGNORECASE)


class UnfitError(Exception):
    """The question cannot be labelled in this world."""


@dataclass
class Asked:
    world: World
    annotation: Annotation
    is_answerable: bool
    absent: tuple[Item, ...] = ()  # stand-ins for the relations that it needs, and that the world lacks


def files(part: Part) -> list[Path]:
    return [path for path in sorted(FOLDER.glob("*.txt")) if part_of(path.stem, 0, 12) == part]


def asked(paths: list[Path], worlds: int, each: int, rng: random.Random) -> Iterator[Asked]:
    """So many questions of each of so many worlds of each domain."""
    for domain in map(read_domain, paths):
        lines = [(type, line) for type, one in domain.types.items() for line in one.questions]
        queue: list[tuple[str, str]] = []
        for _ in range(worlds):
            try:
                world = World(domain, rng)
            except AskbackError:
                continue  # two relations drew one name
            for _ in range(each * world.is_named):
                queue = queue or rng.sample(lines, len(lines))
                type, line = queue.pop() if rng.random() < 0.72 else _framed(world, rng)
                try:
                    one = _Asking(world, type, line, rng).asked()
                except UnfitError:
                    continue
                if not one.absent or rng.random() < 0.4:
                    yield one


def add(examples: Examples, data: Path, worlds: int = 8, each: int = 40) -> None:
    rng, chatter = examples.rng, [row["question"] for row in read_jsonl(data / "text" / "clinc150" / "train.jsonl.gz")]
    for one in asked(files("train")[examples.shard], worlds, each, rng):
        base = one.world.base
        if one.is_answerable:
            examples.add(base.catalog, one.annotation, most=rng.choice([6, 8, 12]), checked=0.55)
        else:
            examples.add_unanswerable(
                base.catalog, one.annotation, most=8, withheld=one.absent, is_guess=not one.absent
            )
        if not one.world.is_table and rng.random() < 0.3:
            _add_statement(examples, one.world)
        if rng.random() < 0.025:
            examples.add_unanswerable(
                base.catalog, Annotation(base.analyse(rng.choice(chatter))), most=6, is_guess=True
            )


def _add_statement(examples: Examples, world: World) -> None:
    """A fact in other words says the same. In another relation's words, or turned round, it does not."""
    rng, catalog, every = examples.rng, world.base.catalog, list(world.domain.relations.values())
    stored = world.domain.relations[rng.choice(list(world.names))]
    item, alike = (
        world.item(stored.id),
        [one for one in every if one.kind in ("text", "link") or one.kind == stored.kind],
    )
    if item is None or stored.kind == "flag":
        return
    thing, value, step = (
        rng.choice(world.things[stored.type]),
        world.value(stored),
        2 * item.column.relation + world.is_inverse(stored.id),
    )
    own = vector(words(world.names[stored.id]))
    others = [name for one in alike if one is not stored for name in one.names if name not in stored.names]
    nearest = sorted(rng.sample(others, min(12, len(others))), key=lambda name: -vector(words(name)) @ own)[:1]
    turned = [(rng.choice(stored.names), step ^ 1, False)] * (rng.random() < 0.3 and stored.values != [stored.type])
    for name, way, is_same in [
        (rng.choice(stored.names), step, True),
        *((name, step, False) for name in nearest),
        *turned,
    ]:
        ends = (value, thing) if name[0] == "^" else (thing, value)
        text = generation.sentence(generation.state(ends[0], name.lstrip("^"), ends[1]))
        reading = relation_linking.reading(catalog, thing, way, value)
        examples.add_check(Question(text, split(text), []), [reading], has_right=is_same)


def _framed(world: World, rng: random.Random) -> tuple[str, str]:
    """A question in a relation's own words."""
    relation = world.domain.relations[rng.choice(list(world.names))]
    name = rng.choice([world.names[relation.id]] * 3 + relation.names)
    if isinstance(relations.wording(name.lstrip("^")), relations.Verbal) or name[0] == "^":
        ends = [("QQS", None, relation.id), (None, "QQO", "*"), ("QQS", "QQO", "?"), ("QQS", "QQO", "")]
        thing, value, answer = rng.choice(ends)
        subject, object = (value, thing) if name[0] == "^" else (thing, value)
        like = world.value(relation) if name[0] != "^" and thing else None
        text = (
            generation.ask(subject, name.lstrip("^"), object, like=like)
            if answer
            else generation.state(subject, name.lstrip("^"), object) + "."
        )
        return relation.type, f"{text.replace('QQS', '{}').replace('QQO', '{' + relation.id + '}')} => {answer or '?'}"
    frame = rng.choice([frame for kinds, frame in _FRAMES if {"any", relation.kind} & set(kinds.split())])
    types = rng.choice([world.type_names[relation.type], *world.domain.types[relation.type].names[1:]])
    alike = (world.domain.relations[id] for id in world.names if id != relation.id)
    other = rng.choice([one for one in alike if (one.type, one.kind) == (relation.type, relation.kind)] or [relation])
    parts = {"ODD": rng.choice(_ODD), "REL": relation.id, "HEADING": words(name), "TYPES": types}
    parts |= {"LINK": rng.choice(_UNKNOWN_LINKS), "CLAUSE": rng.choice(_UNKNOWN_CLAUSES)}
    parts |= {"OTHER": other.id, "NEIGHBOUR": words(world.names[other.id].lstrip("^"))}
    return relation.type, re.sub("|".join(parts), lambda match: parts[match[0]], frame)


class _Asking:
    def __init__(self, world: World, type: str, line: str, rng: random.Random) -> None:
        self._world, self._type, self._rng = world, type, rng
        self._template, _, label = line.partition(" => ")
        self._answer, *self._clauses = label.split(" ; ")
        self._absent: list[Item] = []
        self._things = rng.sample(world.things[type], len(world.things[type]))
        if rng.random() < 0.05:  # someone that the base has never heard of
            self._things.append(rng.choice([one for one in world.domain.types[type].things if one not in self._things]))

    def asked(self) -> Asked:
        world, answer = self._world, self._answer
        if world.is_table and world.type_names[self._type] not in world.base.catalog.tables():
            raise UnfitError
        question, slots = self._filled()
        found = Annotation(
            question, mode={"?": "yes or no", "describe": "describe", "relate": "relate"}.get(answer, "list")
        )
        for slot, mention in slots:
            found.uses[mention] = self._use(slot)
        if answer == "none":
            found.mode = "yes or no" if _YES_OR_NO.match(question.text) else "list"
            if self._absent:
                raise UnfitError
            return Asked(world, found, False)
        if answer == "all":
            if not world.is_table:
                raise UnfitError
            found.mode = "describe"
            found.select(world.rows(self._type))
        elif found.mode == "list":
            found = self._selecting(found)
        for clause in self._clauses:
            self._clause(found, *clause.split())
        if world.is_a and found.parts.get(Item("")) and not found.group:
            self._name_the_kind(found)
        return Asked(world, found, not self._absent, tuple(self._absent))

    def _filled(self) -> tuple[Question, list[tuple[re.Match[str], Mention]]]:
        rng, text, spans, at = self._rng, "", [], 0
        for slot in _SLOT.finditer(self._template):
            text += self._template[at : slot.start()]
            value, at = self._value(slot), slot.end()
            spans.append((slot, len(text), len(text) + len(value)))
            text += value
        text += self._template[at:]
        style = rng.random()
        text = (
            text.lower()
            if style < 0.2
            else text[0].upper() + text[1:].rstrip("?") + "?" * (text[-1] != ".")
            if style < 0.55
            else text
        )
        question, slots = self._world.base.analyse(text), []
        for slot, start, end in spans:
            places = ((m, question.words[m.start].start, question.words[m.end - 1].end) for m in question.mentions)
            inside = [(b - a, m.sort != "unknown", -m.start, m) for m, a, b in places if start <= a and b <= end]
            if not inside and (slot[2] in self._world.names or not slot[2]):
                raise UnfitError
            slots += [(slot, max(inside, key=lambda one: one[:3])[3])] if inside else []
        if len(slots) < len(spans):
            raise UnfitError
        return question, slots

    def _value(self, slot: re.Match[str]) -> str:
        sort, id, grain, _ = slot.groups()
        rng, world = self._rng, self._world
        if sort in ("#", "count *"):
            return rng.choice(["2", "3", "5", "10", "two", "three", "five"])
        if sort == "#th":
            return rng.choice(["second", "second", "third", "2nd", "3rd", "fourth"])
        if sort or not id:
            if not self._things:
                raise UnfitError
            return self._as_typed(self._things.pop())
        relation = self._relation(id)
        known = [value for _, value in world.facts.get(id, [])]
        value = (
            rng.choice(known) if known and not slot[4].strip("!=") and rng.random() < 0.88 else world.value(relation)
        )
        if relation.kind == "date":
            day = date.fromisoformat(value)
            return day.strftime(rng.choice(_DATES[grain]))
        return self._as_typed(value) if relation.kind == "link" else value

    def _as_typed(self, name: str) -> str:
        parts = name.split()
        return (
            self._rng.choice(parts)
            if len(parts) == 2 and name.istitle() and parts[0] != "The" and self._rng.random() < 0.25
            else name
        )

    def _relation(self, id: str) -> Relation:
        if id not in self._world.domain.relations:
            raise UnfitError
        return self._world.domain.relations[id]

    def _hop(self, name: str) -> Hop:
        id = self._relation(name.lstrip("^")).id
        item = self._world.item(id)
        if item is None:
            if id in self._world.names:
                raise UnfitError  # it has no value, or the loader took it for the row's name
            self._absent.append(item := Item(f"absent {id}"))
        return item, name.startswith("^") != self._world.is_inverse(id)

    def _is_join(self, item: Item) -> bool:
        return bool(item.column and item.column.target and item.column.target != item.type)

    def _use(self, slot: re.Match[str]) -> Use | str:
        sort, id, _, op = slot.groups()
        if sort in ("#", "#th"):
            return "limit" if sort == "#" else "nth"
        if not id:
            return Use(self._world.rows(self._type), op=op or "=", aggregate=sort and "count")
        item, is_inverse = self._hop(id)
        if not sort and is_only_link(self._world.base.catalog, item):
            return Use(Item(item.column.target), op=op or "=")
        return Use(item, (("value", "owner"), ("same value", "same owner"))[bool(sort)][is_inverse], op or "=")

    def _selecting(self, found: Annotation) -> Annotation:
        rows = self._world.rows(self._type)
        for field in self._answer.split(" , "):
            *how, path = field.split()
            aggregate, hops = (
                _AGGREGATES[how[0]] if how else None,
                [self._hop(name) for name in path.split("/") if name != "*"],
            )
            if hops[1:] and (
                self._absent or (self._world.is_table and not all(item.column.target for item, _ in hops[:-1]))
            ):
                raise UnfitError
            [(mention, use), *others] = list(found.uses.items()) or [(None, None)]
            is_chain = (
                isinstance(use, Use)
                and not others
                and use.op == "="
                and not self._clauses
                and " , " not in self._answer
            )
            if (
                is_chain
                and not self._absent
                and not any(self._is_join(item) for item, _ in [(use.item, 0), *hops])
                and (use.item.column or use.item == rows)
            ):
                start = {"value": [True], "owner": [False], "same value": [False, True], "same owner": [True, False]}
                whole = [(use.item, way) for way in start[use.bearing] if use.item.column] + hops
                if 0 < len(whole) <= 3:
                    return chain(found.question, mention, whole, rows, aggregate)
            found.select(self._end(found, hops), aggregate)
        return found

    def _end(self, found: Annotation, hops: list[Hop]) -> Item:
        """The item at the end of a path from the rows. Joins are left to the assembly."""
        end, seen = self._world.rows(self._type), {self._world.rows(self._type).type}
        for place, (item, backward) in enumerate(hops, 1):
            is_join, end = self._is_join(item), item
            if is_join:
                end = Item(item.type if backward else item.column.target)
                if end.type in seen:
                    raise UnfitError
                seen.add(end.type)
            elif backward:
                found.play(item, backward=True)
            if not is_only_link(self._world.base.catalog, item) if is_join else place < len(hops):
                if found.via:
                    raise UnfitError
                found.via = item
        return end

    def _clause(self, found: Annotation, word: str, *rest: str) -> None:
        if word == "or":
            found.either = True
            return
        hops = [] if rest[-1] == "*" else [self._hop(rest[-1])]
        if word in _TESTS:
            if rest[1:] and (self._absent or not self._world.is_table):
                raise UnfitError
            other = self._hop(rest[0])[0] if rest[1:] else None
            found.play(hops[0][0], test=_TESTS[word], backward=hops[0][1], operand=other)
        elif word == "group":
            found.group = self._end(found, hops)
        else:
            found.ranking = Ranking(self._end(found, hops), _ORDERS[word], _AGGREGATES[rest[0]] if rest[1:] else None)

    def _name_the_kind(self, found: Annotation) -> None:
        """Where the graph says what each thing is, "which books" is a condition."""
        catalog = self._world.base.catalog
        kind = catalog.graph.entities.find(self._type)
        for mention in found.question.mentions:
            if kind in mention.entities and not any(map(mention.overlaps, found.uses)) and self._answer.endswith("*"):
                found.uses[mention] = Use(Item("", catalog.untyped(catalog.graph.relations.find(self._world.is_a))))
                return
