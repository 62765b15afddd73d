"""Long work. Each call returns a job at once; ask for the job until its state is done or failed."""

from contextlib import ExitStack
from pathlib import PureWindowsPath
from typing import Annotated, Any, Literal

from fastapi import APIRouter, HTTPException, Query, Request
from pydantic import Field, Json

from askback import limits
from askback.server.jobs import Job, Kind
from askback.server.replies import Page
from askback.server.requests import Body, Id, Name, Paged, Triple
from askback.server.visits import Expert, Visit, glances, on, writes

_FILE = {"required": True, "content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}}

router = APIRouter(prefix="/api", tags=["Jobs"])


class Loading(Body):
    name: str = Field(min_length=1, max_length=255, description="The file's name. It tells the format and the source.")
    names: bool = Field(
        default=False, description="The file gives keys their names: key, name and perhaps description."
    )
    format: Name | None = None
    columns: Name | None = Field(default=None, description="Which columns are the subject, relation and object.")
    encoding: Name | None = None
    skip_bad_rows: bool = False
    reload: Literal["replace", "append"] | None = None
    source: Name | None = Field(default=None, description="The source that it is, or replaces. By default, its name.")
    dry_run: bool = Field(default=False, description="Report what it would do, and store nothing.")
    tables: Json[dict[str, dict[str, Any]]] | None = Field(
        default=None, description="How to read each table, by its type, as JSON. It is kept for the source's reloads."
    )


class Training(Body):
    held_out: list[Triple] | None = None
    negatives: list[Triple] | None = None
    seconds: float | None = Field(default=None, gt=0)
    seed: int = Field(default=0, ge=0, lt=2**32)
    device: Literal["cpu", "cuda"] = "cpu"


class Evaluating(Body):
    triples: list[Triple]
    also_true: list[Triple] = Field(default=[])


@router.post("/load", status_code=202, max_body_size=limits.FILE_BYTES, openapi_extra={"requestBody": _FILE})
async def load(visit: Expert, options: Annotated[Loading, Query()], request: Request) -> Job:
    """Load the file that is the request's body: all of it, or nothing."""
    if request.headers.get("content-type", "").startswith("multipart/"):
        raise HTTPException(415, "Send the file itself as the body, as curl's --data-binary does, and not a form.")
    jobs = visit.service.jobs
    name = limits.check_text(PureWindowsPath(options.name).name, "file's name", limits.NAME_CHARACTERS)
    with ExitStack() as unless_submitted:
        order = jobs.order("load", **options.model_dump() | {"name": name, "speaker": visit.speaker})
        unless_submitted.enter_context(order)
        async for block in request.stream():
            order.write(block)
        job = await on(visit.service.writing, jobs.submit, "load", order, visit.name, name)
        unless_submitted.pop_all()
    return job


@router.post("/train", status_code=202)
@writes
def train(visit: Expert, body: Training | None = None) -> Job:
    """Fit the embeddings, the ranker and the probabilities. The server also does so when enough has changed."""
    return _submit(visit, "train", body or Training())


@router.post("/evaluate", status_code=202)
@writes
def evaluate(visit: Expert, body: Evaluating) -> Job:
    """Filtered MR, MRR and Hits@k on true triples that are not stored."""
    return _submit(visit, "evaluate", body)


@router.get("/jobs")
@glances
def jobs(visit: Expert, paging: Paged) -> Page[Job]:
    """The latest jobs of every server on this knowledge base, newest first."""
    found = _all(visit)
    return paging.page(paging.cut(found), len(found))


@router.get("/jobs/{id}")
@glances
def job(visit: Expert, id: Id) -> Job:
    """A job's progress and, at the end, its result."""
    for found in _all(visit):
        if found.id == id:
            return found
    raise HTTPException(404, "There is no job with that id. Only the latest are kept.")


def _submit(visit: Visit, kind: Kind, body: Body) -> Job:
    return visit.service.jobs.submit(kind, visit.service.jobs.order(kind, **body.model_dump()), visit.name)


def _all(visit: Visit) -> list[Job]:
    return visit.service.jobs.all()
