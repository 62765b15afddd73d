"""Erasing takes what is about one thing, from everywhere, and nothing else."""

import sqlite3
import sys
from contextlib import closing

import pytest

from askback import KnowledgeBase, Speaker
from askback.ledger.sql import deletion
from askback.server.tokens import Tokens

JAZZ = ("Sam", "likes", "jazz")


def stored(folder):
    return b"".join(path.read_bytes() for path in folder.glob("team.kb*")).lower()


@pytest.mark.parametrize(
    ("erased", "others"),
    [
        ("Ann", ["Ann McDonald", "Ann de Vries", "Mary Ann", "Joanna", "ann mcbride"]),
        ("17", ["2024-01-17", "17 kg", "Room 17", "17.5"]),
        ("SKU-1", ["SKU-1-XL", "SKU-10"]),
        ("New York", ["Bank of New York", "New York Times"]),
        ("tea", ["green tea"]),
        ("王伟", ["王伟明"]),
    ],
)
def test_another_thing_is_never_taken_for_its_spelling(kb, erased, others):
    kept = [(other, "is in", "stock") for other in others[::2]] + [("Bo", "knows", other) for other in others]
    kb.tell([(erased, "is in", "stock"), ("Bo", "knows", erased), *kept])
    report = kb.erase(erased)
    assert kb.facts() == kept
    assert sorted(report.facts) == sorted([(erased, "is in", "stock"), ("Bo", "knows", erased)])
    assert any(others[0] in doubt for doubt in report.doubtful)


def test_a_relation_is_not_taken_with_a_person_of_its_name(kb):
    kb.tell([("Price", "works in", "Cork"), ("tea", "price", "3")])
    kb.erase("Price")
    assert kb.facts() == [("tea", "price", "3")]


@pytest.mark.parametrize(
    "answer",
    [
        "This week:\nIlse Brandt\nBo Lind",
        "Ask Ilse\nBrandt.",
        "Dinner With Ilse Brandt",
        "请联系Ilse Brandt经理",
        "Ilse Brandt is.",
    ],
)
def test_words_that_name_someone_go(location, tmp_path, answer):
    with KnowledgeBase(location) as kb:
        kb.tell(("Ilse Brandt", "works in", "Cork"))
        kb.teach([("What is on the rota?", answer), ("Where is the key?", "Under the mat.")])
        kb.erase("Ilse Brandt")
        assert b"brandt" not in stored(tmp_path)
        assert kb.stats()["pairs"] == 1


def test_a_doubtful_mention_is_kept_and_listed(kb):
    kb.tell([("Will", "likes", "jazz"), ("Bo", "observation", "Plays chess with Will on Fridays")])
    kb.teach([("Will you deliver on Sundays?", "We will try."), ("Who is the treasurer?", "Will")])
    report = kb.erase("Will")
    assert kb.ask("Will you deliver on Sundays?").value == "We will try."
    assert kb.ask("Who is the treasurer?").status == "unknown"
    assert kb.facts(("Bo", None, None)) == []
    assert any("deliver on Sundays" in doubt for doubt in report.doubtful)


HANDBOOK = """# Handbook

## Payroll

Payroll runs on the 25th. Ilse Brandt lives in Galway. She has asthma. Receipts are kept for six years.

## Ilse Brandt

Her home is at 14 Quayside.

## Parking

| Spot | Holder | Note |
| --- | --- | --- |
| P1 | Ilse Brandt | Narrow. Needs a wheelchair ramp |
| P2 | Bo Lind | By the gate |
| P3 | Cy Okafor | Covered |
"""


def passages(kb):
    return "\n".join(hit.text for hit in kb.search("payroll, parking, home", kinds=["passage"]))


