"""Whose word counts: an expert's at once, a contributor's when a second person agrees. An agent is no person."""

from collections.abc import Iterable
from typing import NamedTuple

from askback.entries import Origin
from askback.graph.periods import ALWAYS, Period, Timeline


class Claim(NamedTuple):
    """One assertion of a fact."""

    row: int
    holds: bool
    period: Period
    origin: Origin
    retracted_by: Origin | None

    def agrees(self, other: "Claim") -> bool:
        return self.holds == other.holds and (self.period == ALWAYS) == (other.period == ALWAYS)


class Verdict(NamedTuple):
    accepted: list[Claim]
    seconded: list[Claim]  # unconfirmed words that an expert then said too
    awaiting: list[Claim]  # those that would change the fact, if someone confirmed them
    shared: Timeline
    own: dict[str | None, Timeline]  # for each speaker to whom the fact looks different


def verify(claims: list[Claim]) -> Verdict:
    """Weigh all that was said of one fact, in the ledger's order."""
    accepted: list[Claim] = []
    seconded: list[Claim] = []
    pending: list[Claim] = []
    private: list[Claim] = []
    rejected: set[bool] = set()  # what an expert has turned down, only an expert can accept
    for claim in claims:
        origin, by = claim.origin, claim.retracted_by
        if by is not None:
            if by.role == "expert" and origin.role != "expert" and not origin.private:
                rejected.add(claim.holds)
        elif origin.private:
            private.append(claim)
        elif origin.role == "expert":
            seconded += [other for other in pending if other.holds == claim.holds]
            rejected = {other.holds for other in pending} | rejected | (set() if claim.holds else {True})
            rejected.discard(claim.holds)
            accepted, pending = [*accepted, claim], []
        else:
            pending.append(claim)
            people = {other.origin.speaker: other for other in pending if other.origin.role == "contributor"}
            agreeing = [other for other in people.values() if other.agrees(claim)]
            if len(agreeing) >= 2 and claim.holds not in rejected:
                accepted, pending = accepted + agreeing, []
    shared = _timeline(accepted)
    awaiting, own = [], {}
    for speaker in dict.fromkeys(claim.origin.speaker for claim in pending + private):
        proposed = [claim for claim in pending if claim.origin.speaker == speaker]
        if proposed and _timeline(accepted + proposed) != shared:
            awaiting += [claim for claim in proposed if claim.period != ALWAYS or claim is proposed[-1]]
        seen = _timeline(accepted + proposed + [claim for claim in private if claim.origin.speaker == speaker])
        if seen != shared:
            own[speaker] = seen
    return Verdict(accepted, seconded, awaiting, shared, own)


def _timeline(claims: Iterable[Claim]) -> Timeline:
    return Timeline.of((claim.holds, claim.period, claim.origin.said) for claim in sorted(claims))
