import csv
import json
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import askback
from askback import AskbackError, formats
from askback.values import Candidate, Fact

AWKWARD = [
    "=1+1",
    "'=a",
    "-5",
    " a ",
    '"',
    '"a"',
    "a,b;c|d",
    "a\tb",
    "a\r\nb",
    "subject",
    "relation",
    "NA",
    "_:a",
    "%41",
]
AWKWARD += ["http://a.org/b", "http://a.org/../b", "urn:askback:a", "http://www.w3.org/2000/01/rdf-schema#label", "a."]
AWKWARD += [formats.ENTITY_TYPE, formats.OBSERVATION, "object"]
KEYS = st.sampled_from(AWKWARD) | st.text(st.characters(codec="utf-8", min_codepoint=1), max_size=6).filter(str.strip)
FILES = [("a.csv", None), ("a.tsv.gz", None), ("a.jsonl", None), ("a.ttl", None), ("a.nt", None), ("m.jsonl", "memory")]


@settings(max_examples=25)
@given(st.sets(st.tuples(KEYS, KEYS, KEYS), min_size=1, max_size=8))
def test_every_format_that_is_read_gives_the_facts_back(tmp_path_factory, facts):
    folder = tmp_path_factory.mktemp("export")
    with askback.KnowledgeBase(exact_names=True) as original:
        original.tell(sorted(facts))
        for name, format in FILES:
            original.export(folder / name, format=format)
            with askback.KnowledgeBase(exact_names=True) as copy:
                copy.load(folder / name)
                assert set(copy.facts()) == facts, name


@pytest.mark.parametrize("name", ["a.csv", "a.ttl", "a.jsonl"])
def test_names_come_back_and_a_denial_never_comes_back_as_a_fact(kb, file, tmp_path, name):
    kb.load(file("in.tsv", "q1\tP1\tQ1\n"), names=file("names.tsv", "q1\tAda\nQ1\tCork\nP1\tlives in\n"))
    kb.tell(("q1", "P1", "Lima"), holds=False)
    kb.export(tmp_path / name)
    with askback.KnowledgeBase() as copy:
        copy.load(tmp_path / name)
        assert copy.facts() == copy.facts(("Ada", "lives in", "Cork")) == [("q1", "P1", "Q1")]


def test_no_cell_is_a_formula(kb, tmp_path):
    kb.tell([("=SUM(A1)", "@is", "+1+1"), ("-1+1", "is", "-5")])
    kb.export(tmp_path / "a.csv")
    _, *rows = csv.reader((tmp_path / "a.csv").read_text().splitlines())
    assert sorted(rows) == [["'-1+1", "is", "-5"], ["'=SUM(A1)", "'@is", "'+1+1"]]


def test_graphml_is_well_formed_whatever_the_names(kb, tmp_path):
    kb.tell([('A & "B"\n<c>', "knows", "Bell\a")])
    kb.export(tmp_path / "a.graphml")
    graph = ElementTree.parse(tmp_path / "a.graphml")
    [edge] = graph.iterfind(".//{*}edge")
    assert [node.get("id") for node in graph.iterfind(".//{*}node")] == ['A & "B"\n<c>', "Bell\\x07"]
    assert (edge.get("source"), edge[0].text) == ('A & "B"\n<c>', "knows")


@pytest.fixture
def backup(kb, tmp_path):
    kb.tell([("Ada", "knows", "Bo"), ("Ada", "knows", "Cy")], source="the minutes", speaker="Nora")
    kb.tell(("Bo", "likes", "jazz"), holds=False)
    kb.forget(("Ada", "knows", "Cy"))
    kb.export(tmp_path / "backup.jsonl")
    return tmp_path / "backup.jsonl"


def test_a_backup_restores_sources_denials_and_history(kb, backup):
    with askback.KnowledgeBase() as copy:
        copy.load(backup)
        assert copy.facts() == [("Ada", "knows", "Bo")]
        assert copy.score([("Bo", "likes", "jazz")])[0] == 0
        assert copy.history(("Ada", None, None)) == kb.history(("Ada", None, None))
    assert json.loads(backup.read_text().splitlines()[2])["subject"] == "Ada"


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda lines: lines[:-2], "cut short"),
        (lambda lines: lines[2:], "first line is missing"),
        (lambda lines: [lines[0].replace("2", "99"), *lines[1:]], "newer"),
        (lambda lines: [*lines[:3], "{}", *lines[3:]], "line 4.*damaged"),
        (lambda lines: [*lines[:-1], '{"kind": "period", "sequence": 99, "since": "soon", "about": 1}'], "since"),
    ],
)
def test_a_damaged_backup_is_refused_whole(backup, damage, message):
    backup.write_text("\n".join(damage(backup.read_text().splitlines())))
    with askback.KnowledgeBase() as copy, pytest.raises(AskbackError, match=message):
        copy.load(backup, skip_bad_rows=message != "first line is missing")