def test_a_passage_loses_only_what_it_says_of_them(location, tmp_path):
    (tmp_path / "handbook.md").write_text(HANDBOOK)
    with KnowledgeBase(location) as kb:
        kb.load(tmp_path / "handbook.md")
        kb.export(tmp_path / "backup.jsonl")
        report = kb.erase("Ilse Brandt")
        kb.load(tmp_path / "backup.jsonl")
        assert not [trace for trace in (b"brandt", b"asthma", b"quayside", b"galway") if trace in stored(tmp_path)]
        assert "Payroll runs on the 25th. Receipts are kept for six years." in passages(kb)
        assert "Bo Lind" in passages(kb)
        assert "wheelchair" not in passages(kb)
        assert any("Receipts are kept" in doubt for doubt in report.doubtful)
        assert "handbook.md" in report.remarks[-1]


def test_a_fact_takes_the_sentence_or_the_row_that_states_it(kb, tmp_path):
    (tmp_path / "handbook.md").write_text(HANDBOOK)
    kb.load(tmp_path / "handbook.md")
    assert kb.erase(("Ilse Brandt", "lives in", None)).texts == ["Ilse Brandt lives in Galway."]
    assert kb.erase(("P2", "Holder", None)).texts == ["Spot: P2; Holder: Bo Lind; Note: By the gate"]
    left = passages(kb)
    assert [word in left for word in ("Galway", "Bo Lind", "Receipts", "Cy Okafor")] == [False, False, True, True]


def test_a_key_goes_from_the_rows_that_repeat_it(location, tmp_path):
    (folder := tmp_path / "school").mkdir()
    (folder / "students.csv").write_text("student_id,name\nS-7701,Ilse Brandt\nS-7802,Bo Lind\nS-7903,Cy Okafor\n")
    grades = ["S-7701,C-1,A", "S-7701,C-2,B", "S-7802,C-1,C", "S-7802,C-2,A"]
    (folder / "grades.csv").write_text("\n".join(["student_id,course_id,grade", *grades]))
    with KnowledgeBase(location) as kb:
        kb.load(folder)
        kb.erase("Ilse Brandt")
        kb.erase(("Cy Okafor", "student_id", None))
        assert not [trace for trace in (b"s-7701", b"s-7903") if trace in stored(tmp_path)]
        assert sorted(fact.object for fact in kb.facts((None, "grade", None))) == ["A", "C"]


def test_a_notice_of_an_erased_answer_goes(location, tmp_path):
    rita = Speaker("rita", "reader")
    with KnowledgeBase(location) as kb:
        kb.ask("What is the code of the alarm?", speaker=rita)
        kb.answer("What is the code of the alarm?", "Press 48213 twice.", speaker="nora")
        kb.tell(("Ada", "salary", "91234"))
        kb.tell(("Bo", "office", "Cork"))
        kb.ask("What is the salary of Bo?", speaker=rita)
        kb.answer("What is the salary of Bo?", "85678")
        kb.erase(("Bo", "salary", None))
        assert b"85678" not in stored(tmp_path)
        assert [notice.answer for notice in kb.notices(rita)] == ["Press 48213 twice."]


def test_what_they_kept_private_goes_and_their_token_is_pointed_out(location, tmp_path):
    with KnowledgeBase(location) as kb:
        kb.tell(("Zelda", "works in", "Cork"), speaker="Zelda")
        kb.tell(("locker 4", "code", "77419"), speaker="Zelda", private=True)
        Tokens(kb).issue(Speaker("Zelda"))
        assert "token" in kb.erase("Zelda").remarks[0]
        assert b"77419" not in stored(tmp_path)


def test_a_first_name_alone_in_a_cell_is_listed(kb):
    kb.tell([("Ilse Brandt", "email", "ilse@volta.example"), ("Dee", "notes", "Was hired by Ilse last year")])
    kb.tell([("Dee", "knows", "Bo Brandt"), ("Dee", "reports to", "Brandt, Ilse")])
    assert kb.erase("Ilse Brandt").doubtful == ["The name 'Was hired by Ilse last year'", "The name 'Brandt, Ilse'"]


