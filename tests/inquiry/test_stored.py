import pytest


@pytest.fixture
def club(kb):
    kb.tell([("Ada", "speaks", "Dutch"), ("Ada", "speaks", "Thai"), ("Bo", "manages", "Ada")], source="staff list")
    kb.tell(("Ada", "speaks", "Thai"), source="interview")
    kb.tell(("Bo", "speaks", "Thai"), holds=False, source="interview")
    return kb


@pytest.mark.parametrize(
    ("pattern", "values", "text"),
    [
        (("ada", "speaks", "thai"), [True], "Yes. Ada speaks Thai."),
        (("Bo", "speaks", "Thai"), [False], "No. Bo does not speak Thai."),
        (("Ada", "speaks", None), ["Dutch", "Thai"], "Ada speaks Dutch and Thai."),
        ((None, "manages", "Ada"), ["Bo"], "Bo manages Ada."),
        (("Ada", None, "Bo"), ["manages"], "Bo manages Ada."),
        ((None, "manages", None), ["Bo manages Ada"], "Bo manages Ada."),
    ],
)
def test_what_is_stored_is_known(club, pattern, values, text):
    answer = club.ask(pattern)
    assert (answer.status, answer.values, answer.text, answer.questions) == ("known", values, text, [])


def test_everything_about_an_entity(club):
    assert club.ask(("Ada", None, None)).text == "Ada speaks Dutch and Thai. Bo manages Ada."


def test_each_source_is_cited(club):
    assert [item.source for item in club.ask(("Ada", "speaks", "Thai")).evidence] == ["staff list", "interview"]
    [denial] = club.ask(("Bo", "speaks", "Thai")).evidence
    assert (denial.kind, denial.source) == ("denied", "interview")


def test_a_long_list_is_cut_short_in_the_text_alone(kb):
    kb.tell((f"Member {number}", "belongs to", "Orbit") for number in range(500))
    answer = kb.ask((None, "belongs to", "Orbit"))
    assert len(answer.values) == 500
    assert answer.text.endswith("and 490 more.")


@pytest.mark.parametrize("pattern", [("Zed", None, None), ("Dutch", None, "Thai"), (None, "owns", None)])
def test_nothing_stored_is_unknown(club, pattern):
    assert club.ask(pattern).status == "unknown"


@pytest.mark.parametrize(
    ("pattern", "text"),
    [
        (("Bo", "speaks", None), "I only know that Bo does not speak Thai."),
        (("Ada", "born in", None), "I don't know where Ada was born."),
        (("Ada", "email", None), "I don't know what the email of Ada is."),
        ((None, "manages", "Bo"), "I don't know who manages Bo."),
        (("Dutch", "manages", "Thai"), "I don't know whether Dutch manages Thai."),
        (("Zed", "owns", "Ada"), 'I don\'t know Zed, or what "owns" means, yet.'),
    ],
)
def test_not_knowing_shows_what_was_understood(club, pattern, text):
    assert club.ask(pattern).text == text
