"""The public object. It checks arguments and wires the parts; the logic is theirs."""

import os
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence, Sized
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any, Self

import numpy as np

from askback import arguments, ingest, limits
from askback.dialogue import Conversation, Parts, State, inbox, notices
from askback.dialogue.telling import tell_text
from askback.formats.documents import sentences
from askback.graph import View, When
from askback.ingest.teacher import Teacher
from askback.ledger import Draft, Records, Replicas, erasing, forgetting, history, identity, sources, telling, undoing
from askback.ledger.forgetting import Selection
from askback.ledger.schema.summary import summarize
from askback.ledger.sql import Documents, Ledger
from askback.qa import answers
from askback.query import logical_form
from askback.search import Duplicate, Duplicates, search
from askback.values import (
    CONFIDENCE,
    MAX_QUESTIONS,
    Answer,
    Candidate,
    Erasure,
    Event,
    Fact,
    Hit,
    InboxItem,
    Notice,
    Question,
    Report,
    Rule,
    SchemaSummary,
    Source,
    Speaker,
    TaughtPair,
    Triple,
)

Who = str | Speaker | None
Blanks = tuple[str | None, str | None, str | None]
File = str | os.PathLike[str]

MANY_FACTS, LONG_TEXT, SEVERAL = 2000, 2000, 10  # past these, a call goes aside, where it keeps no question waiting


