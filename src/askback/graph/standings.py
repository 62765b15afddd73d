"""The facts for which the latest word does not simply win: dated, unconfirmed and private ones."""

import math
from collections import defaultdict

import numpy as np

from askback.graph import codes
from askback.graph.adjacency import Ids
from askback.graph.assertions import Assertions, Origins
from askback.graph.columns import Columns
from askback.graph.layers import Layer
from askback.graph.periods import ALWAYS, UNSAID, Period, Timeline
from askback.graph.verification import Claim, verify


class Standings:
    """The shared graph stands at `clock`, the time of the latest write, so that it depends on the ledger alone."""

    def __init__(self) -> None:
        self.clock = -math.inf
        self.periods: dict[int, Period] = {}  # by assertion row
        self.awaiting: dict[int, Ids] = {}  # by assertion row
        self.timelines: dict[Ids, Timeline] = {}  # of the shared facts that have dates
        self.layers: defaultdict[str | None, Layer] = defaultdict(Layer)
        self.clear()

    def clear(self) -> None:
        """Before every fact is judged again."""
        self.awaiting.clear()
        self.timelines.clear()
        self.layers.clear()
        self.awaited: set[Ids] = set()
        self.judged: set[Ids] = set()
        self._changes = Columns(moment=np.zeros(0), code=np.zeros(0, np.uint64))
        self._calm = -math.inf, math.inf  # around the clock: no fact begins or ends inside it

    def advance(self, moment: float) -> np.ndarray:
        """Move the clock on. Returns the codes of the facts that began or ended meanwhile."""
        due, self.clock = self.changing(max(moment, self.clock)), max(moment, self.clock)
        if len(due):
            moments = self._changes["moment"]
            self._calm = moments[moments <= self.clock].max(), moments[moments > self.clock].min(initial=math.inf)
        return due

    def changing(self, moment: float) -> np.ndarray:
        """The codes of the facts that begin or end, for anyone, between the clock and a moment."""
        if self._calm[0] <= moment < self._calm[1]:
            return self._changes["code"][:0]
        moments, (earlier, later) = self._changes["moment"], sorted([moment, self.clock])
        return codes.distinct(self._changes["code"][(earlier < moments) & (moments <= later)])

    def judge(self, facts: dict[int, list[int]], table: Assertions, origins: Origins) -> list[int]:
        """Decide these facts, given as all their rows by code. Returns the codes that look new to the latest writer."""
        news, changes = [], []
        writer = origins.all[-1].speaker
        sequence, holds, retraction, public = (table[name] for name in ("sequence", "holds", "retraction", "public"))
        decides, awaits = table["decides"], table["awaits"]
        for code, rows in facts.items():
            triple, claims = codes.ids_of(code), []
            for row in rows:
                by = origins.of(retraction.item(row)) if retraction.item(row) else None
                period = self.periods.get(row, ALWAYS)
                claims.append(Claim(row, holds.item(row), period, origins.of(sequence.item(row)), by))
                self.awaiting.pop(row, None)
            verdict, before = verify(claims), self._seen_by(writer, triple)
            state = verdict.shared.holds(self.clock)
            for claim in verdict.accepted + verdict.seconded:
                public[claim.row] = True
            if state or (state is False and not verdict.shared.periods):
                decides[max(claim.row for claim in verdict.accepted if claim.holds == state)] = True
            for claim in verdict.awaiting:
                awaits[claim.row], self.awaiting[claim.row] = True, triple
            (self.awaited.add if verdict.awaiting else self.awaited.discard)(triple)
            self.judged.add(triple)
            self.timelines.pop(triple, None)
            if verdict.shared.is_dated:
                self.timelines[triple] = verdict.shared
            for speaker in {claim.origin.speaker for claim in claims if not claim.origin.is_accepted}:
                self.layers[speaker].set(triple, verdict.own.get(speaker), self.clock, bool(state))
            if self._seen_by(writer, triple) not in (before, UNSAID):
                news.append(code)
            changes += [(moment, code) for one in (verdict.shared, *verdict.own.values()) for moment in one.changes()]
        self._expect(changes)
        return news

    def _seen_by(self, speaker: str | None, triple: Ids) -> Timeline:
        own = self.layers[speaker].timelines if speaker in self.layers else {}
        return own.get(triple, self.timelines.get(triple, UNSAID))

    def _expect(self, changes: list[tuple[float, int]]) -> None:
        if changes:
            moments, facts = zip(*changes, strict=True)
            self._changes.append(len(changes), moment=np.array(moments), code=np.array(facts, np.uint64))
            past = [moment for moment in moments if moment <= self.clock]
            future = [moment for moment in moments if moment > self.clock]
            self._calm = max([self._calm[0], *past]), min([self._calm[1], *future])