@pytest.mark.parametrize("name", ["Ilse Brandt", "Ilse Baker"])
@pytest.mark.parametrize("cell", ["ask Dr {} about the dose", "Mrs. {}"])
def test_a_surname_after_a_title_is_listed(kb, name, cell):
    cell = cell.format(name.split()[-1])
    kb.tell([(name, "email", "i@volta.example"), ("visit 4", "notes", cell), ("visit 5", "notes", "ask Dr Okoro")])
    assert kb.erase(name).doubtful == [f"The name {cell!r}"]
    assert len(kb.facts()) == 2


def test_a_dry_run_foretells_and_changes_nothing(kb):
    kb.tell([JAZZ, ("Bo", "feeds", "Sam's cat"), ("Sam Hill", "likes", "folk")])
    preview = kb.erase("Sam", dry_run=True)
    assert len(kb.facts()) == 3
    assert kb.erase("Sam") == preview
    assert kb.facts() == [("Sam Hill", "likes", "folk")]
    assert kb.erase(source="nowhere").remarks == ["Nothing matches, so nothing was erased."]


def test_erasing_leaves_no_trace_in_the_file(location, tmp_path):
    others = [(f"Person {n}", "lives in", f"Town {n % 9}") for n in range(25_000)] + [("Zelda Park", "is in", "Ohio")]
    with KnowledgeBase(location) as kb:
        kb.tell([*others, ("Zelda", "email", "z@secret.example"), ("Person 1", "feeds", "Zelda's cat")])
        kb.tell(("Zelda", "lives in", "Town 1"), speaker="Zelda", source="call with Zelda")
        kb.forget(("Zelda", "lives in", None))
        kb.teach([("What is the badge number of Zelda?", "B-99817")])
        kb.ask("What does Zelda earn?")
        kb.erase("Zelda")
        left = stored(tmp_path).replace(b"zelda park", b"")
        assert not [trace for trace in (b"zelda", b"secret.example", b"b-99817") if trace in left]
        assert kb.facts() == others
        assert kb.history("Zelda") == []


def test_erasing_a_speaker_keeps_two_people_two(database):
    with KnowledgeBase(database) as kb:
        kb.tell(("Sam", "likes", "folk"), speaker="sam")
        for name in ("Zebulon", "Yolanda"):
            kb.tell(JAZZ, speaker=Speaker(name, "contributor"))
        kb.erase(speaker="sam")
        kb.erase("Zebulon")
        kb.erase("Yolanda")
    with KnowledgeBase(database) as kb:
        assert kb.facts() == [JAZZ]
        assert [event.speaker for event in kb.history()] == ["erased 2", "erased 3"]


def test_erasing_someone_keeps_the_name_of_another_who_mentions_them(kb, tmp_path):
    (tmp_path / "facts.tsv").write_text("Q1\tlikes\tjazz\nQ2\tlikes\tfolk\n")
    (tmp_path / "names.tsv").write_text("Q1\tZelda Roux\ta singer\nQ2\tBo\tbrother of Zelda Roux\n")
    kb.load(tmp_path / "facts.tsv", names=tmp_path / "names.tsv")
    kb.erase("Zelda Roux")
    kb.export(tmp_path / "backup.jsonl")
    assert kb.facts(("Bo", None, None)) == [("Q2", "likes", "folk")]
    assert "Zelda" not in (tmp_path / "backup.jsonl").read_text()


def test_a_folder_is_erased_and_a_source_keeps_its_identity(location, tmp_path):
    sheet = tmp_path / "ada" / "staff.csv"
    sheet.parent.mkdir()
    sheet.write_text("name,office,salary\nAda,Cork,91234\nBo,Oslo,85678\nCy,Lima,70000\n")
    with KnowledgeBase(location) as kb:
        kb.load(sheet.parent)
        assert any("staff.csv" in doubt for doubt in kb.erase("Ada").doubtful)
        sheet.write_text("name,office,salary\nBo,Rome,85678\nCy,Lima,70000\n")
        kb.load(sheet)
        assert kb.facts(("Bo", "office", None)) == [("Bo", "office", "Rome")]
        kb.erase(source=sheet.parent)
        assert kb.facts() == []
        assert not [trace for trace in (b"85678", b"staff", b"salary") if trace in stored(tmp_path)]


