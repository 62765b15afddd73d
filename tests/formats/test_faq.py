import json

import pytest

from askback import formats
from askback.formats.faq import Pair

PAY, BY_CARD = "How do I pay?", "By card."
SAFE = "Is it safe outdoors?"
PLAIN = [Pair(PAY, (BY_CARD,))]
REWORDED = [Pair(PAY, (BY_CARD,), "", ("Payment", "Ways to pay"))]
PRODUCTS = [Pair(SAFE, ("No.",), "Lamp"), Pair(SAFE, ("Yes.",), "Speaker")]
QNA_MAKER = "Question\tAnswer\tSource\tMetadata\tSuggestedQuestions\tIsContextOnly\tPrompts\tQnaId\n"


def pairs_in(file, name, content):
    return formats.read(file(name, content if isinstance(content, str) else json.dumps(content)))[0].pairs


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (f"title,body\n{PAY},{BY_CARD}\n", PLAIN),
        ("id,Problem,Solution,url\n1,No sound,Unmute it.,\n", [Pair("No sound", ("Unmute it.",))]),
        (f"title,body,author,views\n{PAY},{BY_CARD},Ann,3\n", PLAIN),
        (f"Question,Alternate questions,Answer\n{PAY},Payment | Ways to pay,{BY_CARD}\n", REWORDED),
        (f"Our FAQ,,,\n\nQuestion 1,Question 2,Question 3,Answer\n{PAY},Payment,Ways to pay,{BY_CARD}\n", REWORDED),
        (f"question,question,answer,question\n{PAY},Payment,{BY_CARD},Ways to pay\n", REWORDED),
        (f"question,answer,variants\n{PAY},{BY_CARD}\n", PLAIN),
        (f"Product,Question,Answer\nLamp,{SAFE},No.\nSpeaker,{SAFE},Yes.\n", PRODUCTS),
        ("title,body,assignee,state\nCrash on start,It stops.,Ann,open\nTypo,In the menu.,Bo,shut\n", []),
    ],
)
def test_a_sheet(file, content, expected):
    assert pairs_in(file, "help.csv", content) == expected


def test_a_qna_maker_export(file):
    rows = [
        (PAY, "By card.\\n\\nOr cash.", "", "false", 1),
        ("Payment", "By card.\\n\\nOr cash.", "", "false", 1),
        (SAFE, "No.", "product:lamp|editorial:x", "false", 2),
        ("Is it dimmable?", "No.", "product:lamp", "false", 3),
        ("Yes", "Then press Next.", "", "true", 4),
    ]
    text = QNA_MAKER + "".join("{}\t{}\tEditorial\t{}\t[]\t{}\t[]\t{}\n".format(*row) for row in rows)
    [contents] = formats.read(file("kb.tsv", text))
    assert contents.pairs == [
        Pair(PAY, ("By card.\n\nOr cash.",), "", ("Payment",)),
        Pair(SAFE, ("No.",), "lamp"),
        Pair("Is it dimmable?", ("No.",), "lamp"),
    ]
    assert [rejection.line for rejection in contents.rejected] == [6]
    assert contents.remarks == ["These columns are not read: Source, SuggestedQuestions, Prompts."]


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ({"qnaDocuments": [{"id": 1, "answer": BY_CARD, "questions": REWORDED[0].wordings, "metadata": []}]}, REWORDED),
        ({"intents": [{"tag": "pay", "patterns": REWORDED[0].wordings, "responses": [BY_CARD, "Card!"]}]}, REWORDED),
        ({"Lamp": {SAFE: "No."}, "Speaker": [{"q": SAFE, "a": "Yes."}]}, PRODUCTS),
        ([{"name": pair.topic, "faqs": [{"question": SAFE, "answer": pair.answers}]} for pair in PRODUCTS], PRODUCTS),
        ({"categories": ["money"], "conversations": [[PAY, BY_CARD, "Thanks."]]}, PLAIN),
    ],
)
def test_records(file, content, expected):
    assert pairs_in(file, "help.json", content) == expected


def test_yaml(file):
    content = f"faqs:\n  - q: {PAY}\n    alternatives: [Payment, Ways to pay]\n    a: >\n      By\n      card.\n"
    assert pairs_in(file, "help.yml", content) == REWORDED
