"""Small JSON values that the fronts keep beside the ledger: conversations, tokens, jobs. They are not knowledge."""

import json
from typing import Any

from sqlalchemy import delete, select

from askback.ledger.sql.backlog import Backlog
from askback.ledger.sql.database import Database, Pause
from askback.ledger.sql.tables import documents, head

TOKENS = "tokens"  # the one collection that erasing leaves alone: a server with no tokens is open to all


class Documents:
    def __init__(self, database: Database, backlog: Backlog, collection: str) -> None:
        self._database = database
        self._backlog = backlog
        self._collection = collection

    @property
    def are_at_hand(self) -> bool:
        """Whether `get` takes microseconds, and never waits for a network or another thread."""
        return self._database.is_sqlite and not self._database.is_in_memory

    def get(self, key: str) -> Any:
        if (posted := self._backlog.documents.get((self._collection, key))) is not None:
            return json.loads(posted)
        mark = self._database.mark  # plain SQL, since a server does this on every request
        query = f"SELECT body FROM {documents.name} WHERE collection = {mark} AND key = {mark}"
        rows = self._database.run(query, (self._collection, key))
        return json.loads(rows[0][0]) if rows else None

    def items(self) -> list[tuple[str, Any]]:
        query = select(documents.c.key, documents.c.body).where(documents.c.collection == self._collection)
        with self._database.connection() as connection:
            return [(key, json.loads(body)) for key, body in connection.execute(query.order_by(documents.c.key))]

    def put(self, key: str, value: Any) -> None:
        upsert = "ON CONFLICT (collection, key) DO UPDATE SET body = excluded.body"
        with self._database.transaction(exclusive=False):
            self._database.insert(documents, [(self._collection, key, json.dumps(value, ensure_ascii=False))], upsert)

    def post(self, key: str, value: Any) -> None:
        """As `put`, or with None as `delete`, but it never waits for another writer. `get` sees it at once."""
        place, body, epoch = (self._collection, key), json.dumps(value), self._epoch()
        waiting = self._backlog.documents

        def write(pause: Pause) -> None:
            with self._database.transaction(pause, exclusive=False):
                if value is None or self._epoch() != epoch:  # it may repeat what has been erased since
                    self.delete(key)
                else:
                    self.put(key, json.loads(body))
            if waiting.get(place) is body:
                waiting.pop(place, None)

        waiting[place] = body
        self._backlog.do(write, at_once=not self._database.in_transaction)

    def delete(self, key: str) -> None:
        with self._database.transaction(exclusive=False), self._database.connection() as connection:
            connection.execute(delete(documents).filter_by(collection=self._collection, key=key))

    def _epoch(self) -> int:
        return self._database.run(f"SELECT epoch FROM {head.name}")[0][0]


def texts_in(value: Any) -> list[str]:
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list):
        return [text for item in value for text in texts_in(item)]
    return [value] if isinstance(value, str) else []
