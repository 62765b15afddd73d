"""A detail inside a long answer is quoted, for as long as its pair stands."""

import pytest

from askback.values import Speaker

FAQ = """# Kettle FAQ

## How do I return a kettle?

Write to us within thirty days, and keep the box that it came in. The return label costs 7 euros. We refund your card
once the parcel has reached our depot and someone has looked it over.

## Which sizes are there?

| Model | Litres |
| --- | --- |
| Robin | 1.2 |
| Heron | 1.7 |

## Spare parts

| Part | Price |
| --- | --- |
| Lid | 4 |
| Filter | 2 |
"""
DETAIL = "How much does the return label cost?"


@pytest.fixture
def faq(kb, tmp_path):
    (tmp_path / "faq.md").write_text(FAQ)
    kb.load(tmp_path / "faq.md")
    return kb


def test_a_detail_is_quoted_under_its_question_until_the_answer_changes(faq):
    answer = faq.ask(DETAIL)
    assert "The return label costs 7 euros." in answer.value
    assert "How do I return a kettle?" in answer.text
    faq.edit_pair("How do I return a kettle?", "Take it to any shop.")
    assert "7 euros" not in faq.ask(DETAIL).text


def test_a_likely_rewording_is_offered_its_whole_answer_before_a_part_is_quoted(faq):
    answer = faq.ask("kettle returns")
    assert answer.status != "quoted"
    assert "How do I return a kettle?" in answer.text + (answer.reading or "")


def test_an_unconfirmed_answer_is_quoted_to_its_speaker_alone(kb):
    kai = Speaker("Kai", "contributor")
    kb.teach([("How do I return a kettle?", " ".join(FAQ.split("\n\n")[2].split()))], speaker=kai)
    assert "7 euros" in kb.ask(DETAIL, speaker=kai).text
    assert "7 euros" not in kb.ask(DETAIL, speaker=Speaker("Lou", "reader")).text


def test_a_table_in_an_answer_goes_with_its_pair(faq):
    assert "Heron | 1.7" in faq.ask("Which sizes are there?").value
    faq.withdraw_pair("Which sizes are there?")
    assert not [hit for hit in faq.search("Heron litres") if "Heron" in hit.text]
    assert set(faq.facts()) == {("Lid", "Price", "4"), ("Filter", "Price", "2")}
