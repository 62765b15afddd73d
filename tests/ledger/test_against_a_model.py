"""Any order of writing, erasing, backing up and reopening agrees with a plain list of assertions."""

import tempfile
from collections import namedtuple
from pathlib import Path

import pytest
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule, run_state_machine_as_test

from askback import KnowledgeBase, Speaker
from tests.ledger.files import stored_bytes

ENTITIES = ["Qann", "Qann McDonald", "9917040123456", "2024-01-9917040123456", "王伟", "王伟明", "two\nlines"]
ALOOF = [(Speaker("ann", "contributor"), False), (Speaker("bot", "agent"), False), (Speaker("eve"), True)]
READER = Speaker("cy", "reader")

entities = st.sampled_from(ENTITIES)
triples = st.tuples(entities, st.sampled_from(["r", "s"]), entities)
sources = st.sampled_from(["first source", "second source"])

Said = namedtuple("Said", "fact source holds until live")


class Ledger(RuleBasedStateMachine):
    def __init__(self, postgresql):
        super().__init__()
        self.postgresql, self.folder = postgresql, tempfile.TemporaryDirectory()
        self.backup = Path(self.folder.name) / "backup.jsonl"
        self.place = postgresql.new_database() if postgresql else Path(self.folder.name) / "model.kb"
        self.kb, self.follower = KnowledgeBase(self.place), KnowledgeBase(self.place)
        self.said, self.parents, self.unconfirmed = [], {}, []

    def root(self, name):
        return self.root(self.parents[name]) if name in self.parents else name

    def merged(self, triple):
        return self.root(triple[0]), triple[1], self.root(triple[2])

    def named(self):
        return {end for said in self.said for end in said.fact[::2]}

    @rule(
        facts=st.lists(triples, min_size=1, max_size=3),
        times=st.sampled_from([1, 40]),
        source=sources,
        holds=st.booleans(),
    )
    def tell(self, facts, times, source, holds):
        self.kb.tell(facts * times, source, holds)
        self.said += [Said(fact, source, holds, None, True) for fact in facts]

    @rule(fact=triples, source=sources)
    def tell_what_has_ended(self, fact, source):
        self.kb.tell(fact, source, until=2020)
        self.said.append(Said(fact, source, True, 2020, True))

    @rule(fact=triples, holds=st.booleans(), who=st.sampled_from(ALOOF), shout=st.booleans(), take_back=st.booleans())
    def speak_aloof(self, fact, holds, who, shout, take_back):
        before = self.replies(self.kb, READER)
        fact = tuple(map(str.upper, fact)) if shout else fact
        self.kb.tell(fact, holds=holds, speaker=who[0], private=who[1])
        assert bool(self.kb.facts(fact, speaker=who[0])) == holds
        if take_back and not who[1]:
            self.kb.forget(fact, by=who[0])
        self.unconfirmed.append(fact)
        assert self.replies(self.kb, READER) == before

    @rule(fact=triples)
    def forget_a_fact(self, fact):
        self.kb.forget(fact)
        self.said = [s._replace(live=s.live and self.merged(s.fact) != self.merged(fact)) for s in self.said]

    @rule(source=sources)
    def forget_a_source(self, source):
        self.kb.forget(source=source)
        self.said = [s._replace(live=s.live and s.source != source) for s in self.said]

    @rule(name=entities)
    def erase_an_entity(self, name):
        self.kb.erase(name)
        gone = {other for other in ENTITIES if self.root(other) == self.root(name)}
        self.said = [said for said in self.said if gone.isdisjoint(said.fact[::2])]
        self.parents = {key: into for key, into in self.parents.items() if key not in gone}
        self.mend_merges()
        left = [*self.named(), *self.parents, *self.parents.values(), *(" ".join(fact) for fact in self.unconfirmed)]
        stored = self.stored()
        for other in gone:
            if not any(other.lower() in longer.lower() for longer in left):
                assert other.lower().encode() not in stored

    @rule(source=sources)
    def erase_a_source(self, source):
        self.kb.erase(source=source)
        self.said = [said for said in self.said if said.source != source]
        assert source.encode() not in self.stored()
        self.mend_merges()

    def mend_merges(self):
        """A merge goes with the last thing that anyone said of what it joined."""
        self.unconfirmed = [e.fact for who, _ in ALOOF for e in self.kb.history(speaker=who)]
        spoken = {end.lower() for fact in self.unconfirmed for end in fact[::2]}
        kept = {self.root(name) for name in ENTITIES if name in self.named() or name.lower() in spoken}
        self.parents = {key: into for key, into in self.parents.items() if self.root(key) in kept}

    @rule(key=entities, into=entities)
    def merge(self, key, into):
        if {key, into} <= self.named() and self.root(key) != self.root(into):
            self.kb.merge(key, into)
            self.parents[self.root(key)] = self.root(into)

    @precondition(lambda self: self.parents)
    @rule(data=st.data())
    def unmerge(self, data):
        key = data.draw(st.sampled_from(sorted(self.parents)))
        self.kb.unmerge(key)
        del self.parents[key]

    @rule()
    def back_up(self):
        self.kb.export(self.backup)
        with KnowledgeBase() as copy:
            copy.load(self.backup)
            for speaker in (None, *(who for who, _ in ALOOF)):
                assert self.replies(copy, speaker) == self.replies(self.kb, speaker)

    @precondition(lambda self: self.backup.exists())
    @rule()
    def load_an_earlier_backup(self):
        assert self.kb.load(self.backup).written is None

    @rule()
    def reopen(self):
        self.kb.close()
        self.kb = KnowledgeBase(self.place)

    @invariant()
    def agrees(self):
        latest = {self.merged(said.fact): said for said in self.said if said.live}
        holding = sorted(fact for fact, said in latest.items() if said.holds and not said.until)
        for kb in (self.kb, self.follower):
            assert sorted(kb.facts()) == holding
            for name in set(map(self.root, ENTITIES)):
                assert sorted(kb.facts((name, None, None))) == [fact for fact in holding if fact[0] == name]
                assert sorted(kb.facts((None, None, name))) == [fact for fact in holding if fact[2] == name]
        assert sorted(self.kb.facts(as_of=2019)) == sorted(fact for fact, said in latest.items() if said.holds)
        assert self.kb.stats()["denied"] == sum(not said.holds for said in latest.values())
        assert {(e.fact, e.source) for e in self.kb.history(viewer=READER) if e.speaker is None and e.source} == {
            (said.fact, said.source) for said in self.said
        }

    @staticmethod
    def replies(kb, speaker):
        answers = [kb.ask((name.lower(), "r", None), speaker=speaker) for name in ENTITIES[::2]]
        return kb.facts(speaker=speaker), kb.history(viewer=speaker), [(a.status, a.text, a.evidence) for a in answers]

    def stored(self):
        return stored_bytes(self.place, self.postgresql)

    def teardown(self):
        self.kb.close()
        self.follower.close()
        self.folder.cleanup()


@pytest.mark.parametrize(("database", "examples"), [("sqlite", 14), ("postgresql", 4)])
def test_the_base_agrees_with_the_model(database, examples, request):
    server = request.getfixturevalue(database) if database == "postgresql" else None
    chosen = settings(max_examples=examples, stateful_step_count=30, phases=[Phase.generate])  # shrinking is too slow
    run_state_machine_as_test(lambda: Ledger(server), settings=chosen)
