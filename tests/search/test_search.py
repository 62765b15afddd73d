"""Searching, and how the index follows the ledger."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import askback
from askback import Speaker
from askback.english import encoder
from askback.entries import Kind
from askback.search.bm25 import BM25, K1, B

HANDBOOK = """# Handbook

## Time off

Staff accrue 25 days of annual leave, which they book in the portal.

## Equipment

We replace laptops every three years, unless they break sooner.

## Visitors

Guests must sign in with Quillfeather, who sits by the door.
"""
BO = Speaker("Bo", "contributor")


@pytest.fixture
def handbook(tmp_path):
    (tmp_path / "handbook.md").write_text(HANDBOOK)
    return tmp_path / "handbook.md"


@pytest.fixture
def encoded(monkeypatch):
    """Every text that the real encoder is given."""
    texts, encode = [], encoder.encode_tokens
    monkeypatch.setattr(encoder, "encode_tokens", lambda text: texts.append(text) or encode(text))
    return texts


def texts(kb, query, **options):
    return [hit.text for hit in kb.search(query, **options)]


def test_a_passage_is_found_by_its_meaning_with_its_place(kb, handbook):
    kb.load(handbook)
    first, *others = kb.search("How much vacation do I get?", kinds=["passage"])
    assert (first.kind, first.source, first.heading) == ("passage", str(handbook), "Handbook > Time off")
    assert (first.text, first.place) == (HANDBOOK.splitlines()[4], "line 5")
    assert 1 > first.score > max(hit.score for hit in others)
    assert kb.search("volcanoes of Peru")[0].score < 0.1


def test_one_search_finds_every_kind_or_only_some(kb, handbook):
    kb.load(handbook)
    kb.teach([("How do I get a laptop fixed?", "Take it to the help desk on the second floor.")])
    kb.tell([("Ada", "observation", "Spilt tea on her laptop"), ("Laptop World", "sells", "cables")])
    found = {hit.kind: hit for hit in reversed(kb.search("laptop"))}
    assert found["pair"].heading == "How do I get a laptop fixed?"
    assert (found["observation"].key, found["observation"].text) == ("Ada", "Spilt tea on her laptop")
    assert found["passage"].heading == "Handbook > Equipment"
    assert texts(kb, "laptop", kinds=["entity"]) == ["Laptop World"]
    assert len(kb.search("laptop", 2)) == 2
    with pytest.raises(askback.InputError, match="'page' is not a kind of hit"):
        kb.search("laptop", kinds=["page"])


def test_names_are_found_with_no_model(kb, encoded):
    kb.tell([("Zoë O'Brien", "works at", "Volta"), ("Zoë Park Lane Hotel", "is in", "Cork")])
    assert texts(kb, "zoe o\u2019brien") == ["Zoë O'Brien", "Zoë Park Lane Hotel"]
    assert kb.search("?!") == []
    kb.forget("Zoë O'Brien")
    assert texts(kb, "zoe") == ["Zoë Park Lane Hotel"]
    assert not encoded


def test_only_the_latest_answer_to_a_question_is_found(kb):
    kb.teach([("Where do guests park?", "Behind the old mill, by the gate.")])
    kb.teach([("Where do guests park?", "In the new garage, on any level.")], source="update")
    assert texts(kb, "parking", kinds=["pair"]) == ["In the new garage, on any level."]
    kb.forget(source="update")
    assert texts(kb, "parking", kinds=["pair"]) == ["Behind the old mill, by the gate."]


def test_a_reload_stores_only_what_changed_and_keeps_places_right(kb, handbook, encoded):
    kb.load(handbook)
    before = {hit.text: hit.id for hit in kb.search("staff", kinds=["passage"])}
    handbook.write_text("\n\n" + HANDBOOK.replace("three", "four"))
    encoded.clear()
    kb.load(handbook)
    assert encoded == ["Handbook: Equipment: We replace laptops every four years, unless they break sooner."]
    hits = kb.search("annual leave", kinds=["passage"])
    assert (hits[0].id, hits[0].place) == (before[hits[0].text], "line 7")
    assert len(hits) == 3
    assert not any("three" in hit.text for hit in hits)
    handbook.write_text("Something else entirely, as it happens.")
    with pytest.raises(askback.ReloadError, match="3 of the 3"):
        kb.load(handbook)


def test_what_is_forgotten_is_not_found(kb, handbook):
    kb.load(handbook)
    kb.tell([("Ada", "observation", "Has leave booked for May")])
    assert len(kb.search("leave", kinds=["passage", "observation"])) == 4
    kb.forget(source=handbook)
    assert texts(kb, "leave") == ["Has leave booked for May"]
    kb.forget("Ada")
    assert kb.search("leave") == []
    kb.load(handbook)
    assert "annual leave" in texts(kb, "leave")[0]


def test_vectors_are_made_once_and_erased_words_leave_no_byte(tmp_path, handbook, encoded):
    with askback.KnowledgeBase(tmp_path / "base.kb") as kb, askback.KnowledgeBase(tmp_path / "base.kb") as other:
        kb.load(handbook)
        encoded.clear()
        assert "Quillfeather" in texts(other, "guests")[0]
        kb.erase("Quillfeather")
        assert len(found := texts(other, "guests", kinds=["passage"])) == 2
        assert "Quillfeather" not in " ".join(found)
        assert encoded == ["guests", "guests"]
    assert not any(b"quillfeather" in path.read_bytes().lower() for path in tmp_path.glob("base.kb*"))


def test_a_backup_brings_passages_back(kb, handbook, tmp_path):
    kb.load(handbook)
    handbook.write_text("\n" + HANDBOOK)
    kb.load(handbook)
    kb.export(tmp_path / "backup.jsonl")
    with askback.KnowledgeBase() as restored:
        restored.load(tmp_path / "backup.jsonl")
        [hit] = restored.search("new computer", 1, kinds=["passage"])
    assert (hit.heading, hit.place, hit.source) == ("Handbook > Equipment", "line 10", str(handbook))


def test_unconfirmed_and_private_words_serve_only_their_speaker(kb, handbook):
    kb.load(handbook)
    before = kb.search("leave salary")
    kb.tell([("Ada", "observation", "Is on unpaid leave")], speaker=BO)
    with kb.writing(BO) as draft:
        draft.add(Kind.TEXT, "leave is being cut next year")
    with kb._records.writing(Speaker("Cy"), private=True) as draft:
        draft.add(Kind.TEXT, "Cy's salary is going up")
    assert kb.search("leave salary") == kb.search("leave salary", speaker="Di") == before
    assert set(texts(kb, "leave", speaker=BO, kinds=["observation"])) == {
        "Is on unpaid leave",
        "leave is being cut next year",
    }
    assert texts(kb, "leave", speaker="Cy", kinds=["observation"]) == ["Cy's salary is going up"]
    kb.tell([("Ada", "observation", "Is on unpaid leave")], source="HR")
    assert [(hit.text, hit.source) for hit in kb.search("leave", kinds=["observation"])] == [
        ("Is on unpaid leave", "HR")
    ]


WORDS = st.lists(st.sampled_from(["red", "green", "blue", "pink"]), max_size=5)


@given(st.lists(st.lists(WORDS, min_size=1, max_size=6), min_size=1, max_size=6), st.randoms(use_true_random=False))
def test_bm25_agrees_with_its_formula_however_texts_arrive(batches, random):
    index, every = BM25(), [words for batch in batches for words in batch]
    for batch in batches:
        index.add(map(" ".join, batch))
    among = np.array([random.random() < 0.8 for _ in every])
    counted = [words for words, counts in zip(every, among, strict=True) if counts]
    average = max(1, sum(map(len, counted)) / max(1, len(counted)))
    rarities = {
        word: np.log((len(counted) + 1) / (sum(word in one for one in counted) + 0.5)) for word in ("red", "blue")
    }

    def score(words):
        damping = K1 * (1 - B + B * len(words) / average)
        return sum(rarity * words.count(word) / (words.count(word) + damping) for word, rarity in rarities.items())

    expected = among * np.array(list(map(score, every))) / sum(rarities.values())
    assert np.allclose(index.scores("the Reds and blue", among)[0], expected, atol=1e-5)
