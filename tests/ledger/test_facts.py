import pytest

import askback
from askback import KnowledgeBase, Speaker

BORN = ("Odile", "born in", "Lyon")
PEOPLE = [(f"Person {n}", "born in", f"Town {n}") for n in range(10)]


def test_a_fact_outlives_its_object(database):
    with KnowledgeBase(database) as kb:
        assert kb.tell(BORN).added == 1
        assert kb.tell(BORN).already_known == 1
    with KnowledgeBase(database) as kb:
        assert kb.facts() == [BORN]


def test_a_write_shows_in_the_next_answer_of_another_object(database):
    with KnowledgeBase(database) as one, KnowledgeBase(database) as other:
        assert other.ask(BORN).status == "unknown"
        one.tell(BORN)
        assert other.ask(BORN).status == "known"
        one.erase("Odile")
        assert other.facts() == []


@pytest.mark.parametrize(
    ("pattern", "count"),
    [(None, 3), (("a", None, None), 2), ((None, "likes", None), 2), ((None, None, "c"), 2), (("a", None, "b"), 1)],
)
def test_patterns(kb, pattern, count):
    kb.tell([("a", "likes", "b"), ("a", "knows", "c"), ("b", "likes", "c")])
    assert len(kb.facts(pattern)) == count
    assert kb.facts(("nobody", None, None)) == []


def test_the_latest_of_told_and_denied_wins(database):
    with KnowledgeBase(database) as kb:
        kb.tell(BORN, source="register")
        report = kb.tell(BORN, source="Odile", holds=False)
        answer = kb.ask(BORN)
        assert (answer.status, answer.value, answer.evidence[0].source) == ("known", False, "Odile")
        assert report.conflicts[0].fact == BORN
        kb.tell(BORN)
        assert [event.action for event in kb.history(BORN)] == ["told", "denied", "told"]
        assert kb.facts() == [BORN]


def test_every_value_is_text(kb):
    names = ["NA", "null", "nan", "007", "7", "7.0", "'; DROP TABLE askback_entries; --", "50%_off", "%s"]
    kb.tell(("x", "is called", name) for name in names)
    assert [fact.object for fact in kb.facts()] == names


def test_spellings_join_and_can_be_parted(kb):
    kb.tell([("Łódź", "born_in", "Polish")])
    report = kb.tell([("ło\u0301dz\u0301 ", "BornIn", "polish")])
    assert (report.already_known, len(report.joined)) == (1, 3)
    assert kb.facts(("ŁÓDŹ", "born in", None)) == [("Łódź", "born_in", "Polish")]
    assert kb.history()[1].fact.relation == "BornIn"
    kb.unmerge("polish")
    assert [fact.object for fact in kb.facts()] == ["Polish", "polish"]


def test_iris_and_exact_bases_join_nothing():
    iris = [("http://example.org/A", "r", "x"), ("http://example.org/a", "r", "x")]
    with KnowledgeBase() as kb, KnowledgeBase(exact_names=True) as exact:
        assert kb.tell(iris).added == 2
        assert exact.tell([("a", "r", "x"), ("A", "r", "x")]).added == 2


def test_merging_keeps_every_fact_and_both_names(database):
    facts = [("UK", "capital", "London"), ("Ada", "citizen of", "uk"), ("United Kingdom", "currency", "pound")]
    with KnowledgeBase(database) as kb:
        kb.tell(facts)
        kb.merge("UK", "United Kingdom")
    with KnowledgeBase(database) as kb:
        assert len(kb.facts(("UK", None, None))) == len(kb.facts(("United Kingdom", None, None))) == 2
        assert kb.facts(("Ada", None, None))[0].object == "United Kingdom"
        kb.unmerge("UK")
        assert kb.facts() == [facts[0], ("Ada", "citizen of", "UK"), facts[2]]


def test_a_second_value_is_kept_and_listed(kb):
    kb.tell(PEOPLE)
    [conflict] = kb.tell(("Person 1", "born in", "Cork")).conflicts
    assert conflict.others == (PEOPLE[1],)
    assert len(kb.facts(("Person 1", None, None))) == 2
    assert [item.kind for item in kb.inbox()] == ["conflict"]
    kb.declare("born in", single_valued=False)
    assert kb.inbox() == []


