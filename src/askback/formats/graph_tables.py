"""The tables that graph tools write: Neo4j's, Neptune's and Gephi's nodes and edges, KGTK, and SPARQL results.

Edges are rewritten as a plain table of triples, and nodes as a wide table whose ids are the keys that edges use.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain

from askback.errors import InputError
from askback.formats import headings
from askback.formats.contents import Collector
from askback.formats.layout import Row
from askback.formats.wide import SEVERAL, Settings, Table

_TYPED = re.compile(
    r"(?P<name>.*?):(?P<type>ID|START_ID|END_ID|LABEL|TYPE|IGNORE|(?i:int|long|float|double|bool(ean)?|byte|short|char"
    r"|string|point|(local)?(date)?(time)?|duration))(\((?P<space>.*)\))?(?P<list>\[\])?(\{.*\})?"
)
_NEPTUNE = {"~id": ":ID", "~label": ":LABEL", "~from": ":START_ID", "~to": ":END_ID"}
_ABOUT_NODES = re.compile(r"(?i)node|vert(ex|ices)")
_ABOUT_EDGES = re.compile(r"(?i)edge|link|relation|graph|network")
_QUOTED = re.compile(
    r"""(['"])(.*)\1(?:@(?P<language>[\w-]+)|\^\^\S+)?|<(\w+:\S+)>|\^(\d{4}-\d\d-\d\d)T.*""", re.DOTALL
)
_NAMING = ("label", "name", "alias", "description")
_DIRECTIONS = {"directed", "undirected", "mixed", ""}


def as_triples(sample: list[Row], rest: Iterator[Row], title: str, into: Collector) -> Iterator[Row] | None:
    """The rows of an edge file under the usual headings, or None for another sort of table."""
    (line, header), body = sample[0], sample[1:]
    words, rows = [headings.plain(heading) for heading in header], chain(body, rest)
    fields = [_field(heading) for heading in header]
    types = [field["type"] if field else "" for field in fields]
    if {"node1", "label", "node2"} <= set(header):
        return chain([(line, list(headings.TRIPLE))], _kgtk(header, rows, into))
    if "START_ID" in types and "END_ID" in types:
        ends = [types.index("START_ID"), types.index("END_ID")]
        spaces = [fields[at]["space"] for at in ends]  # type: ignore[index]
        relation = next((at for at, type in enumerate(types) if type in ("TYPE", "LABEL")), None)
        plain = [field["name"] or field["type"] if field else own for field, own in zip(fields, header, strict=True)]
        return _edges(line, plain, rows, ends, spaces, relation, None, title)
    if "source" not in words or "target" not in words:
        return None

    def column(word: str) -> set[str]:
        return (
            {cells[words.index(word)].strip().lower() for _, cells in body if len(cells) == len(words)}
            if word in words
            else set()
        )

    direction = words.index("type") if column("type") and column("type") <= _DIRECTIONS else None
    if direction is None and (headings.find_roles(header) or not ("weight" in words or is_about_edges(title))):
        return None
    named = (word for word in ("relation", "relationship", "interaction", "kind", "label") if column(word) - {""})
    relation = next(map(words.index, named), None)
    ends = [words.index("source"), words.index("target")]
    return _edges(line, header, rows, ends, [None, None], relation, direction, title)


def as_nodes(table: Table, into: Collector) -> Table:
    """A wide table as its tool meant it, if it is a node file or the result of a query."""
    fields = [_field(heading) for heading in table.header]
    if any(field and field["type"] == "ID" for field in fields):
        return _typed_nodes(table, fields)
    words = [headings.plain(heading) for heading in table.header]
    if "id" in words and (_ABOUT_NODES.search(table.title) or table.header[:2] == ["Id", "Label"]):
        name = [table.header[words.index("label")]] if "label" in words and "name" not in words else None
        return replace(
            table, settings=Settings(key=[table.header[words.index("id")]], name=name, shared_ids=True, joins_rows=True)
        )
    is_a_result = any(heading.startswith("?") or re.fullmatch(r"[a-z]\w*Label", heading) for heading in table.header)
    return _query_result(table, into) if is_a_result else table


def is_about_edges(title: str) -> bool:
    return bool(_ABOUT_EDGES.search(title))


def _field(heading: str) -> re.Match[str] | None:
    field = _TYPED.fullmatch(_NEPTUNE.get(heading.strip(), heading.strip()[:200]))
    return field if field and field["type"] else None


def _in_space(id: str, space: str | None) -> str:
    """Neo4j lets a person and a film each have the id 1."""
    return f"{space} {id.strip()}" if space and id.strip() else id


def _edges(
    line: int,
    header: Sequence[str],
    rows: Iterator[Row],
    ends: list[int],
    spaces: list[str | None],
    relation: int | None,
    direction: int | None,
    title: str,
) -> Iterator[Row]:
    """An edge with no type of its own is named after its file."""
    usual = "linked to" if is_about_edges(title) or title == "row" else title
    others = [at for at in range(len(header)) if at not in (*ends, relation, direction)]
    yield line, [*headings.TRIPLE, *(header[at] for at in others)]
    for line, cells in rows:
        if len(cells) != len(header) or not any(cells):
            yield line, cells if len(cells) != len(others) + 3 else cells[:1]  # to be refused, as any ragged row is
            continue
        start, end = (_in_space(cells[at], space) for at, space in zip(ends, spaces, strict=True))
        type, more = (relation is not None and cells[relation].strip()) or usual, [cells[at] for at in others]
        yield line, [start, type, end, *more]
        if direction is not None and cells[direction].strip().lower() == "undirected":
            yield line, [end, type, start, *more]


def _kgtk(header: list[str], rows: Iterator[Row], into: Collector) -> Iterator[Row]:
    """An edge that gives a label, an alias or a description gives a name. English comes first."""
    names: list[tuple[bool, bool, str, str, str]] = []
    if unread := [
        heading
        for heading in header
        if heading not in ("id", "node1", "label", "node2") and not heading.endswith(";label")
    ]:
        into.contents.remarks.append(f"Beside the triples, these columns are not read: {', '.join(unread)}.")
    for line, cells in rows:
        if len(cells) != len(header):
            yield line, cells[:1]
            continue
        row = dict(zip(header, cells, strict=True))
        quoted = _QUOTED.fullmatch(row["node2"])
        if row["label"] in _NAMING and quoted:
            is_foreign = not (quoted["language"] or "en").startswith("en")
            name, description = ("", quoted[2]) if row["label"] == "description" else (quoted[2], "")
            names.append((row["label"] in _NAMING[2:], is_foreign, row["node1"], name, description))
        else:
            yield line, [row["node1"], row["label"], _unquoted(row["node2"])]
        names += [
            (False, False, row[h[:-6]], _unquoted(row[h]), "")
            for h in header
            if h.endswith(";label") and row[h] and h[:-6] in row
        ]
    for *_, key, name, description in sorted(names, key=lambda name: name[:2]):
        try:
            into.add_name(key, name or "", description or "")
        except InputError as error:
            raise into.error(str(error)) from None


def _unquoted(cell: str) -> str:
    """A literal, an IRI or a date, as N-Triples and KGTK write them."""
    quoted = _QUOTED.fullmatch(cell)
    return re.sub(r"""\\(['"|\\])""", r"\1", quoted[2] or quoted[4] or quoted[5] or "") if quoted else cell


def _typed_nodes(table: Table, fields: list[re.Match[str] | None]) -> Table:
    header, columns, key, remarks = [], [], [], []
    for heading, field, cells in zip(table.header, fields, table.columns, strict=True):
        if field and field["type"] == "IGNORE":
            remarks.append(f"The column {heading} is not read, as it asks.")
            continue
        if field and field["type"] == "ID":
            key, cells = [field["name"] or "id"], [_in_space(cell, field["space"]) for cell in cells]
        elif field and (field["type"] == "LABEL" or field["list"]):
            cells = [SEVERAL.join(filter(None, map(str.strip, cell.split(";")))) for cell in cells]
        header.append(heading if not field else "type" if field["type"] == "LABEL" else field["name"] or "id")
        columns.append(cells)
    settings = Settings(key=key, shared_ids=True, joins_rows=True)
    return Table(table.title, header, columns, settings, table.decimal, remarks=remarks)


def _query_result(table: Table, into: Collector) -> Table:
    """`cityLabel` names the IRIs of `city`, or stands for them. A row comes again for each further value."""
    is_written_as_rdf = table.header[0].startswith("?")
    columns = {
        heading.removeprefix("?"): list(map(_unquoted, cells)) if is_written_as_rdf else cells
        for heading, cells in zip(table.header, table.columns, strict=True)
    }
    labels = [heading for heading in columns if heading.endswith("Label") and not heading.endswith("AltLabel")]
    subject = next(iter(columns)).removesuffix("Label")
    has_iris = all(re.match(r"https?://", cell) for cell in columns.get(subject, [""]))
    if not has_iris and not is_written_as_rdf and (not labels or labels[0] != next(iter(columns))):
        return table
    for label in labels:
        variable = label.removesuffix("Label")
        if variable not in columns:
            columns = {variable if heading == label else heading: cells for heading, cells in columns.items()}
        elif variable != subject:
            for key, called in dict(zip(columns[variable], columns.pop(label), strict=True)).items():
                if key and called and key != called:
                    into.add_name(key, called)
    name = [f"{subject}Label"] if f"{subject}Label" in columns else [] if has_iris else [subject]
    settings = Settings(key=[subject] if has_iris else [], name=name, shared_ids=has_iris, joins_rows=True)
    is_untitled = re.fullmatch(r"(?i)query|results?|sparql|row", table.title) and subject != "item"
    return Table(
        subject if is_untitled else table.title, list(columns), list(columns.values()), settings, table.decimal
    )
