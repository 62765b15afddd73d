"""Questions on the sheets that teams keep, where the nearest reading gives a wrong answer."""

from datetime import date, timedelta

import pytest

import askback

RECENT = date.today() - timedelta(2)
FILES = {
    "staff.csv": """id,name,team,salary,manager,skills
1,John Hale,Sales,52000,4,Python
2,John Hale,Ops,48000,4,"Python, SQL"
3,Mia Berg,Sales,81000,1,"Excel, SQL"
4,Cleo Park,Ops,95000,,SQL
5,Tom Vance,Support,39000,3,"Go, Python, Rust"
6,Uma Rao,Support,41000,3,Excel
7,Lea Stone,Ops,60000,4,Go
""",
    "tickets.csv": f"""ticket_id,title,reporter_id,assignee_id,reviewer_id,hours,priority,status,created
101,Login fails,1,5,4,3,High,open,2023-10-02
102,Slow export,3,5,4,8,Low,closed,2023-11-02
103,New logo,3,6,1,2,Medium,open,2023-12-05
104,Backup job,4,2,7,13,Critical,closed,2024-01-07
105,Add SSO,6,5,2,21,Medium,open,2024-02-01
106,Fix typo,3,7,4,1,Low,closed,{RECENT}
""",
}
EXPENSES = """Date,Employee,Category,Amount,Currency,Reimbursed
2023-10-14,Ann Lee,Travel,35,USD,Yes
2023-11-02,Raj Patel,Travel,420,USD,No
2023-11-03,Raj Patel,Hotel,30000,JPY,No
2023-12-01,May Chen,Software,60,USD,Pending
2024-01-02,Ann Lee,Software,12,USD,Yes
"""
DEALS = """Deal,Owner,Stage,Value,Notes
Acme renewal,Nina,Closed Won,40000,
Acme upsell,Nina,Negotiation,35000,waiting on legal
Bolt pilot,Omar,Closed Lost,60000,too expensive
Elm support,Pete,Closed Won,5000,
Fern trial,Pete,Discovery,900,legal review pending
"""


def base(folder, files):
    for name, text in files.items():
        (folder / name).write_text(text)
    kb = askback.KnowledgeBase()
    kb.load(folder)
    return kb


@pytest.fixture(scope="module")
def team(tmp_path_factory):
    with base(tmp_path_factory.mktemp("team"), FILES) as kb:
        yield kb


@pytest.mark.parametrize(
    ("question", "right"),
    [
        ("Who has salary > 80000?", {"Cleo Park", "Mia Berg"}),
        ("staff with salary >=60000", {"Cleo Park", "Mia Berg", "Lea Stone"}),
        ("tickets where status != closed", {"Login fails", "New logo", "Add SSO"}),
        ("tickets with hours less than or equal to 2", {"New logo", "Fix typo"}),
        ("What is the total and maximum salary?", {"416000, 95000"}),
        ("What does John Hale in Ops earn?", {"48000"}),
        ("Who is Uma Rao's manager's manager?", {"John Hale"}),
        ("Who knows Go?", {"Tom Vance", "Lea Stone"}),
        ("Does Uma Rao know Python?", {False}),
        ("What is the most common skill?", {"Python", "SQL"}),
        ("How many tickets were reported by people in Sales?", {"4"}),
        ("How many tickets were reviewed by someone in Ops?", {"5"}),
        ("Which ticket has the highest priority?", {"Backup job"}),
        ("tickets with priority above medium", {"Login fails", "Backup job"}),
        ("tickets created in the last 7 days", {"Fix typo"}),
    ],
)
def test_it_is_answered_at_once_or_by_the_first_offer(team, meant, question, right):
    assert meant(team, question) == right


@pytest.mark.parametrize(
    "question",
    ["How many tickets are overdue?", "Who only knows Python?", "Which staff member has the highest team?"],
)
def test_a_word_that_no_reading_honours_bars_a_known_answer(team, known, question):
    assert known(team, question) is None


def test_a_yes_or_no_does_not_choose_between_namesakes(team):
    assert team.ask("Is John Hale in Ops?").status == "unknown"


def test_a_group_of_a_list_column_is_one_item(team):
    answer = team.query(
        {"type": "staff", "select": [{"path": ["skills"]}, {"aggregate": "count"}], "group_by": ["skills"]}
    )
    assert dict(answer.rows) == {"Python": "3", "SQL": "3", "Excel": "2", "Go": "2", "Rust": "1"}


def test_sums_keep_currencies_apart_and_a_bare_month_has_its_year(tmp_path, meant):
    with base(tmp_path, {"expenses.csv": EXPENSES}) as kb:
        assert meant(kb, "What is the total amount?") == {"USD, 527", "JPY, 30000"}
        assert meant(kb, "How many expenses are there since December?") == {"2"}
        assert meant(kb, "How many expenses were reimbursed?") == {"2"}


def test_a_word_of_a_stored_value_is_a_condition(tmp_path, meant, known):
    with base(tmp_path, {"deals.csv": DEALS}) as kb:
        assert meant(kb, "Which deals mention legal?") == {"Acme upsell", "Fern trial"}
        assert known(kb, "How many deals has Pete won?") in (None, {"1"})
        assert meant(kb, "owners without a Closed Won deal") == {"Omar"}


def test_units_and_scales_in_a_heading_and_a_decade_of_years(tmp_path, meant):
    films = (
        "Title,Year,Runtime (Minutes),Revenue (Millions)\nEmber,1974,95,40.5\nAloft,1979,131,310\nTide,1980,150,88\n"
    )
    with base(tmp_path, {"films.csv": films}) as kb:
        assert meant(kb, "Which films have a runtime over 2 hours?") == {"Aloft", "Tide"}
        assert meant(kb, "Which films have a revenue over 300 million?") == {"Aloft"}
        assert set(kb.query({"type": "films", "where": [{"path": ["Year"], "value": "1970s"}]}).values) == {
            "Ember",
            "Aloft",
        }


def test_children_are_not_parents(kb, meant):
    kb.tell([("Gus", "parent of", "Rob"), ("May", "parent of", "Rob"), ("Rob", "parent of", "Jim")])
    assert meant(kb, "Who are Rob's children?") == {"Jim"}
    assert meant(kb, "Who are Rob's parents?") == {"Gus", "May"}


def test_only_a_files_own_column_lists_all_its_values(tmp_path):
    with base(tmp_path, FILES) as kb:
        kb.tell([("Uma Rao", "plays", "chess"), ("Tom Vance", "plays", "tennis")])
        where = [{"path": [], "value": "Uma Rao"}, {"path": ["plays"], "value": "tennis"}]
        assert kb.query({"type": "staff", "where": where, "exists": True}).status == "unknown"


def test_a_row_that_is_in_no_group_is_named(tmp_path):
    with base(tmp_path, {"costs.csv": "Item,Amount,Currency\nTaxi,35,USD\nHotel,900,JPY\nLunch,12,\n"}) as kb:
        select = [{"path": ["Currency"]}, {"path": ["Amount"], "aggregate": "sum"}]
        assert "I left out Lunch" in kb.query({"type": "costs", "select": select, "group_by": ["Currency"]}).text
