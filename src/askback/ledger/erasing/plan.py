"""What an erasure takes: what was selected, the words that it came from, and whatever repeats it."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np

from askback.entries import Entry, Kind
from askback.graph import codes
from askback.ledger.erasing import rows
from askback.ledger.erasing.entity import EntitySearch
from askback.ledger.erasing.findings import GROUPINGS, PROSE, QUOTABLE, SHOWN, Findings, strings_in, texts_of
from askback.ledger.erasing.mentions import Mention, Mentions
from askback.ledger.erasing.passages import Cells, Spans, is_within
from askback.ledger.erasing.traces import Traces
from askback.ledger.forgetting import Selection, rows_of, said_by, wholes_of
from askback.ledger.records import Records
from askback.ledger.sql.documents import TOKENS, texts_in
from askback.values import Erasure, Pattern

LISTED = 1000  # of each list in the report
FILES_NAMED = 5


class Plan:
    def __init__(self, records: Records, selection: Selection, sentences: Spans, links: Iterable[int] = ()) -> None:
        """`links` are other sources' assertions that name the rows of a table which goes."""
        self._records, self._graph, self._selection = records, records.graph, selection
        self._found = found = Findings(records, sentences)
        self.deletion = found.deletion
        found.take_rows(np.union1d(selection.rows(self._graph), self._graph.assertions.rows_at(links)))
        found.notes.update(rows_of(records, selection) if selection.names_facts else said_by(records, selection))
        self._mentions: Mentions | None = None
        self._is_whole_entity = isinstance(selection.what, str) and not selection.names_origin
        if self._is_whole_entity:
            search = EntitySearch(found, str(selection.what))
            search.take()
            self._mentions = search.mentions
        elif selection.names_facts:
            self._take_cells()
        else:
            self._take_origins()
        self._take_words_behind()
        self._take_idle_groupings()
        self._rewrite()
        self._take_repeats()
        if selection.names_facts and not self._is_whole_entity:
            self._doubt_copies()
        self.deletion.sequences = self._with_dependants()

    def report(self) -> Erasure:
        graph, table, found, deletion = self._graph, self._graph.assertions, self._found, self.deletion
        is_private = graph.origins.mask(table["sequence"][found.rows], lambda origin: origin.private)
        facts = graph.facts(codes.decode(codes.distinct(table["code"][found.rows[~is_private]])[:LISTED]))
        texts = dict.fromkeys(text[:SHOWN] for note, text in self._words() if text and not found.is_private(note))
        return Erasure(
            retracted=len(found.rows) + len(found.notes) + len(deletion.rewritten) + deletion.renamed,
            remarks=self._remains() if deletion else ["Nothing matches, so nothing was erased."],
            facts=facts,
            texts=list(texts)[:LISTED],
            conversations=len(deletion.documents),
            doubtful=found.doubts[:LISTED],
        )

    def _remains(self) -> list[str]:
        """Outside the ledger."""
        found, origins, remarks = self._found, self._graph.origins, []
        sequences = [*self.deletion.sequences, *(note.sequence for note in self.deletion.rewritten)]
        writes = np.unique(np.searchsorted(origins.starts, sequences, "right") - 1).tolist()
        loaded = {note.first for note in found.every_note(Kind.SOURCE) if note not in found.notes}
        if self._selection.names_facts and (files := sorted(loaded & {origins.all[n].source for n in writes})):
            named = ", ".join(map(repr, files[:FILES_NAMED])) + " and others" * (len(files) > FILES_NAMED)
            remarks.append(f"It was loaded from {named}. Take it out there too, or the next load brings it back.")
        holders = {holder[0] for _, holder in self._records.ledger.documents(TOKENS).items() if type(holder) is list}
        for name in sorted(name for name in holders if self._mentions and self._mentions.in_text(name) == Mention.SURE):
            remarks.append(f"A token remains in the name {name!r}. Revoke it with `askback token KB NAME --revoke`.")
        return remarks

    def _take_origins(self) -> None:
        """Their merges and retractions changed what others said, so those stay, under a name that says nothing."""
        selection, origins = self._selection, self._graph.origins.all
        chosen = [origin for origin in origins if selection.has_origin(origin)]
        spared = [origin for origin in origins if not selection.has_origin(origin)]
        speakers = {origin.speaker for origin in chosen} - {origin.speaker for origin in spared}
        sources = {origin.source for origin in chosen} - {origin.source for origin in spared}
        speakers, sources = speakers & {selection.speaker}, sources if selection.source else set()
        self._found.rename(speakers, sources)
        if names := [name for name in speakers | sources if name]:
            self._mentions = Mentions(names)

    def _take_cells(self) -> None:
        """A table in a document is stored as facts, and again as lines of a passage."""
        graph, found, what = self._graph, self._found, self._selection.what
        if not (passages := found.every_note(Kind.PASSAGE)):
            return
        name, table, cells = graph.entities.name, graph.assertions, dict[str | None, Cells]()
        is_of_everyone = isinstance(what, Pattern) and what.subject is None
        for sequence, code in zip(
            *(table[column][found.rows].tolist() for column in ("sequence", "code")), strict=True
        ):
            subject, relation, object = codes.ids_of(code)
            own = cells.setdefault(graph.origins.of(sequence).source, Cells())
            own.add(None if is_of_everyone else name(subject), graph.relations.name(relation), name(object))
        for passage in passages:
            taken = cells.get(graph.origins.of(passage.sequence).source)
            if taken and any(map(taken.are_in, passage.first.split("\n"))):
                found.cutting(passage).take(taken.are_in)

    def _take_words_behind(self) -> None:
        """The sentences and pairs that the facts came from, and their parts. Their other facts stay."""
        ledger, found = self._records.ledger, self._found
        above = {note.about for note in found.notes if note.about and note.kind in QUOTABLE}
        wholes = wholes_of(ledger, above.union(np.unique(self._graph.assertions["about"][found.rows])))
        passages = {note.sequence: note for note in wholes if note.kind == Kind.PASSAGE and note not in found.notes}
        found.notes.update(note for note in wholes if note.sequence not in passages)
        for note in found.notes:
            if note.kind == Kind.TEXT and note.about in passages:
                found.cutting(passages[note.about]).take_sentence(note.first)
        found.notes.update(passage for passage, cutting in found.cuttings.items() if not cutting.rest)
        cut = {passage.sequence: cutting.cut for passage, cutting in found.cuttings.items()}
        for part in ledger.entries_about(cut):
            if part.kind == Kind.TEXT and any(is_within(part.first, piece) for piece in cut[part.about or 0]):
                found.notes.add(part)
        level = {note for note in found.notes if note.kind in QUOTABLE}
        while level:
            parts = ledger.entries_about(note.sequence for note in level)
            level = {part for part in parts if part.kind in PROSE} - found.notes
            found.notes |= level

    def _take_idle_groupings(self) -> None:
        """A merge stands for as long as anything is said of what it joined."""
        found, code = self._found, self._graph.assertions["code"]
        if groupings := [note for note in found.every_note(*GROUPINGS) if note.third != "relation"]:
            gone, left = (
                np.unique(codes.decode(some)[:, ::2]) for some in (code[found.rows], np.delete(code, found.rows))
            )
            idle = set(np.setdiff1d(gone, left).tolist())
            found.notes.update(note for note in groupings if self._graph.entities.find_key(note.first) in idle)

    def _rewrite(self) -> None:
        found, rewritten = self._found, self.deletion.rewritten
        rewritten += [note._replace(first=cut.rest) for note, cut in found.cuttings.items() if note not in found.notes]
        if self._selection.names_facts:
            kept = [row for row in found.every_note(Kind.ROW) if row not in found.notes]
            for row, erased in rows.without_cells(self._graph, kept, self._graph.assertions["code"][found.rows]):
                rewritten.append(row)
                if Mentions(erased).in_text(row.first):
                    found.doubt("name", row.first)

    def _take_repeats(self) -> None:
        """Conversations, notices of answers and the results of jobs are not knowledge, so here a doubt is enough."""
        documents = self._records.ledger.every_document()
        notices = [note for note in self._found.every_note(Kind.OPEN_QUESTION) if note.second.startswith('{"for"')]
        if not documents and not notices:
            return
        mentions, words = self._mentions, self._words()
        answers = [answer for note, _ in words if note.kind == Kind.PAIR for answer in strings_in(note.second)]
        traces = Traces([] if self._is_whole_entity else self._ends, [*(text for _, text in words), *answers])

        def repeats(texts: list[str]) -> bool:
            return traces.are_in(texts) or bool(mentions and any(map(mentions.in_text, texts)))

        self.deletion.documents += [place for place, body in documents.items() if repeats([place[1], *texts_in(body)])]
        self._found.notes.update(notice for notice in notices if repeats(texts_of(notice)))

    def _doubt_copies(self) -> None:
        """Words that gave no fact may say the same as a fact that goes."""
        found = self._found
        notes = [note for note in found.every_note(*QUOTABLE, Kind.OPEN_QUESTION) if note not in found.notes]
        traces = Traces(self._ends if notes else [], [])
        for note in notes:
            texts = [found.cuttings[note].rest] if note in found.cuttings else texts_of(note)
            if traces.are_in(texts):
                found.judge(note, Mention.DOUBTFUL, texts[0])

    @cached_property
    def _ends(self) -> list[tuple[str, str]]:
        """The names of each fact's subject and object."""
        name, facts = self._graph.entities.name, codes.distinct(self._graph.assertions["code"][self._found.rows])
        return [(name(subject), name(object)) for subject, _, object in codes.as_ids(facts)]

    def _words(self) -> list[tuple[Entry, str]]:
        """Each sentence, question and passage that goes, and each piece that is cut from a passage."""
        found = self._found
        cut = [(note, piece) for note, one in found.cuttings.items() if note not in found.notes for piece in one.cut]
        wholes = [(note, note.first) for note in found.notes if note.kind in QUOTABLE]
        return sorted(cut + wholes, key=lambda words: words[0].sequence)

    def _with_dependants(self) -> list[int]:
        """With their retractions and periods, which mean nothing alone."""
        found = self._found
        sequences = {*self._graph.assertions["sequence"][found.rows].tolist(), *(n.sequence for n in found.notes)}
        for note in found.every_note(Kind.RETRACTION, Kind.PERIOD):
            if note.about in sequences:
                sequences.add(note.sequence)
        return sorted(sequences)
