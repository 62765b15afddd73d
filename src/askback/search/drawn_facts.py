"""What has become of the facts that were drawn from passages. A passage must not go on saying what was taken back."""

from collections import defaultdict
from collections.abc import Sequence

from askback.entries import Entry, Kind
from askback.formats.documents import sentences
from askback.graph import View
from askback.ledger import Records
from askback.search.corpus import Item


def brought_up_to_date(records: Records, view: View, items: Sequence[Item]) -> list[Item]:
    """Each passage without its forgotten sentences, and with a note of those whose facts have ended or been denied."""
    parts: defaultdict[int | None, list[Entry]] = defaultdict(list)
    level = [item.id for item in items if item.kind != "observation"]
    while level:
        found = records.ledger.entries_about(level)
        for entry in found:
            parts[entry.about].append(entry)
        level = [entry.sequence for entry in found if entry.kind in (Kind.TEXT, Kind.TOLD, Kind.DENIED)]

    def below(whole: Entry) -> list[Entry]:
        return [entry for part in parts[whole.sequence] for entry in (part, *below(part))]

    def is_reversed(entry: Entry) -> bool:
        ids = view.ids(entry[2:5]) if entry.kind <= Kind.DENIED else None
        return ids is not None and view.holds(ids) is not (entry.kind == Kind.TOLD)  # type: ignore[arg-type]

    def current(item: Item) -> Item:
        for sentence in (part for part in parts[item.id] if part.kind == Kind.TEXT):
            if item.kind == "pair":  # its clauses are worded anew, so they say nothing of any one sentence
                item = (
                    item._replace(outdated=tuple(sentences.split(item.text)))
                    if any(map(is_reversed, below(sentence)))
                    else item
                )
            elif any(entry.kind == Kind.RETRACTION for entry in parts[sentence.sequence]):
                item = item._replace(text=item.text.replace(sentence.first, "").strip())
            elif any(map(is_reversed, below(sentence))):
                item = item._replace(outdated=(*item.outdated, sentence.first))
        return item

    return list(map(current, items))
