"""The facts that a document gives, and what becomes of its words when they change."""

import pytest


@pytest.fixture
def load(kb, tmp_path):
    def load(text):
        (tmp_path / "notes.md").write_text(text)
        return kb.load(tmp_path / "notes.md")

    return load


def test_only_sure_facts_are_drawn_and_the_rest_is_no_error(kb, load):
    report = load(
        "Nora lives in **Cork**. She speaks Dutch.\n\n"
        "The price is 20 euros. Book flights through Skyway. Currently used in Thinc.\n\n"
        "Automatically retries failed calls. Lintel is a style and type checker. Lintel is released under the\n\n"
        "(This doesn't mean that Lintel is a toy! Lintel is a checker, not a compiler.)\n\n"
        "Odile plays harp and Ravi flute. Perhaps Kai knows Rust.\n\n"
        "~~Greta lives in Bonn.~~\n\n- [ ] Paolo orders clay\n\n```\nIlse works at Volta.\n```\n"
    )
    assert set(kb.facts()) == {("Nora", "lives in", "Cork"), ("Nora", "speaks", "Dutch")}
    assert (report.added, report.rejected) == (2, [])
    assert report.passages > 0


@pytest.mark.parametrize(
    "text",
    [
        "ADD COLUMN, DROP COLUMN",
        "Kestrel Motor Works, Welsh van maker",
        "Upgrade Notes For Linto",
        "GPG sign the archive.",
        "Linto is part of Joist and",
        "Caution is required with Linto.",
        "Table B.2 lists Linto options.",
        "Okafor finished the survey in 1998.",
        "Okafor left on 3 May.",
        "Volta unveils price cuts",
        "LGBT rights in Peru",
        "Only Linto supports YAML.",
        "LINTO is in safe mode.",
        "Linto is a variant.",
        "Use POSIX extended Patterns.",
        "Golomb codes segment.",
        "Linto provides a shortcut.",
        "The Sound separates Zealand from Scania.",
        "Sort Greek words before Latin ones.",
        "The Council met in Leeds.",
        "The Finance Director is chosen by Volta.",
        "The SDK is written in Rust.",
        "Linto_ is a type checker.",
        "Okafor waved across at Ravi.",
        "Okafor served until 1998.",
        "Okafor and Ravi married in 1998.",
        "Linto carries NO WARRANTY.",
        "Linto uses a more general parser.",
        "Kestrel Moor is run by the Rivers and Forests Agency.",
        "Fix Linto builds without Joist.",
        "Okafor has been President since 1998.",
        "Linto was developed by Volta, Kestrel",
    ],
)
def test_a_fragment_or_a_sentence_that_leans_on_its_document_gives_no_fact(kb, load, text):
    load(text)
    assert kb.facts() == []


def test_notes_with_no_full_stop_give_facts(kb, load):
    load("- Nora lives in Cork\n- Ravi drinks cider.\n- Ilse's manager is Odile\n- Linto is a type checker.")
    assert {(fact.subject, fact.object) for fact in kb.facts()} == {
        ("Nora", "Cork"),
        ("Ravi", "cider"),
        ("Ilse", "Odile"),
        ("Linto", "a type checker"),
    }


def test_an_edit_takes_back_its_facts_and_leaves_the_others(kb, load):
    load("Nora lives in Cork. Ilse works at Volta. Ravi speaks Tamil.")
    load("Nora lives in Lima. Ilse works at Volta. Ravi speaks Tamil.")
    assert set(kb.facts()) == {("Nora", "lives in", "Lima"), ("Ilse", "works at", "Volta"), ("Ravi", "speaks", "Tamil")}


def test_forgetting_a_fact_hides_its_sentence_alone(kb, load):
    text = "Nora lives in Cork. The bakery shuts at noon on feast days."
    load(text)
    kb.forget(("Nora", "lives in", "Cork"))
    load(text)
    assert [hit.text for hit in kb.search("Nora Cork")] == ["The bakery shuts at noon on feast days."]
    assert "Cork" not in kb.ask("Where does Nora live?").text


def test_a_sentence_whose_fact_has_ended_is_found_but_is_no_answer(kb, load):
    load("Ilse works at Volta.")
    kb.tell("Ilse no longer works at Volta.")
    assert kb.search("Ilse", kinds=["passage"])[0].text == "Ilse works at Volta."
    assert kb.ask("Where does Ilse work?").value not in ("Volta", "Ilse works at Volta.")


def test_a_move_needs_no_date(kb, load):
    load("Nora lives in Cork.\n\nNora moved to Lima.")
    assert [fact.object for fact in kb.facts()] == ["Lima"]


def test_a_later_sentence_ends_an_earlier_one_s_fact(kb, load):
    load("Ravi drinks cider.\n\nRavi stopped drinking cider.")
    assert ("Ravi", "drinks", "cider") not in kb.facts()
