"""A fact holds for a time. A change ends it, and does not deny that it ever held."""

import time
from datetime import UTC, date, datetime, timedelta

import pytest

import askback
from askback import KnowledgeBase, Speaker
from askback.graph import Period

JOB = ("Elena", "works at", "Hooli")
NEW_JOB = ("Elena", "works at", "Initech")


def tell(kb, fact, speaker=None, **options):
    with kb.writing(speaker) as draft:
        draft.tell([fact], **options)
    return draft.report


def end(kb, fact, when=None, speaker=None):
    with kb.writing(speaker) as draft:
        return draft.end(fact, when)


def facts(kb, as_of=None, speaker=None):
    return kb.facts(speaker=speaker, as_of=as_of)


def periods(kb, fact):
    with kb.view() as view:
        return view.periods(view.ids(fact))


def test_a_change_ends_one_fact_and_begins_another(database):
    with KnowledgeBase(database) as kb:
        kb.declare("works at")
        tell(kb, JOB, since=2019)
        end(kb, JOB, "2024-03-05")
        assert not tell(kb, NEW_JOB, since=date(2024, 3, 5)).conflicts
    with KnowledgeBase(database) as kb:
        assert kb.facts() == facts(kb, "2024-03-05") == [NEW_JOB]
        assert facts(kb, "2024-03-04") == facts(kb, 2019) == [JOB]
        assert facts(kb, 2018) == []
        assert kb.stats()["denied"] == 0
        assert [(e.action, e.since, e.until) for e in kb.history(JOB)] == [
            ("told", "2019", None),
            ("ended", None, "2024-03-05"),
        ]
        with kb.view() as view:
            assert view.holds(view.ids(JOB)) is False
            assert view.ended(None, None, None) == [(view.ids(JOB), Period("2019", "2024-03-05"))]


def test_an_end_is_at_once_and_can_be_taken_back(kb):
    kb.tell(JOB)
    before = datetime.now(UTC)
    entry = end(kb, JOB)
    assert (kb.facts(), facts(kb, before)) == ([], [JOB])
    with kb.writing() as draft:
        draft.retract([entry])
    assert kb.facts() == [JOB]


def test_a_fact_begins_when_its_time_comes_with_no_write(kb):
    soon = datetime.now() + timedelta(seconds=0.2)
    tell(kb, JOB, until=soon)
    tell(kb, NEW_JOB, since=soon)
    assert facts(kb, soon - timedelta(seconds=0.1)) == [JOB]
    time.sleep(0.2)
    assert kb.facts() == kb.facts(("Elena", None, None)) == [NEW_JOB]
    kb.tell(("Bo", "likes", "folk"))
    assert kb.facts(("Elena", None, None)) == [NEW_JOB]


@pytest.mark.parametrize(
    ("told", "expected"),
    [
        ([(2015, 2018), (2021, None)], [("2015", "2018"), ("2021", None)]),
        ([(None, None), (2020, None)], [("2020", None)]),
        ([(2015, None), (None, 2018)], [("2015", "2018")]),
        ([(2015, None), (None, None)], [("2015", None)]),
        ([(2015, "9999-12-31"), (None, None)], [("2015", "9999-12-31")]),
    ],
)
def test_a_later_word_refines_the_periods(kb, told, expected):
    for since, until in told:
        tell(kb, JOB, since=since, until=until)
    assert periods(kb, JOB) == [Period(*bounds) for bounds in expected]


def test_telling_an_ended_fact_again_keeps_the_gap(kb):
    tell(kb, JOB, since=2015, until=2018)
    assert kb.tell(JOB).added == 1
    assert (facts(kb, 2016), facts(kb, 2020), kb.facts()) == ([JOB], [], [JOB])


def test_a_period_of_one_day_lasts_the_day(kb):
    tell(kb, JOB, since="2020-05-01", until="2020-05-01")
    assert (facts(kb, "2020-05-01"), facts(kb, "2020-05-02")) == ([JOB], [])


def test_a_contributors_end_awaits_confirmation(kb):
    kb.tell(JOB)
    end(kb, JOB, 2024, Speaker("ann", "contributor"))
    assert (kb.facts(), kb.facts(speaker="ann"), facts(kb, 2023, "ann")) == ([JOB], [], [JOB])
    with kb.writing() as draft:
        draft.confirm(draft.graph.awaiting)
    assert (kb.facts(), facts(kb, 2023), kb.stats()["unconfirmed"]) == ([], [JOB], 0)


@pytest.mark.parametrize("bounds", [{"since": "last week"}, {"until": "2024-13"}, {"since": 2020, "until": 2019}])
def test_a_bad_period_changes_nothing(kb, bounds):
    with pytest.raises(askback.InputError, match=r"since|until"):
        tell(kb, JOB, **bounds)
    assert kb.history() == []
