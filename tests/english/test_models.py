"""Fetching and finding the models, each time in a process of its own."""

import os
import subprocess
import sys

import numpy as np
import pytest
from platformdirs import user_cache_path

import askback
from askback.english.cross_encoder import rerank
from askback.english.encoder import encode
from askback.english.models import ENCODER, PARSER

PARSE = "import askback; print(askback.declarative('Who built it?', 'Oren'))"
ENCODE = "from askback.english.encoder import encode; print(encode(['a']).shape)"
ASK = "kb = askback.KnowledgeBase(); kb.tell(('Ada', 'lives in', 'Cork')); print(kb.ask('Where does Ada live?').value)"


def python(script, **settings):
    environment = {name: value for name, value in os.environ.items() if name != "ASKBACK_MODELS"}
    environment |= {name: str(value) for name, value in settings.items()}
    command = [sys.executable, "-c", f"import sys; {script}"]
    return subprocess.run(command, env=environment, capture_output=True, text=True)


def test_vectors_are_unit_rows_that_follow_meaning_and_not_their_batch():
    vectors = encode(["Where was Ada born?", "What is Ada's birthplace?", "How much is a ticket?", "", "word " * 5_000])
    assert vectors.dtype == np.float32
    assert np.linalg.norm(vectors, axis=1) == pytest.approx(1, abs=1e-5)
    assert vectors[0] @ vectors[1] > 0.8 > 0.3 > vectors[0] @ vectors[2]
    assert np.array_equal(encode(["Where was Ada born?"])[0], vectors[0])
    assert encode([]).shape == (0, vectors.shape[1])


def test_a_failed_download_says_how_to_supply_the_model_and_leaves_nothing(tmp_path):
    result = python(ENCODE, ASKBACK_MODELS=tmp_path, HF_HUB_OFFLINE=1)
    message = result.stderr.splitlines()[-1]
    assert "ModelError" in message and "ASKBACK_MODELS" in message and "model_quantized.onnx" in message
    assert list(tmp_path.iterdir()) == []


def test_damage_in_a_chosen_folder_is_reported_and_left_alone(tmp_path):
    damaged = tmp_path / ENCODER.folder / "tokenizer.json"
    damaged.parent.mkdir()
    damaged.write_text("{")
    message = python(ENCODE, ASKBACK_MODELS=tmp_path).stderr.splitlines()[-1]
    assert "ModelError" in message and str(damaged.parent) in message
    assert damaged.read_text() == "{"


@pytest.mark.skipif(
    sys.platform != "linux" or "ASKBACK_MODELS" in os.environ, reason="needs XDG's cache and the network"
)
def test_a_damaged_cache_is_fetched_again_with_nothing_on_stdout(tmp_path):
    (tmp_path / "askback" / PARSER.folder).mkdir(parents=True)
    result = python(PARSE, XDG_CACHE_HOME=tmp_path)
    assert result.stdout == "Oren built it.\n"
    assert "damaged" in result.stderr
    assert [path.name for path in (tmp_path / "askback").iterdir()] == [PARSER.folder]


def test_an_intact_model_that_cannot_run_is_not_fetched_again():
    encode(["fetch it"])
    result = python(f"sys.modules['onnxruntime'] = None; {ENCODE}", HF_HUB_OFFLINE=1)
    assert "intact" in result.stderr.splitlines()[-1] and "damaged" not in result.stderr


def test_cached_models_open_no_connection_and_write_no_telemetry(tmp_path):
    encode(["fetch it"])
    askback.extract("Fetch it.")
    rerank("Fetch", ["it"])
    folder = os.environ.get("ASKBACK_MODELS") or user_cache_path("askback")
    script = (
        "import os; del os.environ['ORT_DISABLE_TELEMETRY']; "
        "sys.addaudithook(lambda event, _: event in ('socket.connect', 'socket.getaddrinfo') and print(event)); "
        f"{PARSE}; {ENCODE}; {ASK}"
    )
    result = python(script, ASKBACK_MODELS=folder, HOME=tmp_path, XDG_CACHE_HOME=tmp_path)
    assert result.stdout.splitlines() == ["Oren built it.", "(1, 384)", "Cork"]
    assert list(tmp_path.iterdir()) == []
