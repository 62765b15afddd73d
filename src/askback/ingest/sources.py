"""Which source a file is, and what its user has said about how to read it."""

import json
import os
from dataclasses import asdict, dataclass, field
from typing import Any

from askback.entries import Kind
from askback.formats import Contents
from askback.formats.wide import original_name
from askback.graph import fold
from askback.ingest.tables import Sheet, StoredSheet
from askback.ledger import Draft, Notes, Records


@dataclass
class Kept:
    """A SOURCE entry's second text. The latest entry of a source counts."""

    columns: list[str] = field(default_factory=list)
    tables: dict[str, dict[str, Any]] = field(default_factory=dict)  # settings, by the table's title
    paths: list[str] = field(default_factory=list)  # of files that took this source's place


class Register:
    """The sources that were loaded, and not since removed."""

    def __init__(self, records: Records) -> None:
        with records.lock:
            records.refresh()
            entries, _ = Notes(records, Kind.SOURCE).catch_up()
            self._kept = {records.graph.origins.of(e.sequence).source: Kept(**json.loads(e.second)) for e in entries}
        self._taken_over = {path: name for name, kept in self._kept.items() for path in kept.paths}
        self._by_original = {original_name(name): name for name in self._kept if name}

    def __contains__(self, source: str | None) -> bool:
        return source in self._kept

    def resolve(self, name: str) -> str:
        """A source may be given by its name, or by a path to its file as that was given to `load`."""
        for spelling in (name, os.path.realpath(name)):
            if spelling in self._kept or spelling in self._taken_over:
                return spelling if spelling in self._kept else self._taken_over[spelling] or name
        return name

    def within(self, folder: str) -> list[str]:
        """The sources that came from a folder, given its real path or its name."""
        return [name for name in self._kept if name and name.startswith((folder + os.sep, f"{folder}/"))]

    def kept(self, source: str | None) -> Kept:
        return self._kept.get(source) or Kept() if source else Kept()

    def keep(self, draft: Draft, kept: Kept) -> None:
        """Note the draft's source, if it is new or is now read otherwise."""
        if (source := draft.origin.source) and self._kept.get(source) != kept:
            draft.add(Kind.SOURCE, source, json.dumps(asdict(kept), ensure_ascii=False))

    def earlier_version(self, file: Contents, sheets: list[Sheet], stored: list[StoredSheet]) -> str | None:
        """The source of which a new file seems an edited copy: by its name, as `staff (1).xlsx`, or by its rows."""
        if file.source is None or file.source in self:
            return None
        copied = self._by_original.get(original_name(file.source))
        return copied or next((old.source for new in sheets for old in stored if _is_edited(new, old)), None)


def _is_edited(new: Sheet, old: StoredSheet) -> bool:
    common = [heading for heading in new.header if heading in old.header]
    larger = max(len(new), len(old))
    if len(common) < max(2, 0.8 * max(len(new.columns), len(old.columns))) or 2 * min(len(new), len(old)) <= larger:
        return False

    def rows(sheet: Sheet, headings: list[str]) -> set[str]:
        return set(map(fold, sheet.joined([sheet.header.index(heading) for heading in headings])))

    own = [column.heading for column in new.columns if column.role != "value" and column.heading in common]
    if not new.name_columns or not own:
        return 2 * len(rows(new, common) & rows(old, common)) > larger
    return 2 * len(rows(new, own) & rows(old, own)) > larger and rows(new, common) != rows(old, common)
