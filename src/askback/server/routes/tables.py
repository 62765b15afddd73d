"""Each type of thing, as a table."""

from typing import Annotated

from fastapi import APIRouter, HTTPException, Query
from pydantic import Field

from askback.search import entities
from askback.server.replies import Page, Value
from askback.server.requests import Name, Paged, Paging
from askback.server.visits import Anyone, reads

router = APIRouter(prefix="/api", tags=["Browsing"])


class Type(Value):
    name: str
    rows: int


class RowsWanted(Paging):
    type: Name
    sort: Name | None = Field(default=None, description="A column's heading. By default, as in the file.")
    descending: bool = False


class Row(Value):
    key: str
    cells: list[list[entities.Cell]] = Field(description="Each column's values.")


class Rows(Page[Row]):
    columns: list[str]


@router.get("/types")
@reads
def types(visit: Anyone, paging: Paged) -> Page[Type]:
    """The tables, then the classes that facts name."""
    version = visit.version()
    with visit.kb.parts() as parts:
        view = parts.view(visit.speaker)
        names = parts.schema.types(view)
        shown = [Type(name=name, rows=len(parts.schema.members(view, name))) for name in paging.cut(names)]
    return paging.page(shown, len(names), version=version)


@router.get("/rows")
@reads
def rows(visit: Anyone, wanted: Annotated[RowsWanted, Query()]) -> Rows:
    """A type's members, with their values as they are now."""
    with visit.kb.parts() as parts:
        view, schema = parts.view(visit.speaker), parts.schema
        if wanted.type not in schema.types(view):
            raise HTTPException(404, "There is no such table. It may have been removed.")
        columns = schema.columns(view, wanted.type)
        if by := next((column for column in columns if column.heading == wanted.sort), None):
            ids = entities.sorted_rows(schema, view, by, descending=wanted.descending)
        else:
            ids = schema.members(view, wanted.type).tolist()
        shown = [
            Row(key=view.graph.entities.key(id), cells=[entities.cells(schema, view, column, id) for column in columns])
            for id in wanted.cut(ids)
        ]
    return Rows(**dict(wanted.page(shown, len(ids))), columns=[column.heading for column in columns])
