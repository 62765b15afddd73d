"""Turns that take something back: the last change, the last thing said, or one thing that the user names."""

import re
from dataclasses import dataclass, replace

from askback.dialogue import listening, targets
from askback.dialogue.informing import Informing
from askback.dialogue.listening import Effects
from askback.dialogue.parts import Parts
from askback.dialogue.speaking import Speaking, joined, options
from askback.dialogue.state import Removal, State, Waiting, Written
from askback.english import generation, phrases, revising, turns
from askback.english.segments import segments_of
from askback.english.turns import Meaning
from askback.errors import InputError
from askback.ingest.prose import Noted
from askback.ledger import undoing
from askback.values import Question, Reply

SURE = 0.5  # the probability of a turn's act from which something is removed without asking
SURE_OF_SEVERAL = 0.9  # and the same for a whole paste
MOST_UNASKED = 10  # things that are removed at once
HOW_TO_UNDO = 'Say "undo" to restore it.'
ONLY_HIDDEN = 'The history still has it: only "erase" deletes for good.'


@dataclass(frozen=True)
class Withdrawing:
    parts: Parts
    state: State
    speak: Speaking
    inform: Informing

    def undo(self) -> Reply:
        """Reverse the conversation's latest write that has not been undone, whatever it was."""
        state = self.state
        written = next(iter(state.undoable[-1:]), None) if state.written and state.written.is_undoing else state.written
        return self._reverse(written, is_undoing=True) if written else Reply("There is nothing to take back.")

    def restore(self) -> Reply:
        """Bring back what the last write took away, even if that was an "undo"."""
        written = self.state.written
        if not written or not (written.is_removal if written.is_undoing else written.removed or written.ended):
            return Reply("I have just removed nothing, so there is nothing to restore.")
        return self._reverse(written, is_undoing=not written.is_undoing)

    def take_back(self, move: Meaning) -> Reply:
        """The last thing said. If that was itself a removal, "forget that" must not bring it back."""
        written = self.state.written
        if written is None:
            return Reply("There is nothing to take back.")
        if written.is_removal:
            return Reply(joined(generation.ended(f"I have already removed {written.removed}"), ONLY_HIDDEN))
        if move.probability < (SURE if len(written.sentences) <= 1 else SURE_OF_SEVERAL):
            question = Question(None, None, None, f"Shall I take back {self.words_of(written) or 'that'}?", "confirm")
            return self.speak.ask(Waiting("removal", question))
        reply = self._reverse(written, is_undoing=False)
        return reply if self.state.written is written else Reply(joined(reply.text, HOW_TO_UNDO, ONLY_HIDDEN))

    def forget(self, move: Meaning) -> Reply | None:
        """None if nothing is like what it names."""
        removals, is_sure = targets.named(self.parts, self.state, move.text, move.target)
        if not removals:
            return None
        if len(removals) == 1 and is_sure and move.probability >= SURE:
            is_small = len(removals[0].sentences) + len(removals[0].facts) <= MOST_UNASKED
            if is_small:
                return self.remove(removals[0])
        if len(removals) > 1:
            question = options("Which shall I forget?", [removal.text for removal in removals])
        else:
            question = Question(None, None, None, f"Shall I forget {removals[0].text}?", "confirm")
        return self.speak.ask(Waiting("removal", question, removals=removals))

    def remove(self, removal: Removal, also: Effects | None = None) -> Reply:
        """What else its sentences said is stored again by itself."""
        restated = {id: self.inform.read(text) for id, text in removal.rest.items()}
        rest = [remark for remarks in restated.values() for remark in remarks]
        gone = {"retracted": removal.sentences, "forgotten": removal.facts, "removed": removal.text}
        heard = self.inform.store(replace(also or Effects(), restated=restated, **gone))  # type: ignore[arg-type]
        assert self.state.written is not None
        self.state.written.is_removal = also is None
        if self.state.exchange:
            self.state.exchange.answer = None
        kept = generation.ended(f"I still have {targets.quoted(list(removal.rest.values()))}") if removal.rest else ""
        heard.noted.kept = [remark for remark in heard.noted.kept if remark not in rest]
        noted = listening.said_back(self.parts, self.state, heard) if also else ""
        return Reply(
            joined(
                generation.ended(f"I have removed {removal.text}"),
                noted or kept,
                HOW_TO_UNDO,
                "" if also else ONLY_HIDDEN,
            )
        )

    def other_subject(self, move: Meaning) -> str:
        """The words by which a turn is about something else than the last change, if there are any.

        A turn of several clauses may give a reason, so there only words that were told before count.
        """
        written = self.state.written
        last = set(phrases.stems_of(f"{self.words_of(written)} {written.removed}" if written else ""))
        is_one_clause = len(revising.parts_of(move.text)) == 1 == len(segments_of(move.text))
        text = re.sub(r"\w+['\u2019]\w+", "", move.text)  # "don't" is no content word
        words = phrases.WORD.findall(text) if len(move.text.split()) > 2 else []
        was_told = self.parts.prose.sentences.has_all
        own = (
            word for word in words if (is_one_clause and not turns.is_framing(word)) or was_told(phrases.stems_of(word))
        )
        is_of_the_last = not is_one_clause and last & set(phrases.stems_of(text))
        return "" if is_of_the_last else " ".join(word for word in own if set(phrases.stems_of(word)) - last)

    def words_of(self, written: Written) -> str:
        sentences = filter(None, (self.parts.prose.sentences.get(id, self.state.speaker) for id in written.sentences))
        return targets.quoted([one.text for one in sentences] or list(map(self.parts.spoken, written.told)))

    def _reverse(self, written: Written, *, is_undoing: bool) -> Reply:
        state, words = self.state, self.words_of(written)
        try:
            with self.parts.records.writing(state.speaker, private=state.private) as draft:
                restored = undoing.undo(draft, written.start, written.end - 1, written.restated)
        except InputError as error:  # someone has been there since, so a further "undo" goes on to the one before
            state.undoable = [one for one in state.undoable if one is not written]
            written.is_undoing = True
            return Reply(str(error))
        noted = Noted(self.parts.prose.sentences.between(draft.start, draft.sequence))
        listening.remember(state, draft, noted, words)
        state.undoable = [one for one in state.undoable if not (is_undoing and one is written)]
        for earlier in state.undoable:
            earlier.follow(restored)
        assert state.written is not None
        state.written.is_removal, state.written.is_undoing = not written.removed, is_undoing
        if state.exchange:
            state.exchange.answer = None
        view = self.parts.view(state.speaker)
        back = [self.parts.spoken(one) for one in written.ended if (ids := view.ids(one)) and view.holds(ids)]  # type: ignore[arg-type]
        said = [
            f"I have taken back {words}" * bool(words and not written.is_removal),
            f"I have restored {written.removed}" * bool(written.removed),
            f"It is so again that {generation.listing(back)}" * bool(back),
        ]
        return Reply(joined(*map(generation.ended, filter(None, said))) or "I have undone that.")
