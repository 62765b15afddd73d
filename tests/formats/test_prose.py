from askback import formats
from askback.formats.faq import Pair


def test_text_is_paragraphs_with_their_lines(file):
    content = (
        "Nora runs a small bakery by the river, which she bought from\nOren in 2019.\n\n"
        "\tAda, Bo, and Cy speak Dutch.\n\nAda likes tea\nBo likes jazz\n- Cy likes chess\n"
    )
    assert formats.read(file("notes.txt", content))[0].texts == [
        (1, "Nora runs a small bakery by the river, which she bought from Oren in 2019."),
        (4, "Ada, Bo, and Cy speak Dutch."),
        (6, "Ada likes tea"),
        (7, "Bo likes jazz"),
        (8, "Cy likes chess"),
    ]


def test_commas_do_not_make_prose_a_table(file):
    [contents] = formats.read(file("notes.txt", "Ada speaks Dutch, Thai, and Zulu.\nBo speaks Urdu, Lao, and Igbo.\n"))
    assert contents.texts
    assert not contents.facts


def test_questions_with_answers_are_pairs(file):
    [contents] = formats.read(file("faq.txt", "Q: When do you open?\nA: At nine.\n\nQ: Where?\nA: In Cork.\n"))
    assert contents.pairs == [Pair("When do you open?", ("At nine.",)), Pair("Where?", ("In Cork.",))]


def test_markdown_gives_its_prose_tables_and_questions_but_not_its_code(file):
    content = """---
title: Team
---
# Team

Nora runs a **bakery** in [Cork](https://example.org).

```
cats are dogs
```

| name | city |
| --- | --- |
| Ada | Lima |

## When do you open?

At nine.

Not on Sundays.
"""
    [contents] = formats.read(file("team.md", content))
    assert contents.texts == [(6, "Nora runs a bakery in Cork.")]
    assert contents.facts == [("Ada", "city", "Lima")]
    assert contents.pairs == [Pair("When do you open?", ("At nine.\n\nNot on Sundays.",))]


def test_loaded_prose_and_pairs_are_answered(kb, file):
    kb.load(file("notes.md", "Nora lives in **Cork**.\n\n## When does the shop open?\n\nAt nine.\n"))
    assert kb.ask("Where does Nora live?").value == "Cork"
    assert "At nine" in kb.ask("When does the shop open?").text