class KnowledgeBase:
    """A file, a postgresql:// URL, or nothing for memory. Threads may share one object, and processes one location."""

    def __init__(
        self, location: File | None = None, *, create: bool = True, exact_names: bool = False, engine: Any = None
    ) -> None:
        self._engine = engine
        ledger = Ledger(location, create=create, exact_names=exact_names)
        self._replicas = Replicas(ledger, self._wire, single=engine is not None)  # an engine learns in its own memory

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._replicas.ledger.close()

    def load(
        self,
        path: Any,
        names: File | Sequence[File] | None = None,
        *,
        format: str | None = None,
        columns: str | Sequence[str] | None = None,
        encoding: str | None = None,
        skip_bad_rows: bool = False,
        reload: ingest.Reload = None,
        source: File | None = None,
        tables: ingest.Overrides | None = None,
        dry_run: bool = False,
        speaker: Who = None,
    ) -> Report:
        """Load a file, folder, stream or frame of tables, facts, pairs or prose: all of it, or nothing.

        `source` names it apart from its path. `tables` says how to read its tables, and is kept for reloads.
        """
        options = {"format": format, "columns": columns, "skip_bad_rows": skip_bad_rows}
        who = arguments.speaker(speaker)
        with self._replicas.working() as parts:
            files = ingest.read(path, names, encoding, source=source, records=parts.records, **options)
            report = ingest.load(
                parts.records, parts.teacher, files, reload, who, prose=parts.prose, overrides=tables, dry_run=dry_run
            )
            parts.teacher.reinstate()
        return report

    def sources(self) -> list[Source]:
        """What was loaded or told, by whom and when, with what each source still contributes."""
        with self._replicas.reading(aside=True) as parts:
            return sources.listed(parts.records)

    def schema(self, *, speaker: Who = None) -> SchemaSummary:
        """The types with their columns, and each relation's kind, its ends and whether it has one value."""
        with self._reading() as parts:
            return summarize(parts.schema, parts.view(arguments.speaker(speaker)))

    def tell(
        self,
        what: str | Triple | Iterable[Triple],
        source: str | None = None,
        holds: bool = True,
        *,
        speaker: Who = None,
        since: When = None,
        until: When = None,
        at: When = None,
        private: bool = False,
    ) -> Report:
        """Store English text, one triple or many. With `holds=False`, deny them.

        They hold from `since` to before `until`, and were said `at`. What is `private` serves its speaker alone.
        """
        who, source = arguments.speaker(speaker), arguments.optional_name(source, "source")
        how: dict[str, Any] = {"holds": holds, "since": since, "until": until, "at": at, "private": private}
        if (text := arguments.english(what)) is not None:
            with self._replicas.working(aside=len(text) > LONG_TEXT) as parts:
                return tell_text(parts, text, speaker=who, source=source, **how)
        triples = arguments.triples(what)
        with self._replicas.working(aside=len(triples) > MANY_FACTS) as parts:
            return telling.tell(parts.records, triples, speaker=who, source=source, **how)

    def teach(
        self, pairs: Iterable[tuple[str, str | Sequence[str]]], source: str | None = None, *, speaker: Who = None
    ) -> Report:
        """Store (question, answer) pairs, with the facts that they state."""
        who, source = arguments.speaker(speaker), arguments.optional_name(source, "source")
        with self._replicas.working(aside=not isinstance(pairs, Sized) or len(pairs) > SEVERAL) as parts:
            return parts.teach(pairs, speaker=who, source=source)

    def pairs(self, *, speaker: Who = None) -> list[TaughtPair]:
        """The taught pairs that answer, oldest first. An expert also gets those that await one."""
        with self._reading() as parts:
            return parts.teacher.pairs(arguments.speaker(speaker))

    def edit_pair(
        self,
        pair: TaughtPair | int | str,
        answer: str | Sequence[str] | None = None,
        *,
        question: str | None = None,
        speaker: Who = None,
    ) -> Report:
        """Change the answer, in every wording, or the question. A pair is given as itself, its id or its question."""
        with self._editing(pair, speaker) as (teacher, draft, id):
            teacher.replace(draft, id, answer, question)
        return draft.report

    def withdraw_pair(self, pair: TaughtPair | int | str, *, speaker: Who = None) -> Report:
        """Take a pair back, in every wording, with its facts. Of one that awaits an expert, this is its rejection."""
        with self._editing(pair, speaker) as (teacher, draft, id):
            teacher.withdraw(draft, id)
        return draft.report

    def confirm_pair(self, pair: TaughtPair | int, *, speaker: Who = None) -> Report:
        """Make a contributor's pair everyone's."""
        with self._editing(pair, speaker) as (teacher, draft, id):
            teacher.confirm(draft, id)
        return draft.report

    def ask(
        self,
        question: str | Blanks,
        user: Callable[[Question], Any] | None = None,
        max_questions: int = MAX_QUESTIONS,
        confidence: float = CONFIDENCE,
        *,
        speaker: Who = None,
        as_of: When = None,
        private: bool = False,
    ) -> Answer:
        """Answer English, or a triple with `None` for blanks. What `user` replies to a question back is stored.

        With `as_of`, it is answered as of that date. A `private` question is never left for the experts.
        """
        state = self._state(speaker, confidence, max_questions, private)
        return Conversation(self._reading, state).consult(question, user, as_of)

    def query(self, query: dict[str, Any] | str, *, as_of: When = None, speaker: Who = None) -> Answer:
        """Run a typed query, given as a dict or as JSON, on the stored facts. Never a guess."""
        checked = logical_form.from_json(query)
        with self._reading() as parts:
            return answers.of_query(parts.reader.catalog(parts.view(arguments.speaker(speaker), as_of)), checked)

    def conversation(
        self,
        speaker: Who = None,
        *,
        state: dict[str, Any] | None = None,
        max_questions: int = MAX_QUESTIONS,
        confidence: float = CONFIDENCE,
        private: bool = False,
    ) -> Conversation:
        """Begin a conversation, or resume one from its `state`. A `private` one stores for its speaker alone."""
        return Conversation(self._reading, self._state(speaker, confidence, max_questions, private).resumed(state))

    def facts(self, pattern: Blanks | None = None, *, speaker: Who = None, as_of: When = None) -> list[Fact]:
        """The stored facts that hold now, or at the date `as_of`. Never a guess."""
        with self.view(speaker, as_of) as view:
            ids = view.ids(arguments.pattern(pattern))
            return [] if ids is None else view.graph.facts(view.match(*ids))

    def search(
        self, text: str, top: int = 10, *, kinds: Collection[str] | None = None, speaker: Who = None
    ) -> list[Hit]:
        """Passages, pairs, observations and entities, by words and meaning, best first. `kinds` keeps only some."""
        text, top = limits.check_text(text, "search", limits.QUESTION_CHARACTERS), arguments.count(top, "top")
        with self._reading() as parts:
            return search(parts.index, text, arguments.speaker(speaker), top, kinds)

    def predict(self, pattern: Blanks, top: int = 10, *, speaker: Who = None) -> list[Candidate]:
        """The likeliest answers, not yet stored, to a pattern with one blank."""
        with self._viewing(speaker) as (parts, view):
            return parts.inference.predict(view, arguments.pattern(pattern), arguments.count(top, "top"))

    def score(self, triples: Iterable[Triple], *, speaker: Who = None) -> np.ndarray:
        """P(true) of each triple: 1 if stored, 0 if denied, NaN if there is nothing to go on."""
        triples = arguments.triples(triples)
        with self._viewing(speaker, aside=len(triples) > SEVERAL) as (parts, view):
            return parts.inference.score(view, triples)

    def suggest(self, pattern: Blanks | None = None, top: int = 20, *, speaker: Who = None) -> list[Candidate]:
        """The likeliest missing facts."""
        with self._viewing(speaker, aside=True) as (parts, view):
            return parts.inference.suggest(view, arguments.pattern(pattern), arguments.count(top, "top"))

    def doubts(self, pattern: Blanks | int | None = None, top: int = 20, *, speaker: Who = None) -> list[Candidate]:
        """The stored facts likeliest to be wrong: misspelt values, outliers and exceptions to rules."""
        if isinstance(pattern, int):  # doubts(5)
            return self.doubts(None, pattern, speaker=speaker)
        with self._viewing(speaker, aside=True) as (parts, view):
            return parts.inference.doubts(view, arguments.pattern(pattern), arguments.count(top, "top"))

    def duplicates(self, top: int = 20) -> list[Duplicate]:
        """Pairs of entities that may be one, the likeliest first. `merge` joins them."""
        with self._replicas.reading(aside=True) as parts:
            return Duplicates(parts.graph).find()[: arguments.count(top, "top")]

    def rules(
        self, relation: str | None = None, top: int = 100, *, vetoed: bool = False, speaker: Who = None
    ) -> list[Rule]:
        """What inference has learnt, the surest first. With `vetoed`, the rules that it may not use."""
        relation, top = arguments.optional_name(relation, "relation"), arguments.count(top, "top")
        with self._viewing(speaker, aside=True) as (parts, view):
            return parts.inference.rules(view, relation, top, vetoed=vetoed)

    def veto(self, rule: Rule | str, *, undo: bool = False, speaker: Who = None) -> Report:
        """Stop using a rule, given as itself, its id or its text. With `undo`, use it again."""
        rule = rule if isinstance(rule, Rule) else arguments.name(rule, "rule")
        return self._parts().inference.veto(rule, arguments.speaker(speaker), undo=undo)

    def train(
        self,
        held_out: Iterable[Triple] | None = None,
        negatives: Iterable[Triple] | None = None,
        seconds: float | None = None,
        seed: int = 0,
        device: str = "cpu",
    ) -> Any:
        """Fit the embeddings, the ranker and the probabilities. `held_out` and `negatives` are not stored."""
        true, false = (None if given is None else arguments.triples(given) for given in (held_out, negatives))
        with self._replicas.working() as parts:
            return parts.inference.train(held_out=true, negatives=false, seconds=seconds, seed=seed, device=device)

    def needs_training(self) -> bool:
        with self._reading() as parts:
            return parts.inference.needs_training()

    def evaluate(self, triples: Iterable[Triple], also_true: Iterable[Triple] = (), *, speaker: Who = None) -> Any:
        """Filtered MR, MRR and Hits@k on true triples that are not stored."""
        triples, also_true = arguments.triples(triples), arguments.triples(also_true)
        with self._viewing(speaker, aside=True) as (parts, view):
            return parts.inference.evaluate(view, triples, also_true)

    def forget(
        self, pattern: Blanks | str | None = None, *, source: File | None = None, speaker: Who = None, by: Who = None
    ) -> Report:
        """Retract what fits a pattern or an entity, what a source said, or what a speaker said. History keeps it."""
        selection = _selection(pattern, source, speaker)
        with self._replicas.working(aside=not selection.names_a_thing) as parts:
            report = forgetting.forget(parts.records, selection, arguments.speaker(by), ingest.unlink)
        self._parts().teacher.reinstate()
        return report

    def undo(self, write: Report | tuple[int, int], *, speaker: Who = None) -> Report:
        """Undo the write that gave a report: retract what it added, and restore what it retracted."""
        written = write.written if isinstance(write, Report) else write
        return undoing.undo_write(self._records, written or (0, 0), arguments.speaker(speaker))

    def erase(
        self,
        pattern: Blanks | str | None = None,
        *,
        source: File | None = None,
        speaker: Who = None,
        dry_run: bool = False,
    ) -> Erasure:
        """As `forget`, but for good: from the file, the history and the models. A dry run only says what would go."""
        selection = _selection(pattern, source, speaker)
        with self._replicas.working() as parts:
            erased = erasing.erase(parts.records, selection, sentences.spans, ingest.unlink, dry_run=dry_run)
        if not dry_run:
            self._parts().teacher.reinstate()
        return erased

    def history(
        self,
        pattern: Blanks | str | None = None,
        *,
        source: File | None = None,
        speaker: Who = None,
        viewer: Who = None,
    ) -> list[Event]:
        """Each time that these facts were told, denied, ended or retracted, oldest first, that `viewer` may see."""
        selection = _selection(pattern, source, speaker)
        with self._replicas.reading(aside=not selection.names_a_thing) as parts:
            return history.events(parts.graph, selection, arguments.speaker(viewer))

    def merge(self, key: str, into: str, *, speaker: Who = None) -> Report:
        """Make two entities, or two relations, one. It goes by both names, and `into` is its key."""
        key, into = arguments.name(key, "key"), arguments.name(into, "key")
        return identity.merge(self._records, key, into, arguments.speaker(speaker))

    def unmerge(self, key: str, *, speaker: Who = None) -> Report:
        """Part what `merge`, or a likeness of spelling, has joined. Each side gets its own facts back."""
        return identity.unmerge(self._records, arguments.name(key, "key"), arguments.speaker(speaker))

    def declare(self, relation: str, *, single_valued: bool = True, speaker: Who = None) -> Report:
        """Say whether a subject has only one value of a relation, whatever its facts suggest."""
        relation = arguments.name(relation, "relation")
        return identity.declare(self._records, relation, single_valued, arguments.speaker(speaker))

    def inbox(self, top: int = 100, *, kind: str | None = None) -> list[InboxItem]:
        """For the experts: open questions, the most asked first; facts that await confirmation; conflicts."""
        with self._replicas.reading(aside=True) as parts:  # each open question is asked again
            return inbox.items(parts, arguments.count(top, "top"), kind)

    def answer(
        self, question: InboxItem | int | str, answer: str | bool | None, *, speaker: Who = None, dry_run: bool = False
    ) -> Report:
        """Answer an open question, given as its item, its id or its text. `None` dismisses it.

        Of a contributor's answer or statement, `True` confirms it and `False` rejects it. A dry run only fills `noted`.
        """
        with self._reading() as parts:
            return inbox.answer(parts, question, answer, arguments.speaker(speaker), dry_run=dry_run)

    def notices(self, speaker: Who) -> list[Notice]:
        """The answers that have come to this speaker's questions. Each is given once, here or in a conversation."""
        with self._reading() as parts:
            return notices.deliver(parts, arguments.speaker(speaker))

    def export(self, path: File, *, format: str | None = None) -> None:
        """Write the facts to a file or, as JSON Lines, the whole ledger."""
        with self._replicas.working() as parts:
            ingest.export(parts.records, Path(path), format)

    def stats(self) -> dict[str, int]:
        with self._reading() as parts:
            return parts.overview.stats()

    def skills(self) -> dict[str, float]:
        """How well each relation is predicted, from 0 to 1."""
        with self._replicas.reading(aside=True) as parts:
            relations = np.flatnonzero(parts.graph.counts).tolist()
            return {parts.graph.relations.key(relation): parts.inference.skill(relation) for relation in relations}

    @contextmanager
    def view(self, speaker: Who = None, as_of: When = None) -> Iterator[View]:
        """For fronts: the graph as a speaker sees it, held still."""
        with self._viewing(speaker, as_of) as (_, view):
            yield view

    def parts(self) -> AbstractContextManager[Parts]:
        """For fronts: the schema and the indexes, held still."""
        return self._reading()

    def writing(self, speaker: Who = None, source: str | None = None) -> AbstractContextManager[Draft]:
        """For fronts: several entries in one transaction."""
        return self._records.writing(arguments.speaker(speaker), source)

    def documents(self, collection: str) -> Documents:
        """For fronts: somewhere to keep conversations, tokens and jobs."""
        return self._replicas.ledger.documents(collection)

    @property
    def _records(self) -> Records:
        return self._replicas.records

    def _reading(self) -> AbstractContextManager[Parts]:
        return self._replicas.reading()

    @contextmanager
    def _viewing(self, speaker: Who, as_of: When = None, *, aside: bool = False) -> Iterator[tuple[Parts, View]]:
        """What may take long goes `aside`, where it keeps no question waiting."""
        who = arguments.speaker(speaker)
        with self._replicas.reading(aside=aside) as parts:
            yield parts, parts.graph.view(who.name if who else None, as_of)

    @contextmanager
    def _editing(self, pair: TaughtPair | int | str, speaker: Who) -> Iterator[tuple[Teacher, Draft, int]]:
        teacher, who = self._parts().teacher, arguments.speaker(speaker)
        with self._records.writing(who) as draft:
            yield teacher, draft, teacher.find(pair.id if isinstance(pair, TaughtPair) else pair, who)

    def _parts(self) -> Parts:
        """For a write that takes the lock only when it must."""
        with self._reading() as parts:
            return parts

    def _wire(self, records: Records) -> Parts:
        if self._engine is None:
            return Parts(records)
        from askback import papers

        return papers.parts(self._engine, records)

    @staticmethod
    def _state(speaker: Who, confidence: float, max_questions: int, private: bool) -> State:
        limit = arguments.count(max_questions, "max_questions")
        return State(arguments.speaker(speaker), arguments.confidence(confidence), limit, private=private)


def _selection(pattern: Blanks | str | None, source: File | None, speaker: Who) -> Selection:
    what = arguments.name(pattern, "entity") if isinstance(pattern, str) else arguments.pattern(pattern)
    who = arguments.speaker(speaker)
    return Selection(what, arguments.optional_name(source, "source"), who.name if who else None)