def test_a_conversation_that_repeats_an_erased_fact_goes(kb):
    kb.tell([("Ada", "salary", "91,234"), ("Ada", "office", "Cork")])
    chats = kb.documents("conversations")
    chats.put("pay", {"turns": ["What does Ada earn?", "The salary of Ada is 91,234."]})
    chats.put("place", {"turns": ["The office of Ada is Cork."]})
    assert kb.erase(("Ada", "salary", None)).conversations == 1
    assert [key for key, _ in chats.items()] == ["place"]


def test_a_merge_outlives_the_source_that_first_named_its_parts(kb):
    kb.tell(("IBM", "makes", "chips"), source="old")
    kb.tell(("Big Blue", "is in", "Armonk"))
    kb.merge("IBM", "Big Blue")
    kb.tell(("IBM", "makes", "software"))
    kb.erase(source="old")
    assert kb.facts(("Big Blue", "makes", None)) == [("Big Blue", "makes", "software")]


def test_beside_an_open_reader_it_says_what_remains(location, tmp_path, monkeypatch):
    monkeypatch.setattr(deletion, "PATIENCE", 0.1)
    with KnowledgeBase(location) as kb, closing(sqlite3.connect(location, isolation_level=None)) as reader:
        kb.tell(("Zelda", "likes", "jazz"))
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM askback_entries").fetchall()
        assert "remains" in kb.erase("Zelda").remarks[0]
        reader.execute("COMMIT")
        kb.erase("Zelda")
        assert b"zelda" not in stored(tmp_path)


def test_on_postgresql_it_is_gone_or_says_why_not(postgresql, monkeypatch):
    import psycopg

    monkeypatch.setattr(deletion, "PATIENCE", 0.2)
    url = postgresql.new_database()
    with KnowledgeBase(url) as kb, psycopg.connect(url, autocommit=True) as admin:
        kb.tell([(name, "visited", f"town {n}") for n in range(50) for name in ("Zelda", "Yolanda", "Xavier")])
        admin.execute("ANALYZE")
        assert not admin.execute("SELECT 1 FROM pg_stats WHERE most_common_vals::text LIKE '%Zelda%'").fetchall()
        admin.execute("BEGIN ISOLATION LEVEL REPEATABLE READ")
        admin.execute("SELECT 1 FROM pg_class")
        assert "older transaction" in kb.erase("Zelda").remarks[0]
        admin.execute("COMMIT")
        admin.execute("CREATE ROLE clerk LOGIN")
        admin.execute("GRANT SELECT, INSERT, UPDATE, DELETE ON ALL TABLES IN SCHEMA public TO clerk")
        with KnowledgeBase(url.replace("askback@", "clerk@")) as clerk:
            assert "owner" in clerk.erase("Yolanda").remarks[0]
        kb.erase("Xavier")
        admin.execute("CHECKPOINT")
        [(path,)] = admin.execute("SELECT pg_relation_filepath('askback_entries')")
        assert (postgresql.folder / "data" / path).read_bytes() == b""


def test_at_a_terminal_the_command_shows_what_would_go_and_asks(location):
    import pexpect

    with KnowledgeBase(location) as kb:
        kb.tell([JAZZ, ("Sam Hill", "likes", "folk")])
        for reply, left in [("n", 2), ("y", 1)]:
            with pexpect.spawn(sys.executable, ["-m", "askback", "erase", location, "Sam"], timeout=300) as terminal:
                terminal.expect(r"jazz.*Kept.*Sam Hill.*Erase them\?")
                terminal.sendline(reply)
                terminal.expect(pexpect.EOF)
            assert len(kb.facts()) == left
