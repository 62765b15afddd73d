import pytest

import askback
from askback import KnowledgeBase, progress

SHEET = "name,city,team\nAda,Cork,red\nBo,Oslo,blue\nCy,Rome,red\n"


@pytest.fixture
def sheet(tmp_path):
    path = tmp_path / "people.csv"
    path.write_text(SHEET)
    return path


def test_loading_twice_changes_nothing(database, sheet):
    with KnowledgeBase(database) as kb:
        assert kb.load(sheet).added == 6
        again = kb.load(sheet)
        assert (again.added, again.already_known, len(kb.history())) == (0, 6, 6)


def test_an_edited_cell_replaces_its_old_value(kb, sheet):
    kb.load(sheet)
    sheet.write_text(SHEET.replace("Cork", "Lyon"))
    report = kb.load(sheet)
    assert (report.added, report.retracted) == (1, 1)
    assert kb.facts(("Ada", "city", None)) == [("Ada", "city", "Lyon")]


def test_an_unchanged_row_never_overrides_a_denial(kb, sheet):
    kb.load(sheet)
    kb.tell(("Ada", "city", "Cork"), holds=False)
    sheet.write_text(SHEET.replace("Cork", "CORK") + "Di,Bern,blue\n")
    kb.load(sheet)
    assert kb.ask(("Ada", "city", "Cork")).value is False


@pytest.mark.parametrize(("reload", "facts"), [("replace", 2), ("append", 8)])
def test_losing_most_rows_needs_a_decision(kb, sheet, reload, facts):
    kb.load(sheet)
    sheet.write_text("name,city,team\nDi,Bern,blue\n")
    with pytest.raises(askback.ReloadError, match=r"6 of the 6.*replace.*append"):
        kb.load(sheet)
    assert len(kb.facts()) == 6
    kb.load(sheet, reload=reload)
    assert len(kb.facts()) == facts


def test_another_path_is_another_source(kb, sheet, monkeypatch):
    copy = sheet.with_name("copy.csv")
    copy.write_text(SHEET)
    kb.load([sheet, copy])
    monkeypatch.chdir(sheet.parent)
    assert kb.forget(source="people.csv").retracted == 6
    assert len(kb.facts()) == 6


def test_an_edited_answer_replaces_the_old_one(kb, tmp_path):
    faq = tmp_path / "faq.csv"
    rows = "question,answer\nWho built the mill?,Oren\nWho runs the shop?,Nora\nWhen does the shop open?,9 am\n"
    faq.write_text(rows)
    kb.load(faq)
    faq.write_text(rows.replace("Oren", "Ivo"))
    assert kb.load(faq).already_known == 2
    assert kb.ask("Who built the mill?").values == ["Ivo"]
    assert kb.facts(("Oren", None, None)) == []


def test_names_stand_for_their_keys(kb, tmp_path):
    (tmp_path / "facts.tsv").write_text("Q1\tP1\tQ2\nq1\tP1\tQ3\n")
    (tmp_path / "names.tsv").write_text("Q1\tAda\nq1\tBo\nQ2\tCork\nQ3\tCork\nP1\tlives in\n")
    kb.load(tmp_path / "facts.tsv", names=tmp_path / "names.tsv")
    assert kb.ask(("Ada", "lives in", None)).text == "Ada lives in Cork."
    kb.tell(("Bo", "knows", "Ada"))
    assert kb.facts((None, "knows", None)) == [("q1", "knows", "Q1")]
    with pytest.raises(askback.InputError, match="Q2, Q3"):
        kb.tell(("Cy", "lives in", "Cork"))


def test_an_interrupted_load_stores_nothing(database, tmp_path):
    path = tmp_path / "many.tsv"
    path.write_text("".join(f"a{n}\tnext to\ta{n + 1}\n" for n in range(51_000)))

    def interrupt(stage, fraction):
        if stage == "Storing":
            raise KeyboardInterrupt

    with KnowledgeBase(database) as kb:
        with pytest.raises(KeyboardInterrupt), progress.listening(interrupt):
            kb.load(path)
        assert kb.facts() == []
        assert kb.load(path).added == 51_000


def test_a_backup_restores_everything_once(kb, sheet, tmp_path):
    kb.load(sheet, speaker="ann")
    kb.tell(("Ada", "city", "Cork"), holds=False, source="Ada")
    kb.forget("Bo")
    kb.merge("red", "blue")
    kb.teach([("Who built the mill?", "Oren")])
    kb.export(tmp_path / "backup.jsonl")
    with KnowledgeBase() as restored:
        for _ in range(2):
            restored.load(tmp_path / "backup.jsonl")
            assert (restored.facts(), restored.history(), restored.stats()) == (kb.facts(), kb.history(), kb.stats())
