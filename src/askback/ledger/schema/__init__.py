"""The types of things, their columns, and what each column's values mean."""

from askback.ledger.schema.schema import Column, Schema

__all__ = ["Column", "Schema"]