def test_a_relation_can_be_declared_single_valued(kb):
    kb.declare("born in")
    assert not kb.tell(BORN).conflicts
    assert kb.tell(("Odile", "born in", "Cork")).conflicts


def test_a_contributor_needs_a_second_person(database):
    ann, bo, bot = Speaker("ann", "contributor"), Speaker("bo", "contributor"), Speaker("bot", "agent")
    with KnowledgeBase(database) as kb:
        for speaker in (ann, ann, bot):
            kb.tell(BORN, speaker=speaker)
        assert kb.facts(speaker=ann) == [BORN]
        assert kb.facts() == kb.facts(speaker=bo) == []
        assert [item.kind for item in kb.inbox()] == ["unconfirmed"]
        kb.tell(BORN, speaker=bo)
        assert kb.facts() == [BORN]
        assert kb.inbox() == []


def test_a_contributor_cannot_undo_what_others_said(kb):
    ann = Speaker("ann", "contributor")
    kb.tell(BORN)
    kb.tell(BORN, holds=False, speaker=ann)
    assert kb.facts(speaker=ann) == []
    kb.forget(BORN, by=ann)
    assert kb.facts() == kb.facts(speaker=ann) == [BORN]
    with pytest.raises(askback.InputError, match="expert"):
        kb.merge("Odile", "Lyon", speaker=ann)
    with pytest.raises(askback.InputError, match="only read"):
        kb.tell(BORN, speaker=Speaker("cy", "reader"))


@pytest.mark.parametrize(
    ("bad", "message"),
    [
        ([BORN, ("a", " ", "c")], "relation of triple 2 is blank"),
        ([BORN, ("a", "b")], "three parts of triple 2"),
        (("a", "b", 7), "must be text"),
        (("a", "b", None), "must be text"),
        (("a", "b", "c\0"), "NUL"),
        (("a", "b", "\ud800"), "not text"),
        (("a", "b", "c" * 10_001), "limit is 10,000"),
        (7, "Expected triples"),
        ("  ", "blank"),
    ],
)
def test_a_bad_fact_changes_nothing(kb, bad, message):
    with pytest.raises(askback.InputError, match=message):
        kb.tell(bad)
    assert kb.facts() == []


def test_a_large_base_reopens_from_its_checkpoint_or_without_it(location):
    import sqlite3

    facts = [(f"e{n % 5000}", f"r{n % 7}", f"e{n * 31 % 4999}") for n in range(30_000)]
    with KnowledgeBase(location) as kb:
        kb.tell(facts)
        kb.tell(facts[0], holds=False)
        expected = kb.facts()
    for damage in ["SELECT 1", "UPDATE askback_checkpoints SET data = substr(data, 1, 5000)"]:
        connection = sqlite3.connect(location, isolation_level=None)
        assert connection.execute("SELECT count(*) FROM askback_checkpoints").fetchone()[0]
        connection.execute(damage)
        connection.close()
        with KnowledgeBase(location) as kb:
            assert kb.facts() == expected
            assert kb.score([facts[0]])[0] == 0


def test_nothing_gives_away_anothers_unconfirmed_fact(kb):
    kb.tell(("Bo", "has", "flu"))
    kb.tell(("Secretman", "has", "Lupus"), speaker=Speaker("ann", "contributor"))
    assert kb.ask(("secretman", "has", None), speaker=Speaker("cy", "reader")).text == "I don't know secretman yet."
    report = kb.tell(("secretman", "has", "lupus"), speaker=Speaker("bot", "agent"))
    assert (report.added, report.already_known, report.joined) == (1, 0, [])


def test_an_export_never_overwrites_a_knowledge_base(location, tmp_path):
    KnowledgeBase(tmp_path / "other.kb").close()
    with KnowledgeBase(location) as kb:
        kb.tell(BORN)
        for target in (location, tmp_path / "other.kb"):
            with pytest.raises(askback.InputError, match="is a knowledge base"):
                kb.export(target, format="csv")
    with KnowledgeBase(location) as kb:
        assert kb.facts() == [BORN]
