"""Documents as passages: their words, headings and places."""

import io
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

import askback
from askback import formats
from askback.formats.documents import markdown, passages_of, sentences
from askback.formats.documents.passages import LONGEST
from askback.formats.faq import Pair


def outline(path):
    [contents] = formats.read(path)
    return [(passage.headings, passage.place, passage.text) for passage in contents.passages]


def prose(path):
    return [paragraph for passage in formats.read(path)[0].passages for paragraph in passage.prose]


def word_file(*paragraphs):
    """Each is a style and its runs' XML."""
    body = "".join(f'<w:p><w:pPr><w:pStyle w:val="{style}"/></w:pPr>{runs}</w:p>' for style, runs in paragraphs)
    space = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        archive.writestr("word/document.xml", f'<w:document xmlns:w="{space}"><w:body>{body}</w:body></w:document>')
    return data.getvalue()


def run(text, mark=""):
    return f'<w:r><w:rPr>{mark}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def pdf_file(*pages):
    """Each page is its lines: a size, a height and words. PDFium finds the objects without a table of them."""
    font = "<< /Font << /F << /Type /Font /Subtype /Type1 /BaseFont /Helvetica >> >> >>"
    kids = " ".join(f"{3 + 2 * number} 0 R" for number in range(len(pages)))
    objects = ["<< /Type /Catalog /Pages 2 0 R >>", f"<< /Type /Pages /Kids [{kids}] /Count {len(pages)} >>"]
    for lines in pages:
        drawn = "\n".join(f"BT /F {size} Tf 72 {height} Td ({text}) Tj ET" for size, height, text in lines)
        page = f"/Parent 2 0 R /MediaBox [0 0 612 792] /Resources {font} /Contents {len(objects) + 2} 0 R"
        objects += [f"<< /Type /Page {page} >>", f"<< /Length {len(drawn)} >>\nstream\n{drawn}\nendstream"]
    body = "".join(f"{number} 0 obj\n{one}\nendobj\n" for number, one in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<< /Root 1 0 R >>\n%%EOF\n".encode()


def test_text_is_unwrapped_under_the_headings_that_people_type(file):
    content = (
        "The Bakery\n==========\n\nNora runs a small bakery by the river, which she bought from\nOren in 2019.\n\n"
        "OUR STAFF\n\n\tAda, Bo, and Cy speak Dutch.\n\nAda likes tea\n\n"
        "Bo likes jazz\nDi likes rum\n- Cy likes chess\n"
    )
    assert outline(file("notes.txt", content)) == [
        (("The Bakery",), ("line", 4), "Nora runs a small bakery by the river, which she bought from Oren in 2019."),
        (
            ("The Bakery", "OUR STAFF"),
            ("line", 9),
            "Ada, Bo, and Cy speak Dutch.\nAda likes tea\nBo likes jazz\nDi likes rum\n- Cy likes chess",
        ),
    ]


def test_commas_do_not_make_prose_a_table(file):
    [contents] = formats.read(file("notes.txt", "Ada speaks Dutch, Thai, and Zulu.\nBo speaks Urdu, Lao, and Igbo.\n"))
    assert contents.passages
    assert not contents.facts
    assert not contents.tables


def test_questions_with_answers_are_pairs(file):
    [contents] = formats.read(file("faq.txt", "Q: When do you open?\nA: At nine.\n\nQ: Where?\nA: In Cork.\n"))
    assert contents.pairs == [Pair("When do you open?", ("At nine.",)), Pair("Where?", ("In Cork.",))]


def test_markdown_is_kept_whole_but_only_its_plain_words_may_state_facts(file):
    content = """---
title: Team
draft: true
---
## Shop

Nora runs a **bakery** in [Cork](https://example.org). Sign as <your name>, with no <script>.

```
cats are dogs
```

- [ ] Paolo orders clay
- [x] Greta paid the rent

Greta lives in ~~Bonn~~ Mainz.

> Bo is a cat.

<!-- Cy is a spy. -->

Common myths:

- Rye is a fruit.

**Elsewhere**

Di bakes pies.
"""
    path = file("team.md", content)
    assert outline(path) == [
        (
            ("Team", "Shop"),
            ("line", 7),
            "Nora runs a bakery in Cork <https://example.org>. Sign as <your name>, with no <script>.\n"
            "cats are dogs\n"
            "[ ] Paolo orders clay\n[x] Greta paid the rent\nGreta lives in Mainz.\nBo is a cat.\n"
            "Common myths:\n- Rye is a fruit.",
        ),
        (("Team", "Shop", "Elsewhere"), ("line", 28), "Di bakes pies."),
    ]
    assert prose(path) == [
        "Nora runs a bakery in Cork. Sign as <your name>, with no <script>.",
        "Greta paid the rent",
        "Common myths:",
        "Di bakes pies.",
    ]


def test_a_table_in_a_document_is_both_data_and_words(kb, file):
    path = file("team.md", "# People\n\n| name | city |\n| --- | --- |\n| Ada | Lima |\n| Bo | Oslo |\n")
    assert outline(path) == [(("People",), ("line", 3), "name: Ada; city: Lima\nname: Bo; city: Oslo")]
    kb.load(path)
    assert kb.facts(("Ada", "city", None)) == [("Ada", "city", "Lima")]


def test_html_is_read_as_a_browser_shows_it(file):
    content = """<!DOCTYPE html><html><head><title>Wiki</title><style>p {color: red}</style></head><body>
<nav><a href="/">Home</a></nav><div class="navheader">Next</div><script>if (a < b) alert("Bo is rich")</script>
<table><tr><td>Menu<td>
<h1>Leave &amp; pay</h1>
<p>Staff get <s>20</s> 25
   days.
<ol start="3"><li>Ask <a href="mailto:hr@example.org">HR</a><li>Wait</ol>
<tr><td>a<td>b</table>
<h2>Rates</h2><table><tr><td>Day</td><td>40</td></tr><tr><td>Night</td><td>60</td></tr></table>"""
    for name in ("page.html", "page"):
        assert outline(file(name, content)) == [
            ((), ("line", 3), "Menu"),
            (("Leave & pay",), ("line", 5), "Staff get 25 days.\n3. Ask HR <mailto:hr@example.org>\n4. Wait\na\nb"),
            (("Leave & pay", "Rates"), ("line", 9), "Day | 40\nNight | 60"),
        ]
    assert not formats.read(file("page.html", content))[0].tables  # nothing says that Day and 40 are headings


def test_word_has_its_headings_and_not_what_was_struck_out_or_deleted(file):
    deleted = "<w:del><w:r><w:delText>never </w:delText></w:r></w:del>"
    data = word_file(
        ("Heading1", run("Leave")),
        ("Normal", run("Staff get ") + run("20 ", "<w:strike/>") + run("25 days.")),
        ("Normal", run("Pay", "<w:b/>")),
        ("Normal", run("Ada ") + deleted + run("runs payroll.")),
    )
    assert outline(file("handbook.docx", data)) == [
        (("Leave",), ("paragraph", 2), "Staff get 25 days."),
        (("Leave", "Pay"), ("paragraph", 4), "Ada runs payroll."),
    ]
    assert prose(file("handbook.docx", data)) == ["Ada runs payroll."]


def test_a_pdf_has_headings_by_their_size_and_no_running_titles(file):
    first = [
        (9, 760, "Volta handbook"),
        (11, 730, "Pay . . . . . . . 2"),
        (18, 700, "Leave"),
        (11, 670, "Everyone who works full time gets twenty-five days of"),
        (11, 657, "paid leave, and may carry five of them over into"),
        (9, 40, "Page 1"),
    ]
    second = [(9, 760, "Volta handbook"), (11, 700, "the next year."), (18, 660, "Pay"), (11, 630, "It is monthly.")]
    assert outline(file("handbook.pdf", pdf_file(first, [*second, (9, 40, "Page 2")]))) == [
        (
            ("Leave",),
            ("page", 1),
            "Everyone who works full time gets twenty-five days of paid leave, "
            "and may carry five of them over into the next year.",
        ),
        (("Pay",), ("page", 2), "It is monthly."),
    ]


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("scan.pdf", pdf_file([]), "no text.*scan"),
        ("cut.pdf", b"%PDF-1.4\n1 0 obj", "not a PDF, or is damaged"),
        ("plain.docx", b"Ada likes tea.", "not a Word file"),
        ("cut.docx", word_file(("Normal", "<w:r>")), "not a Word file.*damaged"),
        ("deep.md", "".join(f"{'  ' * depth}- item\n" for depth in range(30)), "nested 25 deep"),
        ("blank.html", b"<html><script>x = 1</script></html>", "empty"),
    ],
    ids=lambda value: value[:9] if isinstance(value, str) else "",
)
def test_a_document_that_cannot_be_read_says_why(file, name, data, cause):
    with pytest.raises(askback.InputError, match=f"{name}.*{cause}"):
        formats.read(file(name, data))


