"""What phrases have been said to mean: in this conversation, or in a wording entry."""

import json
from typing import Any, Literal

from askback.entries import Entry, Kind
from askback.ledger import Notes, Records
from askback.qa.context import Context

# A "relation" phrase says the same as the relation, and an "asking" one only asks for it.
# A "template" is a whole question with its name left out.
Sort = Literal["entity", "relation", "asking", "template"]

NOTHING = ""  # the user chose none of the options


def meaning(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)


class Remembered:
    def __init__(self, records: Records) -> None:
        self._records = records
        self._notes = Notes(records, Kind.WORDING)
        self._entries: dict[tuple[str, str], list[Entry]] = {}

    def get(self, sort: Sort, phrase: str, context: Context) -> Any:
        """The latest meaning that serves the speaker, `NOTHING`, or None if the phrase was never explained."""
        if sort in ("entity", "relation") and phrase in context.chosen:
            return context.chosen[phrase] and json.loads(context.chosen[phrase])
        added, retracted = self._notes.catch_up()
        for entry in added:
            self._entries.setdefault((entry.third, entry.first), []).append(entry)
        for entry in retracted:
            self._entries[entry.third, entry.first].remove(entry)
        entries = reversed(self._entries.get((sort, phrase), []))
        found = next((entry for entry in entries if self._records.serves(entry.sequence, context.speaker)), None)
        return None if found is None else found.second and json.loads(found.second)