def test_a_base_is_unchanged_by_its_own_older_backup(kb, tmp_path):
    facts = [("Ada", "owns", f"thing {n}") for n in range(30)]
    for fact in facts:
        kb.tell(fact)
    kb.export(tmp_path / "backup.jsonl.gz")
    kb.tell(facts[:10], holds=False)
    kb.forget(facts[10])
    kb.erase("thing 11")
    report = kb.load(tmp_path / "backup.jsonl.gz")
    assert (kb.facts(), report.written) == (facts[12:], None)
    assert "erased" in report.remarks[0]


def test_a_backup_brings_exact_names_with_it(kb, tmp_path):
    facts = [("aB", "r", "x"), ("Ab", "r", "x")]
    with askback.KnowledgeBase(exact_names=True) as original:
        original.tell(facts)
        original.export(tmp_path / "backup.jsonl")
    assert kb.load(tmp_path / "backup.jsonl").added == 2
    kb.tell(("AB", "r", "x"))
    assert kb.facts() == [*facts, ("AB", "r", "x")]
    with askback.KnowledgeBase() as other, pytest.raises(AskbackError, match="exact names"):
        other.tell(facts[0])
        other.load(tmp_path / "backup.jsonl")


def test_a_backup_may_be_larger_than_any_other_file(kb, backup, monkeypatch):
    monkeypatch.setattr(askback.limits, "FILE_BYTES", 300)
    with askback.KnowledgeBase() as copy:
        assert backup.stat().st_size > 600 and copy.load(backup).added


@pytest.mark.parametrize("name", ["a.csv", "a.ttl"])
def test_parted_spellings_and_units_come_back_as_they_were(kb, tmp_path, name):
    kb.tell([("Ada", "owns", "5 mW"), ("ada", "owns", "5 MW")])
    kb.tell(("Ada", "owns", "a van"), until=2020)
    kb.unmerge("ada")
    kb.export(tmp_path / name)
    with askback.KnowledgeBase() as copy:
        copy.load(tmp_path / name)
        assert sorted(copy.facts()) == [("Ada", "owns", "5 mW"), ("ada", "owns", "5 MW")]


def test_only_marked_suggestions_are_loaded(kb, tmp_path):
    path = tmp_path / "review.csv"
    formats.write_suggestions(path, [Candidate(city, city, Fact("Ada", "visited", city), 0.9) for city in "XYZ"])
    assert kb.load(path).added == 0
    header, first, second, third = path.read_text().splitlines()
    path.write_text("\n".join([header, "Yes" + first, "no" + second, third]))
    kb.load(path)
    assert kb.facts() == [("Ada", "visited", "X")]
    assert kb.score([("Ada", "visited", "Y")])[0] == 0


def test_an_interrupted_export_leaves_the_old_file(file, tmp_path):
    def interrupted():
        yield Candidate("X", "X", Fact("Ada", "visited", "X"), 0.9)
        raise KeyboardInterrupt

    path = file("review.csv", "old")
    with pytest.raises(KeyboardInterrupt):
        formats.write_suggestions(path, interrupted())
    assert [(found, found.read_text()) for found in tmp_path.iterdir()] == [(path, "old")]


@pytest.mark.parametrize(("name", "message"), [("a.pdf", "--format"), ("nowhere/a.csv", "cannot be written")])
def test_an_export_that_cannot_be_made_says_why(kb, tmp_path, name, message):
    with pytest.raises(AskbackError, match=message):
        kb.export(tmp_path / name)


def test_the_next_review_under_the_same_name_takes_nothing_back(kb, file):
    for city in ("Cork", "Lima"):
        kb.load(file("review.csv", f"accept,subject,relation,object\nyes,Ada,visited,{city}\n"))
    assert len(kb.facts()) == 2
