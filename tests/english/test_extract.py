import contextlib
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import askback


def extracted(text):
    return [(found.subject, found.relation, found.object) for found in askback.extract(text)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The mill was built by Oren in 1900.", [("The mill", "was built by", "Oren in 1900")]),
        ("Otters eat fish and crabs.", [("Otters", "eat", "fish"), ("Otters", "eat", "crabs")]),
        ("Ada, a doctor, lives in Cork.", [("Ada", "lives in", "Cork"), ("Ada", "is", "a doctor")]),
        ("Aspirin does not cure measles.", [("Aspirin", "does not cure", "measles")]),
        ("Sam can't swim.", [("Sam", "can not", "swim")]),
        ("If Kai joins Orbit, we will move. Perhaps Kai knows Rust. Who is Kai?", []),
    ],
)
def test_extractions(text, expected):
    assert extracted(text) == expected


def test_a_main_clause_is_surer_than_a_remark():
    main, remark = askback.extract("Ada, who was born in Oslo, likes tea.")
    assert 0 < remark.confidence < main.confidence <= 1


@pytest.mark.parametrize("text", ["", " \n", "a\0b", "\ud800", 7, "x" * 1_000_001], ids=range(6))
def test_bad_text_is_refused(text):
    with pytest.raises(askback.InputError):
        askback.extract(text)


def test_an_endless_sentence_is_passed_over():
    assert extracted("Ada sings " + "and sings " * 5_000 + "well. Bo likes tea.") == [("Bo", "likes", "tea")]


WORDS = (
    "who what which where when why how many whose is are was did does do has can not n't 's no longer the a of in by "
    'to and or but if that , . ? ( ) " : Ada Cork it she they her there built lives called red up 1990 name yes'
)
jumbles = st.lists(st.sampled_from(WORDS.split()), min_size=1, max_size=9).map(" ".join) | st.text(max_size=30)


@settings(max_examples=400)
@given(jumbles, jumbles)
def test_any_text_gives_whole_results_or_our_own_error(text, answer):
    with contextlib.suppress(askback.InputError):
        assert all(part.strip() for triple in extracted(text) for part in triple)
        assert askback.declarative(text, answer).strip()


def test_threads_do_not_mix_their_sentences():
    names = [f"Ada{number}" for number in range(40)]
    with ThreadPoolExecutor(4) as threads:
        results = list(threads.map(lambda name: extracted(f"{name} lives in Cork."), names))
    assert results == [[(name, "lives in", "Cork")] for name in names]


def test_wording_a_fact_loads_no_model():
    script = (
        "import sys; from askback.english import extract, generation; print(generation.state('A', 'born_in', 'B'));"
        "print(sorted({'spacy', 'onnxruntime', 'lemminflect'} & set(sys.modules)))"
    )
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert result.stdout.splitlines() == ["A was born in B", "[]"]
