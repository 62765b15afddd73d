"""A question waits for no writer and no long read. Each test would hang if it did."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest

from askback import KnowledgeBase, progress
from askback.dialogue import inbox
from askback.prediction import Inference

FACT = ("Sam", "likes", "jazz")
HUNG = 60  # seconds


@contextmanager
def paused(work):
    """Run `work` on a thread, up to its call of the function that it is given, and finish it on leaving."""
    reached, go_on = threading.Event(), threading.Event()

    def pause(*_):
        reached.set()
        assert go_on.wait(HUNG)

    with ThreadPoolExecutor(1) as thread:
        finished = thread.submit(work, pause)
        finished.add_done_callback(lambda _: reached.set())
        try:
            assert reached.wait(HUNG) and not finished.done()
            yield
        finally:
            go_on.set()
        finished.result()


def test_asking_goes_on_while_another_holds_the_write_lock(database):
    def hold(pause):
        with other.writing():
            pause()

    with KnowledgeBase(database) as kb, KnowledgeBase(database) as other, ThreadPoolExecutor(1) as thread:
        kb.tell(FACT)
        with paused(hold):
            telling = thread.submit(kb.tell, ("Bo", "likes", "folk"))
            assert kb.ask("Who built the mill?").status == "unknown"
            assert kb.ask(FACT).value is True
            kb.documents("conversations").post("one", ["Hello"])
            assert kb.documents("conversations").get("one") == ["Hello"]
            assert not telling.done()
        assert telling.result().added == 1
    with KnowledgeBase(database) as kb:
        assert [item.text for item in kb.inbox()] == ["Who built the mill?"]
        assert kb.documents("conversations").get("one") == ["Hello"]


@pytest.mark.parametrize("place", ["memory", "file"])
def test_a_load_in_progress_is_neither_waited_for_nor_seen(place, location, tmp_path):
    def load(pause):
        with progress.listening(lambda stage, _: stage == "Storing" and pause()):
            kb.load(tmp_path / "big.tsv")

    rows = "".join(f"a{n % 300}\tnext to\tb{n // 300}\n" for n in range(51_000))
    (tmp_path / "big.tsv").write_text("subject\trelation\tobject\n" + rows)
    with KnowledgeBase(location if place == "file" else None) as kb:
        kb.tell(FACT)
        with paused(load):
            assert kb.facts() == [FACT]
        assert kb.stats()["facts"] == 51_001


def test_a_large_tell_is_not_waited_for(kb):
    def tell(pause):
        with progress.listening(lambda stage, _: stage == "Storing" and pause()):
            kb.tell((f"a{n % 300}", "next to", f"b{n // 300}") for n in range(51_000))

    kb.tell(FACT)
    with paused(tell):
        assert kb.ask(FACT).value is True


def test_the_inbox_is_not_waited_for(kb, monkeypatch):
    def list_it(pause):
        monkeypatch.setattr(inbox, "items", pause)
        kb.inbox()

    kb.tell(FACT)
    with paused(list_it):
        assert kb.ask(FACT).value is True


def test_a_long_read_keeps_its_snapshot_while_others_write(kb, monkeypatch):
    def doubt(pause):
        def slowly(_, view, *__):
            pause()
            return view.graph.facts(view.match(None, None, None))

        monkeypatch.setattr(Inference, "doubts", slowly)
        assert kb.doubts() == [FACT]

    kb.tell(FACT)
    with paused(doubt):
        kb.tell(("Bo", "likes", "folk"))
        assert kb.ask(("Bo", "likes", None)).values == ["folk"]
