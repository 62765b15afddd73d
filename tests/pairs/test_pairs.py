import sqlite3
import subprocess
import sys
from contextlib import closing

import joblib
import pytest

import askback

LONG = "Open Settings.\n\nThen choose Privacy, and read the notice.\n\nLast, press Delete. It cannot be undone!"


def test_a_pair_gives_facts_and_an_answer_with_its_source(kb):
    kb.teach([("Who built the mill?", "Oren")], source="the guide")
    assert kb.facts() == [("Oren", "built", "the mill")]
    answer = kb.ask("  who built the MILL")
    assert (answer.status, answer.value, answer.evidence[0].source) == ("known", "Oren", "the guide")


@pytest.mark.parametrize("question", ["How do I delete my account?", "account deletion", "???", "アカウントの削除"])
def test_no_pair_is_lost_and_a_long_answer_is_given_whole(kb, question):
    assert kb.teach([(question, LONG)]).added == 1
    assert kb.ask(question).text == LONG


def test_a_list_of_answers_loses_only_the_one_denied(kb):
    kb.teach([("Who speaks Dutch?", ["Ada", "Bo"])])
    assert kb.ask("Who speaks Dutch?").values == ["Ada", "Bo"]
    kb.tell("Ada does not speak Dutch.")
    assert kb.ask("Who speaks Dutch?").values == ["Bo"]


def test_a_bare_no_is_false(kb):
    kb.teach([("Is the pool heated?", "No.")])
    assert kb.ask("Is the pool heated?").value is False
    assert kb.facts() == []


def test_teaching_twice_adds_nothing(kb):
    pairs = [("Who built the mill?", "Bo"), ("Who built the mill?", "Oren"), ("How do I leave?", LONG)]
    kb.teach(pairs)
    before = kb.stats(), kb.history("the mill")
    report = kb.teach(pairs)
    assert (report.added, report.already_known, report.conflicts) == (0, 3, [])
    assert (kb.stats(), kb.history("the mill")) == before
    assert kb.ask("Who built the mill?").values == ["Oren"]


def test_a_newer_answer_wins_and_the_report_says_so(kb):
    kb.teach([("Who built the mill?", "Bo")])
    [conflict] = kb.teach([("who built the mill", "Oren")]).conflicts
    assert (conflict.fact.object, conflict.others[0].object) == ("Oren", "Bo")
    assert kb.facts() == [("Oren", "built", "the mill")]
    assert kb.ask("Who constructed the mill?").values == ["Oren"]
    assert kb.ask("What did Bo build?").status == "unknown"


def test_a_pair_from_two_sources_outlives_one(kb):
    for source in ("a", "b"):
        kb.teach([("Who built the mill?", "Oren")], source=source)
    kb.forget(source="a")
    assert kb.ask("Who built the mill?").value == "Oren"
    kb.forget(source="b")
    assert kb.ask("Who built the mill?").status == "unknown"


@pytest.mark.parametrize("undo", ["deny", "forget", "erase"])
def test_a_pair_whose_fact_has_gone_does_not_answer(kb, undo):
    kb.teach([("When did Oren build the mill?", "1900"), ("Who runs the bakery?", "Nora")])
    [fact] = kb.facts(("Oren", None, "1900"))
    kb.tell(fact, holds=False) if undo == "deny" else getattr(kb, undo)(fact)
    for question in ["When did Oren build the mill?", "In what year was the mill built by Oren?"]:
        assert kb.ask(question).status == "unknown"
    assert kb.ask("By whom is the bakery run?").value == "Nora"


def test_a_pair_that_the_graph_yields_adds_no_fact_and_follows_the_graph(kb):
    kb.tell([("Alder", "head", "Ann"), ("Birch", "head", "Bo")])
    kb.teach([("Who is in charge of Alder?", "Ann"), ("Who is in charge of Birch?", "Bo")])
    assert len(kb.facts()) == 2
    assert kb.ask("Who is in charge of Alder?").value == "Ann"
    kb.tell(("Alder", "head", "Ann"), holds=False)
    assert kb.ask("Who is in charge of Alder?").status == "unknown"


def test_a_contributors_pair_serves_only_them(kb):
    kai = askback.Speaker("Kai", "contributor")
    kb.teach([("Who built the mill?", "Oren")])
    kb.teach([("Who built the mill?", "Kai"), ("How do I leave?", LONG)], speaker=kai)
    assert kb.ask("Who built the mill?", speaker=kai).value == "Kai"
    assert kb.ask("Who built the mill?").value == "Oren"
    assert kb.ask("How do I leave?").status == kb.ask("How can I leave?").status == "unknown"


@pytest.mark.parametrize(
    "pairs", ["Who?", 7, ("Who built it?", "Oren"), [("Who?",)], [("Who?", 7)], [(" ", "a")], [("Who?", [])]]
)
def test_a_bad_pair_changes_nothing(kb, pairs):
    with pytest.raises(askback.AskbackError):
        kb.teach([("Who built the mill?", "Oren"), *pairs] if isinstance(pairs, list) else pairs)
    assert kb.facts() == []


def test_another_handle_answers_at_once_and_after_the_cache_is_lost(tmp_path):
    path = tmp_path / "faq.kb"
    with askback.KnowledgeBase(path) as writer, askback.KnowledgeBase(path) as reader:
        for question, reworded in [("How do I leave?", "How can I leave?"), ("How do I pay?", "How can I pay?")]:
            writer.teach([(question, f"{question} {LONG}")])
            assert reader.ask(reworded).text.startswith(question)
    with closing(sqlite3.connect(path)) as database, database:
        assert database.execute("DELETE FROM askback_vectors").rowcount
    with askback.KnowledgeBase(path) as reopened:
        assert reopened.ask("How can I pay?").text.startswith("How do I pay?")


def test_an_exact_question_after_reopening_loads_no_model(tmp_path):
    with askback.KnowledgeBase(tmp_path / "faq.kb") as kb:
        kb.teach([("Who built the mill?", "Oren")])
    script = (
        "import sys, askback; print(askback.KnowledgeBase('faq.kb').ask('Who built the mill?').value, "
        "{'spacy', 'onnxruntime'} & set(sys.modules))"
    )
    done = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True, check=True)
    assert done.stdout.strip() == "Oren set()"


def test_workers_store_what_one_process_does():
    pairs = [(f"Who built mill {number}?", f"Oren{number}") for number in range(2000)]
    facts = []
    for backend in ("loky", "sequential"):
        with askback.KnowledgeBase() as kb, joblib.parallel_config(backend=backend):
            kb.teach(pairs)
            facts.append(kb.facts())
            assert kb.ask("By whom was mill 1799 built?").value == "Oren1799"
    assert facts[0] == facts[1] != []
