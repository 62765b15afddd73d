"""Sentences, pairs, documents and tables: each holds one code word about one person, by which it can be followed."""

import tempfile
from collections import namedtuple
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule, run_state_machine_as_test

from askback import InputError, KnowledgeBase, Speaker
from tests.ledger.files import stored_bytes

PEOPLE = ["Qann Lee", "Qann Leeson", "Joqann Lee", "Ørjan Ødegård"]
ALOOF = [(Speaker("cat", "contributor"), False), (Speaker("bot", "agent"), False), (Speaker("eve"), True)]
READER = Speaker("rita", "reader")
TURNS = [
    ["{name} now has the badge {code} instead."],
    ["{name} is also known as {code}.", "{name} Junior moved to Lima."],
    ["What is the badge of {name}?", "That's wrong.", "It is {code}."],
    ["How do I reach {name}?", "The answer is: dial {code}."],
    ["How do I reach {name}?", "That's wrong.", "Yes."],
    ["Forget what you know about {name}.", "Yes."],
]

people = st.sampled_from(PEOPLE)

Secret = namedtuple("Secret", "code name source")


class Words(RuleBasedStateMachine):
    def __init__(self, postgresql):
        super().__init__()
        self.postgresql, self.scratch = postgresql, tempfile.TemporaryDirectory()
        self.folder = Path(self.scratch.name)
        self.place = postgresql.new_database() if postgresql else self.folder / "model.kb"
        self.kb, self.secrets, self.codes = KnowledgeBase(self.place), [], 0

    def code(self, name=None, source=None):
        self.codes += 1
        code = f"ZQ{self.codes:03}X"
        self.secrets += [Secret(code, name, source)] * bool(name)
        return code

    @initialize()
    def load_a_table(self):
        file = self.folder / "staff.csv"
        file.write_text("name,badge\n" + "".join(f"{name},{self.code(name, str(file))}\n" for name in PEOPLE), "utf-8")
        self.kb.load(file)
        self.kb.teach([(f"How do I reach {PEOPLE[0]}?", f"Dial {self.code(PEOPLE[0], 'faq')}.")], "faq")

    @rule(name=people)
    def tell(self, name):
        self.kb.tell(f"{name} drives the van {self.code(name, 'talk')}.", "talk")

    @rule(name=people, space=st.sampled_from(" \n"))
    def teach(self, name, space):
        answer = f"Ask {name.replace(' ', space)} for the key {self.code(name, 'faq')}."
        self.kb.teach([(f"How do I get into room {self.codes}?", answer)], "faq")

    @rule(names=st.lists(people, min_size=2, max_size=3))
    def load_a_document(self, names):
        file = self.folder / f"notes {self.codes}.md"
        text = " ".join(f"On Fridays {name} signs off the order {self.code(name, str(file))}." for name in names)
        file.write_text(f"# Notes\n\n{text}\n", "utf-8")
        self.kb.load(file)

    @rule(name=people, who=st.sampled_from(ALOOF), turns=st.sampled_from(TURNS))
    def talk_aloof(self, name, who, turns):
        before, conversation = self.replies(self.kb, name), self.kb.conversation(who[0], private=who[1])
        for turn in turns:
            with suppress(InputError):  # it may be refused
                conversation.say(turn.format(name=name, code=self.code()))
        if not who[1]:
            self.kb.teach([(f"How do I reach {name}?", f"Dial {self.code()}.")], speaker=who[0])
        assert self.replies(self.kb, name) == before

    @rule(name=people)
    def erase_a_person(self, name):
        self.kb.erase(name)
        self.check_erased([secret for secret in self.secrets if secret.name == name])

    @rule(data=st.data())
    def erase_a_source(self, data):
        source = data.draw(st.sampled_from(self.secrets or [Secret("", "", "talk")])).source
        self.kb.erase(source=source)
        self.check_erased([secret for secret in self.secrets if secret.source == source])

    def check_erased(self, gone):
        self.secrets = [secret for secret in self.secrets if secret not in gone]
        stored, backup = stored_bytes(self.place, self.postgresql), self.back_up().read_text("utf-8")
        assert [secret for secret in gone if secret.code.lower().encode() in stored] == []
        assert [secret for secret in self.secrets if secret.code not in backup] == []

    @rule(name=people)
    def restore(self, name):
        assert self.kb.load(self.back_up()).written is None
        with KnowledgeBase() as copy:
            copy.load(self.back_up())
            assert [reply.text for reply in self.replies(copy, name)[0]] == [
                reply.text for reply in self.replies(self.kb, name)[0]
            ]
            assert (copy.facts(), copy.stats(), copy.schema()) == (self.kb.facts(), self.kb.stats(), self.kb.schema())

    def back_up(self):
        self.kb.export(self.folder / "backup.jsonl")
        return self.folder / "backup.jsonl"

    @staticmethod
    def replies(kb, name):
        questions = [f"What is the badge of {name}?", f"How do I reach {name}?"]
        answers = [kb.ask(question, speaker=READER, private=True) for question in questions]
        listings = kb.facts(speaker=READER), kb.pairs(speaker=READER), kb.schema(speaker=READER), kb.sources()
        return answers, kb.search(name, speaker=READER), kb.history(viewer=READER), listings

    def teardown(self):
        self.kb.close()
        self.scratch.cleanup()


@pytest.mark.parametrize(("database", "examples"), [("sqlite", 4), ("postgresql", 2)])
def test_words_are_erased_restored_and_kept_private(database, examples, request):
    server = request.getfixturevalue(database) if database == "postgresql" else None
    chosen = settings(max_examples=examples, stateful_step_count=14, phases=[Phase.generate])  # shrinking is too slow
    run_state_machine_as_test(lambda: Words(server), settings=chosen)
