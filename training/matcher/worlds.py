"""Small random tables and graphs, made from the model-written domains."""

import csv
import random
import tempfile
from dataclasses import dataclass, field
from datetime import date, timedelta
from pathlib import Path

import askback
from askback.qa.schema_linking import Item, name_column
from training.matcher.bases import Base

FOLDER = Path(__file__).parent / "domains"
FILLED = 0.88  # the share of cells that have a value
IS_A = ("type", "is a", "instance of", "kind", "is")


@dataclass
class Relation:
    id: str
    type: str
    names: list[str]  # ^ marks one that runs from the value to the thing
    kind: str  # text, link, number, year, date or flag
    values: list[str]
    many: bool


@dataclass
class Type:
    names: list[str]
    things: list[str] = field(default_factory=list)
    questions: list[str] = field(default_factory=list)


@dataclass
class Domain:
    name: str
    types: dict[str, Type] = field(default_factory=dict)
    relations: dict[str, Relation] = field(default_factory=dict)


def read_domain(path: Path) -> Domain:
    domain, type = Domain(path.stem), ""
    for line in filter(None, map(str.strip, path.read_text(encoding="utf-8").splitlines())):
        if line.startswith("=="):
            type, *others = line[3:].split(" | ")
            domain.types[type] = Type([type, *others])
        elif line.startswith("names:"):
            domain.types[type].things = line[7:].split(", ")
        elif line.startswith("--"):
            names, _, values = line[3:].partition(" : ")
            id, *others = names.split(" | ")
            first, *rest = values.split()
            kind = "link" if first == "->" else first if first in ("number", "year", "date", "flag") else "text"
            listed = values.split(", ") if kind == "text" else [" ".join(rest)] if kind == "link" else rest
            domain.relations[id.rstrip("*")] = Relation(
                id.rstrip("*"), type, [id.rstrip("*"), *others], kind, listed, id[-1] == "*"
            )
        else:
            domain.types[type].questions.append(line)
    return domain


class World:
    """Some of a domain's things and relations, each under one of its names."""

    def __init__(self, domain: Domain, rng: random.Random) -> None:
        self.domain, self._rng, self.is_table = domain, rng, rng.random() < 0.5
        share, size = rng.choice([0.25, 0.5, 0.8, 0.8, 1, 1]), rng.choice([2, 3, 5, 7, 7])
        self.things = {
            id: rng.sample(type.things, min(size + self.is_table, len(type.things) - 1))
            for id, type in domain.types.items()
        }
        self.type_names = {id: rng.choice(type.names) for id, type in domain.types.items()}
        kept = [one for one in domain.relations.values() if rng.random() < share] or [*domain.relations.values()][:2]
        self.names = {one.id: self._name(one) for one in kept}
        self.facts = {
            one.id: [(thing, value) for thing in self.things[one.type] for value in self._values(one, thing)]
            for one in kept
        }
        self.is_a = rng.choice(IS_A) if not self.is_table and rng.random() < 0.25 else None
        kb = askback.KnowledgeBase()
        (self._load if self.is_table else self._tell)(kb)
        self.base = Base(kb)
        self.is_named = all(name_column(self.base.catalog, table) for table in self.base.catalog.tables())

    def value(self, relation: Relation) -> str:
        rng = self._rng
        if relation.kind in ("number", "year"):
            low, high, *unit = relation.values
            number = str(round(rng.uniform(float(low), float(high)), 1 if "." in low + high else None))
            return f"{unit[0]}{number}" if unit[:1] in (["$"], ["£"], ["€"]) else " ".join([number, *unit])
        if relation.kind == "date":
            return str(date(2015, 1, 1) + timedelta(rng.randrange(4000)))
        return rng.choice(
            self.things[relation.values[0]] if relation.kind == "link" else relation.values or ["yes", "no"]
        )

    def rows(self, type: str) -> Item:
        return Item(self.type_names[type] if self.is_table else "")

    def item(self, id: str) -> Item | None:
        """None if the relation is not in this world."""
        catalog, name = self.base.catalog, self.names.get(id, "").lstrip("^")
        if not self.is_table:
            relation = catalog.graph.relations.find(name) if name else None
            return None if relation is None else Item("", catalog.untyped(relation))
        type = self.type_names[self.domain.relations[id].type]
        columns = catalog.columns(type) if type in catalog.tables() else []
        return next((Item(type, one) for one in columns if one.heading == name and one.role != "name"), None)

    def is_inverse(self, id: str) -> bool:
        return self.names.get(id, "").startswith("^")

    def _name(self, relation: Relation) -> str:
        name = self._rng.choice([one for one in relation.names if not (self.is_table and one[0] == "^")])
        return name.title() if self.is_table and name.islower() and self._rng.random() < 0.3 else name

    def _values(self, relation: Relation, thing: str) -> list[str]:
        count = self._rng.choice([1, 2]) if relation.many and not self.is_table else 1
        values = dict.fromkeys(self.value(relation) for _ in range(count))
        return [value for value in values if value != thing and self._rng.random() < FILLED]

    def _tell(self, kb: askback.KnowledgeBase) -> None:
        for id, facts in self.facts.items():
            name = self.names[id]
            kb.tell((value, name[1:], thing) if name[0] == "^" else (thing, name, value) for thing, value in facts)
        if self.is_a:
            kb.tell((thing, self.is_a, type) for type, things in self.things.items() for thing in things)

    def _load(self, kb: askback.KnowledgeBase) -> None:
        with tempfile.TemporaryDirectory() as folder:
            for type, things in self.things.items():
                ids = [id for id in self.names if self.domain.relations[id].type == type]
                cells = [dict(self.facts[id]) for id in ids]
                rows = [[self._rng.choice(["name", "Name", f"{type} name", type]), *(self.names[id] for id in ids)]]
                rows += ([thing, *(cell.get(thing, "") for cell in cells)] for thing in things)
                if self._rng.random() < 0.2:
                    rows = [[100 + at if at else "id", *row] for at, row in enumerate(rows)]
                with Path(folder, f"{self.type_names[type]}.csv").open("w", encoding="utf-8", newline="") as file:
                    csv.writer(file).writerows(rows) if ids else file.write("")
                if not ids:
                    Path(file.name).unlink()
            kb.load(folder)
