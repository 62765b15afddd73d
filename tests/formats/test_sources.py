import gzip
import io
import sys
from datetime import datetime

import pytest

from askback import AskbackError


def test_a_folder_loads_each_file_as_its_own_source(kb, file, tmp_path):
    first = file("data/a.csv", "Ada,knows,Bo\n")
    file("data/more/b.jsonl.gz", gzip.compress(b'["Bo", "knows", "Cy"]'))
    for ignored in ("photo.png", ".git/c.csv", "~$open.xlsx", "README.md"):
        file(f"data/{ignored}", b"\0")
    assert kb.load(tmp_path / "data").added == 2
    kb.forget(source=first)
    assert kb.facts() == [("Bo", "knows", "Cy")]


def test_one_bad_file_stops_the_whole_folder(kb, file, tmp_path):
    file("a.csv", "Ada,knows,Bo\n")
    file("b.csv", "Bo,knows,Cy\nCy,knows\n")
    with pytest.raises(AskbackError, match=r"b\.csv, line 2"):
        kb.load(tmp_path)
    assert kb.facts() == []


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("map.json", "[[1, 2, 3, 4], [5, 6, 7, 8]]"),
        ("sitemap.xml", "<urlset><url><loc>/a</loc></url></urlset>"),
        ("new.csv", ""),
        ("old.csv", "name,city\nZoë,Köln\n".encode("cp1252")),
    ],
)
def test_a_file_that_gives_nothing_is_reported_and_holds_up_no_other(kb, file, tmp_path, name, content):
    file("a.csv", "Ada,knows,Bo\n")
    file(name, content)
    [remark] = kb.load(tmp_path).remarks
    assert remark.startswith(f"{name}: Left out")
    assert kb.facts() == [("Ada", "knows", "Bo")]


def test_standard_input(kb, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO("Łucja\tlives in\tŁódź\n".encode()), "ascii"))
    kb.load("-")
    assert kb.facts() == [("Łucja", "lives in", "Łódź")]


def test_a_stream_is_read_by_its_name(kb):
    stream = io.BytesIO(b"Q1,asked,Why not?\n")
    stream.name = "upload.csv"
    kb.load(stream, names=io.BytesIO(b"Q1,Ada\n"))
    assert kb.facts(("Ada", None, None)) == [("Q1", "asked", "Why not?")]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16-le"])
def test_another_encoding_is_asked_for_and_then_read(kb, file, encoding):
    path = file("a.csv", "Zoë,lives in,Málaga\n".encode(encoding))
    with pytest.raises(AskbackError, match="--encoding"):
        kb.load(path)
    kb.load(path, encoding=encoding)
    assert kb.facts() == [("Zoë", "lives in", "Málaga")]


def test_a_byte_order_mark_declares_its_encoding(loaded):
    assert loaded("a.tsv", "Zoë\tlives in\tMálaga\n".encode("utf-16")) == {("Zoë", "lives in", "Málaga")}


@pytest.mark.parametrize("library", ["pandas", "polars"])
def test_frames(kb, library):
    frame = pytest.importorskip(library).DataFrame
    kb.load(frame({"tail": ["NA"], "head": ["Namibia"], "relation": ["code"]}))
    kb.load(frame({"name": ["Ada", "Bo"], "age": [31.0, None], "joined": [None, datetime(2020, 1, 2)]}))
    assert set(kb.facts()) == {("Namibia", "code", "NA"), ("Ada", "age", "31"), ("Bo", "joined", "2020-01-02")}


def test_a_pandas_index_names_the_rows_and_default_headings_are_none(kb):
    pandas = pytest.importorskip("pandas")
    kb.load(pandas.DataFrame({"city": ["Cork"]}, index=["Ada"]))
    kb.load(pandas.DataFrame([("Ada", "knows", "Bo")]))
    assert set(kb.facts()) == {("Ada", "city", "Cork"), ("Ada", "knows", "Bo")}


@pytest.mark.parametrize("source", [None, "team"])
def test_a_file_that_has_left_its_folder_is_reported_and_stays(kb, file, source):
    kb.tell(("Cy", "knows", "Di"))
    first, second = file("data/a.csv", "Ada,knows,Bo\n"), file("data/b.csv", "Bo,knows,Cy\n")
    assert kb.load(first.parent, source=source).remarks == []
    second.unlink()
    [remark] = kb.load(first.parent, source=source).remarks
    assert "no longer in the folder" in remark
    assert "b.csv" in remark
    assert len(kb.facts()) == 3
