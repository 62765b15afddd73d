import pytest

import askback
from askback import InputError

STAFF = "name,team,manager\nAnn Lee,Sales,Cleo Park\nBo Lind,Sales,Ann Lee\nCleo Park,Ops,\nDev Rao,Ops,Bo Lind\n"


@pytest.fixture
def kb(tmp_path):
    (tmp_path / "staff.csv").write_text(STAFF)
    with askback.KnowledgeBase() as base:
        base.load(tmp_path / "staff.csv")
        yield base


def test_another_reading_is_listed_without_a_change_and_is_remembered_once_picked(kb):
    talk, question = kb.conversation(), "Who is the manager of Ann Lee?"
    upward = "the staff whose manager is Ann Lee"
    assert talk.other_readings() == []
    first = talk.say(question).answer
    assert upward in talk.other_readings()
    assert (kb.ask(question).value, kb.inbox()) == ("Cleo Park", [])
    with pytest.raises(InputError, match="not one of"):
        talk.read_as("the weather")

    assert talk.read_as(upward).answer.value == "Bo Lind"
    assert kb.ask("Who is the manager of Bo Lind?").value == "Dev Rao"
    assert talk.read_as(first.reading).answer.value == kb.ask(question).value == "Cleo Park"


def test_a_how_to_question_is_left_for_the_experts_and_not_offered_a_whole_table(kb):
    assert kb.conversation().say("How do we order toner for the staff?").question is None
    assert [item.text for item in kb.inbox()] == ["How do we order toner for the staff?"]


def test_a_count_of_rows_names_their_file(kb):
    assert kb.ask("How many staff are there?").evidence[0].source.endswith("staff.csv")
