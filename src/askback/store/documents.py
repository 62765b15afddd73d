"""Small JSON values that the fronts keep beside the ledger: conversations, tokens, jobs. They are not knowledge."""

import json
from typing import Any

from sqlalchemy import ColumnElement, delete, select

from askback.store.database import Database
from askback.store.tables import documents

TOKENS = "tokens"  # the one collection that erasing leaves alone: a server with no tokens is open to all


class Documents:
    def __init__(self, database: Database, collection: str) -> None:
        self._database = database
        self._collection = collection

    def get(self, key: str) -> Any:
        with self._database.connection() as connection:
            body = connection.scalar(select(documents.c.body).where(self._is(key)))
        return None if body is None else json.loads(body)

    def items(self) -> list[tuple[str, Any]]:
        query = select(documents.c.key, documents.c.body).where(documents.c.collection == self._collection)
        with self._database.connection() as connection:
            return [(key, json.loads(body)) for key, body in connection.execute(query.order_by(documents.c.key))]

    def put(self, key: str, value: Any) -> None:
        upsert = "ON CONFLICT (collection, key) DO UPDATE SET body = excluded.body"
        self._database.insert(documents, [(self._collection, key, json.dumps(value, ensure_ascii=False))], upsert)

    def delete(self, key: str) -> None:
        with self._database.connection() as connection:
            connection.execute(delete(documents).where(self._is(key)))

    def _is(self, key: str) -> ColumnElement[bool]:
        return (documents.c.collection == self._collection) & (documents.c.key == key)
