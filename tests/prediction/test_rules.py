"""Reading what has been learnt, and overruling it."""

import pytest

import askback
from tests.prediction.world import IOS, inventory

CITIZEN = "is a citizen of"
BIRTH_RULE = "If X was born in Y, and Y is in Z, then X is a citizen of Z."


def test_a_path_reads_as_english_with_its_counts(kb, world):
    kb.tell([*world.facts, world.wrong[0]])
    rule = kb.rules(CITIZEN)[0]
    assert (rule.text, rule.support, rule.cases, rule.exceptions) == (BIRTH_RULE, 210, 211, (world.wrong[0],))
    assert rule.confidence == 210 / 211
    assert rule in kb.rules()
    assert kb.rules("works at") == []  # nothing predicts it


def test_rules_with_constants_say_what_is_there_and_what_is_not(kb):
    kb.tell([*inventory(), ("dev-22", "platform", IOS)])
    rules = {rule.text: rule for rule in kb.rules("platform")}
    assert rules["Those whose role is Router have the platform Cisco IOS."].support == 30
    assert rules["Those with the same role have the same platform."].confidence == 1
    assert rules["Those whose role is Power strip have no platform."].exceptions == (("dev-22", "platform", IOS),)
    assert not any("site" in text for text in rules)


def test_a_veto_stops_a_rule_until_it_is_undone(base, world):
    person, _, land = world.missing[0]
    before = base.score(world.missing[:1])[0]
    assert base.veto(BIRTH_RULE).added == 1
    assert BIRTH_RULE not in [rule.text for rule in base.rules(CITIZEN)]
    assert not base.score(world.missing[:1])[0] > 0.7
    assert base.ask((person, CITIZEN, None)).value is None
    assert all(guess.probability < 0.5 for guess in base.predict((None, CITIZEN, land)))
    [vetoed] = base.rules(vetoed=True)
    assert (vetoed.text, vetoed.vetoed, base.veto(vetoed).already_known) == (BIRTH_RULE, True, 1)
    assert base.veto(vetoed.id, undo=True).retracted == 1
    assert (base.score(world.missing[:1])[0], base.rules(vetoed=True)) == (before, [])


def test_a_veto_is_in_the_ledger_and_touches_only_its_own_cases(tmp_path):
    with askback.KnowledgeBase(tmp_path / "a.kb") as kb:
        kb.tell(inventory())
        kb.veto("those whose role is Server have the platform Linux")
    with askback.KnowledgeBase(tmp_path / "a.kb") as kb:
        assert kb.ask(("dev-3", "platform", None)).value != "Linux"
        assert kb.ask(("dev-0", "platform", None)).value == IOS


def test_a_common_answer_and_an_absence_can_be_vetoed(kb):
    kb.tell([*inventory(), *((f"dev-{n}", "owner", "Volta") for n in range(1, 128))])
    assert kb.ask(("dev-0", "owner", None)).value == "Volta"
    kb.veto("Those with any owner have the owner Volta.")
    assert kb.ask(("dev-0", "owner", None)).value is None
    kb.veto("Those whose role is Power strip have no platform.")
    assert "apply" not in kb.ask(("dev-2", "platform", None)).text


def test_bad_requests_name_their_cause(kb, world):
    assert kb.rules() == []
    kb.tell(world.facts)
    with pytest.raises(askback.InputError, match="no rule"):
        kb.veto("Pigs fly.")
    with pytest.raises(askback.InputError, match="No relation"):
        kb.rules("flies")
    with pytest.raises(askback.InputError, match="expert"):
        kb.veto(BIRTH_RULE, speaker=askback.Speaker("Ana", "contributor"))
