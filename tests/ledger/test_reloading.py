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


STAFF = "id,name,team,boss_id\n101,Ada,red,102\n102,Jo Smith,red,\n104,Paul,blue,102\n105,Di,blue,104\n"


def team_of_the_singer(kb):
    [fact] = kb.facts((None, "sings", None))
    return [team.object for team in kb.facts((fact.subject, "team", None))]


def test_identity_follows_the_id_as_namesakes_come_and_go(kb, sheet):
    sheet.write_text(STAFF)
    kb.load(sheet)
    kb.tell(("Jo Smith", "sings", "bass"))
    namesake = "103,Jo Smith,green,\n"
    for content, teams in [
        (STAFF + namesake, ["red"]),
        (STAFF.replace("Jo Smith", "Jo Lind") + namesake, ["red"]),
        (STAFF.replace("102,Jo Smith,red,\n", ""), []),
        (STAFF.replace("102,Jo Smith,red", "106,Jo Smith,grey"), []),
        (STAFF, ["red"]),
    ]:
        sheet.write_text(content)
        kb.load(sheet, reload="replace")
        assert team_of_the_singer(kb) == teams


def test_ids_that_only_number_the_rows_do_not_swap_people(kb, sheet):
    sheet.write_text("id,name,team\n1,Ada,red\n2,Bo,blue\n3,Cy,green\n")
    kb.load(sheet)
    kb.tell(("Ada", "sings", "alto"))
    sheet.write_text("id,name,team\n1,Cy,green\n2,Ada,red\n3,Bo,blue\n")
    kb.load(sheet)
    assert team_of_the_singer(kb) == ["red"]


def test_a_number_that_passes_to_someone_else_does_not_take_the_facts_along(kb, sheet):
    sheet.write_text("id,name,team\n1,Bo,blue\n2,Ada,red\n")
    kb.load(sheet)
    kb.tell(("Ada", "sings", "alto"))
    sheet.write_text("id,name,team\n1,Bo,blue\n2,Zed,green\n")
    kb.load(sheet)
    assert team_of_the_singer(kb) == []


def test_rows_with_no_key_are_known_by_their_cells(kb, sheet):
    rows = ["day,who,hours,site\n", "2024-01-01,Ada,5,mill\n", "2024-01-01,Ada,5,mill\n", "2024-01-02,Bo,7,dam\n"]
    sheet.write_text("".join(rows))
    kb.load(sheet)
    sheet.write_text("".join([rows[0], "2023-12-30,Cy,1,pier\n", rows[3].replace("7", "8"), *rows[1:3]]))
    report = kb.load(sheet)
    assert (report.added, report.retracted) == (5, 1)


@pytest.mark.parametrize(
    ("content", "good", "bad", "leaver"),
    [
        (STAFF, "Paul,blue", "Paul,bl,ue", "105,Di,blue,104\n"),
        ("Ada,team,red\nPaul,team,blue\nBo,city,Cork\nDi,city,Oslo\n", "team,blue", "team,bl,ue", "Di,city,Oslo\n"),
    ],
)
def test_a_bad_row_retracts_nothing_but_a_leaver_leaves(kb, sheet, content, good, bad, leaver):
    sheet.write_text(content)
    kb.load(sheet)
    before = set(kb.facts())
    sheet.write_text(content.replace(good, bad).replace(leaver, ""))
    kb.load(sheet, skip_bad_rows=True)
    assert set(kb.facts()) == {fact for fact in before if fact.subject != "Di"}


def test_what_was_forgotten_stays_forgotten_until_the_source_is_removed(kb, sheet):
    kb.load(sheet)
    kb.forget(("Ada", "city", "Cork"))
    kb.forget("Bo")
    assert kb.load(sheet).added == 0
    assert kb.schema().types[0].count == 2
    kb.forget(source=sheet)
    assert kb.load(sheet).added == 6


@pytest.mark.parametrize("name", ["people (1).csv", "team list, May.csv"])
def test_an_edited_copy_is_noticed(kb, sheet, name):
    kb.load(sheet)
    copy = sheet.with_name(name)
    copy.write_text(SHEET.replace("Cy,Rome,red\n", "").replace("Cork", "Lyon"))
    with pytest.raises(askback.ReloadError, match=r"new version of .*people\.csv"):
        kb.load(copy)
    kb.load(copy, reload="replace")
    assert {fact.object for fact in kb.facts((None, "city", None))} == {"Lyon", "Oslo"}
    assert (kb.load(copy).added, len(kb.sources())) == (0, 1)


def test_a_named_source_follows_its_files(kb, sheet):
    kb.load(sheet, source="HR", speaker="Nora")
    later = sheet.with_name("export-2.csv")
    later.write_text(SHEET.replace("Cork", "Lyon"))
    assert kb.load(later, source="HR").retracted == 1
    kb.tell(("Ada", "likes", "tea"))
    listed = [(source.name, source.speakers, source.facts, source.rows, source.types) for source in kb.sources()]
    assert listed == [("HR", ["Nora"], 6, 3, ["people"]), (None, [], 1, 0, [])]


def test_columns_are_kept_for_the_next_load(kb, sheet):
    sheet.write_text("x,y,z\nBo,Ada,knows\n")
    kb.load(sheet, columns="y,z,x")
    sheet.write_text("x,y,z\nBo,Ada,knows\nCy,Ada,knows\n")
    assert kb.load(sheet).added == 1


def test_a_removed_source_is_as_if_never_loaded(kb, sheet):
    orders = sheet.with_name("orders.csv")
    orders.write_text("order_id,staff_id,total\n1,101,5\n2,104,7\n")
    staff = sheet.with_name("staff.csv")
    staff.write_text(STAFF)
    kb.load(orders)
    before = set(kb.facts()), kb.schema().types
    kb.load(staff)
    assert kb.facts(("order 1", "staff_id", None))[0].object == "Ada"
    kb.forget(source=staff)
    assert (set(kb.facts()), kb.schema().types) == before
    assert kb.load(orders).added == 0
