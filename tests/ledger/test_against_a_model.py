"""Any order of telling, denying, forgetting, merging and reopening agrees with a plain list of assertions."""

import tempfile
from pathlib import Path

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from askback import KnowledgeBase

ENTITIES = ["a", "b", "c", "d", "e"]
entities = st.sampled_from(ENTITIES)
triples = st.tuples(entities, st.sampled_from(["r", "s"]), entities)
sources = st.sampled_from(["one", "two"])


class Ledger(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = tempfile.TemporaryDirectory()
        self.path = Path(self.folder.name) / "model.kb"
        self.kb, self.follower = KnowledgeBase(self.path), KnowledgeBase(self.path)
        self.said, self.parents, self.mentioned = [], {}, set()

    def root(self, name):
        return self.root(self.parents[name]) if name in self.parents else name

    def merged(self, triple):
        return self.root(triple[0]), triple[1], self.root(triple[2])

    @rule(
        facts=st.lists(triples, min_size=1, max_size=3),
        times=st.sampled_from([1, 40]),
        source=sources,
        holds=st.booleans(),
    )
    def tell(self, facts, times, source, holds):
        self.kb.tell(facts * times, source, holds)
        self.said += [(fact, source, holds) for fact in facts]
        self.mentioned.update(end for fact in facts for end in fact[::2])

    @rule(fact=triples)
    def forget_a_fact(self, fact):
        self.kb.forget(fact)
        self.said = [said for said in self.said if self.merged(said[0]) != self.merged(fact)]

    @rule(source=sources)
    def forget_a_source(self, source):
        self.kb.forget(source=source)
        self.said = [said for said in self.said if said[1] != source]

    @rule(key=entities, into=entities)
    def merge(self, key, into):
        if {key, into} <= self.mentioned and self.root(key) != self.root(into):
            self.kb.merge(key, into)
            self.parents[self.root(key)] = self.root(into)

    @precondition(lambda self: self.parents)
    @rule(data=st.data())
    def unmerge(self, data):
        key = data.draw(st.sampled_from(sorted(self.parents)))
        self.kb.unmerge(key)
        del self.parents[key]

    @rule()
    def reopen(self):
        self.kb.close()
        self.kb = KnowledgeBase(self.path)

    @invariant()
    def agrees(self):
        latest = {self.merged(fact): holds for fact, _, holds in self.said}
        holding = sorted(fact for fact, holds in latest.items() if holds)
        for kb in (self.kb, self.follower):
            assert sorted(kb.facts()) == holding
            for name in set(map(self.root, ENTITIES)):
                assert sorted(kb.facts((name, None, None))) == [fact for fact in holding if fact[0] == name]
                assert sorted(kb.facts((None, None, name))) == [fact for fact in holding if fact[2] == name]
            assert (kb.stats()["facts"], kb.stats()["denied"]) == (len(holding), len(latest) - len(holding))

    def teardown(self):
        self.kb.close()
        self.follower.close()
        self.folder.cleanup()


TestLedger = Ledger.TestCase
TestLedger.settings = settings(max_examples=30, stateful_step_count=25)
