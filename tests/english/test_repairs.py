"""Each repair has a sentence that is read rightly with it, and wrongly without it."""

import pytest

from askback.english.syntax import repairs

REPAIRED = {
    repairs.name_read_as_grammar: ("What did Everly build?", ["Everly | built | _"]),
    repairs.noun_read_as_verb: ("Which countries border France?", ["_ | borders | France"]),
    repairs.contracted_verb: ("Odile's a doctor.", ["Odile | is | a doctor"]),
    repairs.verb_read_as_noun: ("Zed mentors Yan.", ["Zed | mentors | Yan"]),
    repairs.subject_read_as_two: (
        "The Dutch town Delft lies near Leiden.",
        ["The Dutch town Delft | lies near | Leiden"],
    ),
    repairs.label_read_as_subject: ("Note: Ada lives in Cork.", ["Ada | lives in | Cork"]),
    repairs.verb_in_a_list_of_nouns: (
        "Rui manages Tess and reports to Jon.",
        ["Rui | manages | Tess", "Rui | reports to | Jon"],
    ),
    repairs.subject_read_as_a_list_item: (
        "Al works at Acme and Bo chairs the board.",
        ["Al | works at | Acme", "Bo | chairs | the board"],
    ),
    repairs.description_read_as_part_of_a_name: (
        "The Irish writer Edna Daly lives in Cork.",
        ["Edna Daly | lives in | Cork", "Edna Daly | is | an Irish writer"],
    ),
}


@pytest.mark.parametrize("rule", [*repairs.OF_TAGS, *repairs.OF_STATEMENTS], ids=lambda rule: rule.__name__)
def test_a_repair_is_needed_and_is_enough(rule, triples, monkeypatch):
    text, expected = REPAIRED[rule]
    assert triples(text) == expected
    for rules in ("OF_TAGS", "OF_STATEMENTS"):
        monkeypatch.setattr(repairs, rules, [other for other in getattr(repairs, rules) if other is not rule])
    assert triples(text) != expected
