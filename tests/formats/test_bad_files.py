import contextlib
import gzip
import io
import tracemalloc

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from askback import AskbackError, formats, limits

GOOD = "Ada,knows,Bo\nBo,knows,Cy\n"
RECORD = '{"subject": "Ada", "relation": "knows", "object": "Bo"}\n'
RDF = '<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">'
LAUGHS = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(12))

BAD = [
    ("a.csv", "", "empty"),
    ("a.csv", " \n,,\n", "empty"),
    ("a.csv", "subject,relation,object\n", "empty"),
    ("a.json", "[]", "empty"),
    ("a.csv", b"\x89PNG\r\n\x1a\n\0", "binary"),
    ("a.csv", GOOD + "Cy,knows\n", "line 3: The row has 2 cells"),
    ("a.csv", GOOD + "Cy,knows,Di,Ed\n", "line 3: The row has 4 cells"),
    ("a.csv", "Cy,knows\n" + GOOD, "line 1: The row has 2 cells"),
    ("a.csv", "Cy,knows,Di,Ed\n" + GOOD, "line 1: The row has 4 cells"),
    ("a.csv", "name,city,employer\nAda,Cork\n", "line 2: The row has 2 cells"),
    ("a.csv", GOOD + " ,knows,Di\n", "line 3: The subject is blank"),
    ("a.csv", ",knows,Di\n" + GOOD, "line 1: The subject is blank"),
    ("a.csv", "Cy,knows,\n" + GOOD, "line 1: The object is blank"),
    ("a.csv", 'Ada,says,"two\nlines"\nBo,says,\n', "line 3: The object is blank"),
    ("a.csv", GOOD + 'Cy,knows,"Di\n' + GOOD, "line 3: A quoted cell is not closed"),
    ("a.csv", "source,target\nAda,Bo\n", "No column is named as the relation"),
    ("a.csv", "subject,relation,object,accept\nAda,knows,Bo,maybe\n", "line 2.*neither yes nor no"),
    ("a.csv", GOOD + "Cy,knows," + "x" * (limits.NAME_CHARACTERS + 1), "line 3.*limit"),
    ("a.csv", GOOD + "x," * limits.ROW_CHARACTERS, "line 3.*limit"),
    ("a.csv", "x" * limits.ROW_CHARACTERS + "x\n", "line 1.*limit"),
    ("a.csv.gz", gzip.compress(GOOD.encode())[:-9], "cut short"),
    ("a.jsonl", RECORD + '{"subject": "Bo"\n' + RECORD, "line 2: It is not valid JSON"),
    ("a.jsonl", RECORD + '{"subject": "Bo", "relation": "knows"}', "line 2: The record has no object"),
    ("a.jsonl", RECORD + RECORD.replace("Bo", "\\ud800"), "line 2.*not text"),
    ("a.jsonl", RECORD + '{"type": "entity"}', "line 2: The name is blank"),
    ("a.json", "[" * 100_000, "nested"),
    ("a.ttl", "<a> <b> <c> .\n<a> <b> .\n", "line 2: It is not valid Turtle"),
    ("a.ttl", "<a> <b> " + "<<( <a> <b> " * 100_000, "nested"),
    ("a.ttl", "<a> <b> " + "<<( <a> <b> # >> \n" * 100_000 + "<c>" + " )>>" * 100_000 + " .", "nested"),
    ("a.rdf", RDF + "<a>" * 1000, "nested"),
    ("a.rdf", f'<!DOCTYPE r [<!ENTITY e0 "ha">{LAUGHS}]>{RDF}&e12;</rdf:RDF>', "entity"),
    ("a.xml", "<people/>", "not RDF"),
    ("a.xlsx", b"PK\x03\x04 and no more", "damaged"),
    ("a.graphml", "<graphml/>", "cannot read"),
]


@pytest.mark.parametrize(("name", "content", "message"), BAD, ids=[f"{name} {message}" for name, _, message in BAD])
def test_a_bad_file_names_its_cause_and_changes_nothing(kb, file, name, content, message):
    with pytest.raises(AskbackError, match=message):
        kb.load(file(name, content))
    assert kb.facts() == []


def test_a_missing_file(kb, tmp_path):
    with pytest.raises(AskbackError, match="no such file"):
        kb.load(tmp_path / "missing.csv")


@pytest.mark.parametrize(
    ("name", "content"),
    [("a.csv", "Ada,knows,Bo\nCy,knows\nCy,,Di\n"), ("a.jsonl", RECORD + '{oops\n["Cy", "", "Di"]')],
)
def test_bad_rows_can_be_skipped_and_are_listed(kb, file, name, content):
    report = kb.load(file(name, content), skip_bad_rows=True)
    assert kb.facts() == [("Ada", "knows", "Bo")]
    assert [rejection.line for rejection in report.rejected] == [2, 3]


def test_a_gzip_bomb_is_refused_without_being_held(kb, file):
    path = file("a.csv.gz", gzip.compress(b"a" * 2**22) * (limits.FILE_BYTES // 2**22 + 1))
    tracemalloc.start()
    try:
        with pytest.raises(AskbackError, match="limit"):
            kb.load(path)
        assert tracemalloc.get_traced_memory()[1] < limits.FILE_BYTES / 8
    finally:
        tracemalloc.stop()


PIECES = [
    *",,,;\t|\n\n\n\r\"'{}[]:<>.#-= 01aB?",
    *("subject", "relation", "object", "name", "id", "question", "answer", "accept", "Ada", "knows", "null", "²"),
    *('"name":', '"qas":', '"paragraphs":', '"type":"entity"', '"a"', RECORD, GOOD, RDF, "<http://a/b> ", "_:a "),
    *('{"askback":"backup","version":1}\n', '{"kind":"told","sequence":1}\n', "| a | b |\n|-|-|\n", "Q: "),
]
FIELDS = ["subject", "relation", "object", "name", "id", "question", "answer", "qas", "paragraphs", "type", "holds"]
JSON = st.recursive(
    st.sampled_from(['"a"', '"entity"', '""', "1", "null", "true"]),
    lambda inner: (
        st.lists(inner, max_size=3).map(lambda items: f"[{','.join(items)}]")
        | st.dictionaries(st.sampled_from(FIELDS), inner, max_size=4).map(
            lambda fields: "{" + ",".join(f'"{field}":{value}' for field, value in fields.items()) + "}"
        )
    ),
    max_leaves=8,
)


@settings(max_examples=300)
@given(
    data=st.binary(max_size=60) | (st.lists(st.sampled_from(PIECES), max_size=30).map("".join) | JSON).map(str.encode),
    opening=st.sampled_from([b"", b"", b"", b"", b"\x1f\x8b", b"PK\x03\x04", b"\xd0\xcf\x11\xe0"]),
    columns=st.sampled_from([None, None, "1", "name", "1,2", "3,1,2", "subject,object,relation"]),
    skip_bad_rows=st.booleans(),
)
def test_any_bytes_give_contents_or_our_own_error(data, opening, columns, skip_bad_rows):
    for format in (None, "csv", "tsv", "json", "jsonl", "turtle", "ntriples", "rdfxml", "markdown", "text"):
        with contextlib.suppress(AskbackError):
            [found] = formats.read(
                io.BytesIO(opening + data), format=format, columns=columns, skip_bad_rows=skip_bad_rows
            )
            assert all(len(fact) == 3 and all(map(str.strip, fact)) for fact in found.facts)
