"""Conditions that a question gives in other words than the sheet's, and words that no column covers."""

from datetime import date, timedelta

import pytest

import askback

SOON, LATER = (date.today() + timedelta(days) for days in (9, 40))
FILES = {
    "tunings.csv": f"""Job,Customer,Service,Tuner,Helper,Date,Status
P-1,Ida Holm,Pitch raise,Noor Amin,Sol Ortiz,2024-03-02,Done
P-2,Kurt Vale,Regulation,Sol Ortiz,Noor Amin,2024-04-11,Cancelled
P-3,Pia Lund,Pitch raise,Noor Amin,Hal Moss,2024-05-20,Done
P-4,Ida Holm,Voicing,Hal Moss,Sol Ortiz,{SOON},Booked
P-5,Tess Wu,Pitch raise,Noor Amin,Sol Ortiz,{LATER},Booked
""",
    "services.csv": "Service,Price\nPitch raise,120\nRegulation,300\nVoicing,200\n",
}


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    folder = tmp_path_factory.mktemp("shop")
    for name, text in FILES.items():
        (folder / name).write_text(text)
    with askback.KnowledgeBase() as kb:
        kb.load(folder)
        yield kb


@pytest.mark.parametrize(
    ("question", "right"),
    [
        ("Which tunings are finished?", {"P-1", "P-3"}),
        ("How many tunings has Noor completed?", {"2"}),
        ("upcoming tunings", {"P-4", "P-5"}),
        ("Which tunings have Hal Moss as either tuner or helper?", {"P-3", "P-4"}),
        ("What is the total price of Noor's tunings as tuner?", {"360"}),
    ],
)
def test_it_is_answered_at_once_or_by_the_first_offer(shop, meant, question, right):
    assert meant(shop, question) == right


@pytest.mark.parametrize(
    "question",
    ["Which tunings did Ida complain about?", "How many urgent tunings are there?", "Who paid for P-2 in cash?"],
)
def test_a_word_that_no_column_covers_bars_a_known_answer(shop, known, question):
    assert known(shop, question) is None


@pytest.mark.parametrize(("per_row", "total"), [(False, "620"), (True, "860")])
def test_a_linked_figure_counts_once_or_for_each_row(shop, per_row, total):
    price = {"path": ["Service", "Price"], "aggregate": "sum", "per_row": per_row}
    assert shop.query({"type": "tunings", "select": [price]}).value == total


def test_ranked_rows_are_named_by_what_is_ranked(kb, tmp_path):
    (tmp_path / "table.csv").write_text("Pos,Last Week,Band\n1,2,Ember\n2,1,Aloft\n3,7,Tide\n")
    kb.load(tmp_path / "table.csv")
    assert kb.query({"type": "table", "where": [{"path": ["Pos"], "value": 2}]}).values == ["Aloft"]
