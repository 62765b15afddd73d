"""What people say of a table's rows, and what it then answers about the whole table."""

import pytest

STAFF = """name,department,office,salary
Ada Byrne,Engineering,Cork,80000
Bo Lind,Engineering,Oslo,60000
Mia Chen,Sales,Cork,65000
Tess Ward,Management,Lisbon,120000
Sam Ortiz,Sales,Lisbon,45000
"""
TICKETS = """ticket,title,status,assignee
101,Login fails,open,Ada Byrne
102,Slow search,open,Bo Lind
103,Typo on homepage,closed,Bo Lind
"""


@pytest.fixture
def team(kb, tmp_path):
    (tmp_path / "staff.csv").write_text(STAFF)
    (tmp_path / "tickets.csv").write_text(TICKETS)
    kb.load([tmp_path / "staff.csv", tmp_path / "tickets.csv"])
    return kb


@pytest.mark.parametrize(
    ("said", "question"),
    [
        ("Mia got a raise to 70k", "Who earns more than 68000?"),
        ("ticket 102 is closed now", "Which tickets are closed?"),
        ("Nia Cole joined Sales", "How many people are in Sales?"),
        ("Everyone in Oslo moved to Cork", "Who is in Cork?"),
    ],
)
def test_news_of_a_row_that_an_answer_does_not_list_is_shown_beside_it(team, said, question):
    before = team.ask(question)
    team.conversation("Dana").say(said)
    after = team.ask(question)
    assert (before.status, after.status) == ("known", "quoted")
    assert before.text in after.text


@pytest.mark.parametrize("said", ["Bo likes coffee", "Sales had a good quarter", "Ada might move to Sales"])
def test_other_talk_leaves_the_answer_known(team, said):
    team.conversation("Dana").say(said)
    assert team.ask("How many people are in Sales?").value == "2"


def test_private_news_changes_no_one_elses_answer(team):
    team.conversation("Dana", private=True).say("Nia Cole joined Sales")
    assert team.ask("How many people are in Sales?", speaker="Eli").value == "2"


def test_a_move_changes_the_column_that_has_such_values(team):
    team.conversation("Dana").say("Bo moved to Sales")
    assert team.ask("How many people are in Sales?").value == "3"
    assert team.facts(("Bo Lind", "office", None))[0].object == "Oslo"


def test_a_row_may_be_named_by_its_number(team):
    team.conversation("Dana").say("Ticket 101 is assigned to Mia Chen")
    assert [fact.subject for fact in team.facts((None, None, "Mia Chen"))] == ["Login fails"]


@pytest.mark.parametrize(
    ("turns", "fact"),
    [
        (["Tom's wife is a nurse", "She works at Mercy"], ("Tom's wife", "works at", "Mercy")),
        (["Lucy's brother moved to Leeds", "She works at Asda"], ("Lucy", "works at", "Asda")),
        (["Dad takes metformin", "He also takes aspirin"], ("Dad", "takes", "aspirin")),
    ],
)
def test_a_pronoun_after_a_relative_goes_by_the_relatives_sex(kb, turns, fact):
    talk = kb.conversation("Dana")
    for turn in turns:
        talk.say(turn)
    assert kb.facts((None, fact[1], fact[2])) == [fact]


def test_a_gain_unsettles_a_weight_and_an_addition_does_not(kb):
    talk = kb.conversation("Dana")
    for turn in ["Rex weighs 20 kg", "Rex gained 2 kg", "Nina speaks French", "Nina now speaks Italian too"]:
        talk.say(turn)
    assert kb.ask("How much does Rex weigh?").status == "quoted"
    assert kb.ask("Does Nina speak French?").value is True
