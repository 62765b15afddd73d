"""The typed query that English is read into, its executor, and its wording."""

from askback.query.catalog import Catalog, Step
from askback.query.execution import Result, run
from askback.query.logical_form import Condition, Either, Field, Query

__all__ = ["Catalog", "Condition", "Either", "Field", "Query", "Result", "Step", "run"]
