import pytest

from askback import formats
from askback.formats.faq import Pair

PAY, BY_CARD = "How do I pay?", "By card."
BOTH = [Pair(PAY, (BY_CARD,)), Pair("Where are you?", ("In Cork.",))]


def pairs_in(file, name, content):
    return formats.read(file(name, content))[0].pairs


@pytest.mark.parametrize(
    ("name", "form"),
    [
        ("a.md", "## {}\n\n{}\n\n"),
        ("a.md", "### 1. {}\n{}\n"),
        ("a.md", "**{}**\n\n{}\n\n"),
        ("a.md", "**{}**\n{}\n\n"),
        ("a.md", "- **{}** {}\n"),
        ("a.md", "**Q: {}**\n\n**A:** {}\n\n"),
        ("a.md", "<details><summary>{}</summary>\n\n{}\n\n</details>\n\n"),
        ("a.html", "<h3>{}</h3><p>{}</p>"),
        ("a.html", "<dl><dt>{}</dt><dd>{}</dd></dl>"),
        ("a.html", "<p><strong>{}</strong><br>{}</p>"),
        ("a.txt", "Q1. {}\nA: {}\n\n"),
        ("a.txt", "{}\n{}\n\n"),
        ("a.txt", "{}\n\n{}\n\n"),
    ],
)
def test_the_ways_of_marking_a_question(file, name, form):
    assert pairs_in(file, name, "".join(form.format(pair.question, *pair.answers) for pair in BOTH)) == BOTH


def test_an_answer_keeps_its_steps_code_and_subheadings(file):
    content = (
        f"## {PAY}\n\nThus:\n\n1. Open it.\n2. Run this.\n\n```\npay --now\n```\n\n### Abroad\n\nAsk.\n\n## Us\n\nHi."
    )
    [pair] = pairs_in(file, "a.md", content)
    assert pair.answers == ("Thus:\n\n1. Open it.\n2. Run this.\n\npay --now\n\nAbroad\n\nAsk.",)


def test_a_heading_in_a_faq_need_not_be_phrased_as_a_question(file):
    content = "# Lamp FAQ\n\nWelcome.\n\n## It flickers\n\nTighten the bulb.\n"
    assert pairs_in(file, "a.md", content) == [Pair("It flickers", ("Tighten the bulb.",), "Lamp")]
    assert pairs_in(file, "a.md", content.replace("FAQ", "history")) == []


def test_labelled_questions_with_one_answer_are_alternatives(file):
    assert pairs_in(file, "a.txt", f"Q: {PAY}\nQ: Payment\nA: {BY_CARD}\n") == [Pair(PAY, (BY_CARD,), "", ("Payment",))]


def test_a_rhetorical_question_and_a_table_of_contents_are_no_pairs(file):
    assert pairs_in(file, "a.md", "Why bother? It saves time.\n\nWe began in May.\n") == []
    assert pairs_in(file, "a.md", f"- [{PAY}](#pay)\n\nWelcome.\n\n## {PAY}\n\n{BY_CARD}\n") == BOTH[:1]


def test_a_pair_under_a_heading_follows_the_graph_that_yields_it(kb, file):
    kb.tell([("Alder", "head", "Ann"), ("Birch", "head", "Bo")])
    kb.load(file("a.md", "# Teams\n\n## Who is the head of Alder?\n\nAnn\n"))
    kb.tell(("Alder", "head", "Ann"), holds=False)
    assert kb.ask("Who is the head of Alder?").status == "unknown"


def test_one_question_under_two_products(kb, file):
    form = "# {}\n\n## Is it safe outdoors?\n\n{}\n\n"
    kb.load(file("a.md", form.format("Lamp", "No, keep it dry.") + form.format("Speaker", "Yes, in any weather.")))
    assert kb.ask("Is the lamp safe outdoors?").value == "No, keep it dry."
    assert kb.ask("is my speaker safe outdoors").value == "Yes, in any weather."
    assert kb.ask("Is the heater safe outdoors?").status == "unknown"
    chat = kb.conversation()
    for _ in range(2):  # which product is meant is not remembered
        options = chat.say("Is it safe outdoors?").question.options
        assert options == ("Lamp: Is it safe outdoors?", "Speaker: Is it safe outdoors?")
        assert chat.say("2").answer.value == "Yes, in any weather."


def test_a_text_file_s_numbered_questions_stand_under_their_chapters(kb, file):
    content = """1. Getting hold of a kettle

1.1. Where can I buy one if there is no shop
     in my town?

    Order it:

    # order --kettle

2. Looking after it

2.1. How often do I descale it?

    Monthly.
"""
    kb.load(file("kettles.txt", content))
    assert {(pair.topic, pair.question, *pair.answers) for pair in kb.pairs()} == {
        (
            "Getting hold of a kettle",
            "Where can I buy one if there is no shop in my town?",
            "Order it:\n\n# order --kettle",
        ),
        ("Looking after it", "How often do I descale it?", "Monthly."),
    }
    assert [hit.kind for hit in kb.search("descale") if "descale" in f"{hit.heading} {hit.text}"] == ["pair"]