def test_a_scan_or_a_blank_page_does_not_hold_up_a_folder(kb, file):
    file("team/scan.pdf", pdf_file([]))
    file("team/todo.md", "\n")
    report = kb.load(file("team/facts.csv", "subject,relation,object\nAda,likes,tea\n").parent)
    assert kb.facts() == [("Ada", "likes", "tea")]
    assert [remark.split(".")[:3] for remark in report.remarks] == [
        ["scan", "pdf: Left out", " It has no text"],
        ["todo", "md: Left out", " It is empty"],
    ]


def test_sentences_do_not_end_at_short_forms():
    text = 'Dr. Lee met J. R. Smith in the U.S. on 3 May. It cost $2.50, e.g. one coin! "Why?" she asked.\n2. Go'
    assert sentences.split(text) == [
        "Dr. Lee met J. R. Smith in the U.S. on 3 May.",
        "It cost $2.50, e.g. one coin!",
        '"Why?" she asked.',
        "2. Go",
    ]


@given(
    st.lists(st.tuples(st.sampled_from([" ", ". ", "\n", "\n\n", "\n\n# ", "\n- "]), st.integers(1, 250)), max_size=12)
)
def test_no_word_is_lost_and_no_passage_is_too_long(parts):
    text = "".join(mark + " ".join(f"W{part}x{n}" for n in range(size)) for part, (mark, size) in enumerate(parts))
    passages = list(passages_of(markdown.read(text.lstrip(". "))))
    kept = " ".join(" ".join([*passage.headings, passage.text]) for passage in passages)
    assert set(kept.replace(".", " ").split()) - {"-"} == set(text.replace(".", " ").split()) - {"-", "#"}
    assert all(len(passage.text) <= LONGEST + 30 for passage in passages)


@pytest.mark.parametrize("opening", ["Fan driver\n==========\n\nIt has these files:", "[[fans]]Fans"])
def test_a_text_with_a_listing_is_no_table(file, opening):
    listing = "fan1_input\tSpeed\nfan1_min\t\tThe least speed\n" * 6 if "=" in opening else "A fan cools."
    [contents] = formats.read(file("driver.txt", f"{opening}\n\n{listing}"))
    assert contents.passages
    assert not contents.tables


def test_a_heading_may_have_a_no_break_space(kb, tmp_path):
    (tmp_path / "faq.md").write_text("## How do I pay?\n\nBy card.\n\n##\xa0When do you open?\n\nAt nine.\n", "utf-8")
    kb.load(tmp_path / "faq.md")
    assert {pair.question for pair in kb.pairs()} == {"How do I pay?", "When do you open?"}
