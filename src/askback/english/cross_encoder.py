"""A small BERT that reads two texts together (ms-marco-MiniLM-L6-v2), served by onnxruntime with no PyTorch."""

import hashlib
import threading
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from askback.english.models import CROSS_ENCODER

Weights = Mapping[str, np.ndarray]

LAYERS, HEADS, WIDTH = 6, 12, 384
START, SEPARATOR = 101, 102  # [CLS] and [SEP]
SEGMENTS = "bert.embeddings.token_type_embeddings.weight"
_QUESTION_TOKENS, _MOST_TOKENS = 64, 320
_CHARACTERS_A_TOKEN = 16  # no need to tokenise more than could ever be kept
_LEVELS = 63  # 7-bit weights: with 8, the sums of products overflow on processors without VNNI

_loading = threading.Lock()


def rerank(question: str, texts: Iterable[str]) -> np.ndarray:
    """A logit for each text, that it is relevant to the question. Above 0 it usually is."""
    with _loading:
        model = _untuned()
    asked = model.tokens(question, _QUESTION_TOKENS)
    return np.array([model.relevance(asked, model.tokens(text, _MOST_TOKENS)) for text in texts], np.float32)


class CrossEncoder:
    """It runs one sequence at a time on one core: activations are quantised by their range, which a batch would share.

    An `adapter` holds changes to the weights: `NAME` to add, or the low-rank factors `NAME.up` and `NAME.down`.
    """

    def __init__(self, folder: Path, adapter: Weights | None = None) -> None:
        import onnxruntime
        from safetensors.numpy import load_file
        from tokenizers import Tokenizer

        base, changes = load_file(folder / "model.safetensors"), adapter or {}
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        self.weights = {name: _adapted(name, base[name], changes) for name in base if ".encoder." not in name}
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL  # it is fused already
        self._session = onnxruntime.InferenceSession(
            _graph(folder, base, changes), options, providers=["CPUExecutionProvider"]
        )

    def tokens(self, text: str, most: int) -> list[int]:
        text = text[: most * _CHARACTERS_A_TOKEN].encode(errors="replace").decode()  # it refuses lone surrogates
        return self._tokenizer.encode(text, add_special_tokens=False).ids[:most]

    def states(
        self, tokens: Any, positions: Any, added: np.ndarray, visible: np.ndarray | None = None, *, first: int = 0
    ) -> np.ndarray:
        """The last layer's vector for each token, or for the `first` so many, which spares much of that layer.

        `added` joins a token's embedding. Token i attends where `visible[i]`.
        """
        embedded = self.weights["bert.embeddings.word_embeddings.weight"][tokens] + added
        embedded += self.weights["bert.embeddings.position_embeddings.weight"][positions]
        bias = np.zeros((len(tokens), len(tokens)), np.float32)
        if visible is not None:
            bias[~visible] = -1e4
        given = {"embedded": embedded[None], "bias": bias[None, None], "kept": np.array([first or len(tokens)])}
        return self._session.run(None, given)[0][0]

    def relevance(self, first: list[int], second: list[int]) -> float:
        tokens, weights = [START, *first, SEPARATOR, *second, SEPARATOR], self.weights
        positions = np.arange(len(tokens))
        segments = weights[SEGMENTS][(positions > len(first) + 1).astype(int)]
        return self.logit(self.states(tokens, positions, segments, first=1)[0])

    def logit(self, state: np.ndarray) -> float:
        """From the first token's vector."""
        weights = self.weights
        pooled = np.tanh(weights["bert.pooler.dense.weight"] @ state + weights["bert.pooler.dense.bias"])
        return float(weights["classifier.weight"][0] @ pooled + weights["classifier.bias"][0])


@cache
def _untuned() -> CrossEncoder:
    return CROSS_ENCODER.load(CrossEncoder)


def _adapted(name: str, weight: np.ndarray, adapter: Weights) -> np.ndarray:
    if f"{name}.up" in adapter:
        return weight + adapter[f"{name}.up"] @ adapter[f"{name}.down"]
    return weight + adapter[name] if name in adapter else weight


def _graph(folder: Path, base: Weights, adapter: Weights) -> bytes:
    """Building it takes seconds, so the last one built is kept, under a digest of all that it is made from."""
    digest = hashlib.sha256(Path(__file__).read_bytes() + repr(CROSS_ENCODER.checksums).encode())
    for weight in adapter.values():
        digest.update(weight.tobytes())
    path = folder / ("adapted.graph" if adapter else "unadapted.graph")
    with suppress(OSError):
        kept = path.read_bytes()
        if kept[:32] == hashlib.sha256(digest.digest() + kept[32:]).digest():  # so a half-written one is not used
            return kept[32:]
    built = _as_onnx({name: _adapted(name, weight, adapter) for name, weight in base.items()})
    with suppress(OSError):  # with nowhere to write, each process builds its own
        path.write_bytes(hashlib.sha256(digest.digest() + built).digest() + built)
    return built


def _as_onnx(weights: Weights) -> bytes:
    """The encoder's layers, in onnxruntime's fused operators."""
    from onnx import TensorProto, helper, numpy_helper

    nodes, constants = list[Any](), list[Any]()

    def node(operator: str, *inputs: str | np.ndarray, domain: str = "com.microsoft", **attributes: Any) -> str:
        names = []
        for given in inputs:
            if isinstance(given, np.ndarray):
                constants.append(numpy_helper.from_array(given, f"constant {len(constants)}"))
            names.append(given if isinstance(given, str) else constants[-1].name)
        nodes.append(helper.make_node(operator, names, [f"value {len(nodes)}"], domain=domain, **attributes))
        return nodes[-1].output[0]

    def linear(x: str, name: str) -> str:
        weight = weights[f"{name}.weight"].T
        scale = np.abs(weight).max(axis=0) / _LEVELS
        quantised = np.rint(weight / scale).astype(np.int8, order="C")
        return node("DynamicQuantizeMatMul", x, quantised, scale, "", weights[f"{name}.bias"])

    def norm(name: str) -> tuple[np.ndarray, np.ndarray]:
        return weights[f"{name}.LayerNorm.weight"], weights[f"{name}.LayerNorm.bias"]

    def residual(x: str, inner: str, name: str) -> str:
        return node("SkipLayerNormalization", linear(inner, f"{name}.dense"), x, *norm(name), epsilon=1e-12)

    def kept(x: str, axis: int) -> str:
        return node("Slice", x, np.array([0]), "kept", np.array([axis]), domain="")

    x = node("LayerNormalization", "embedded", *norm("bert.embeddings"), domain="", epsilon=1e-12)
    for number in range(LAYERS):
        layer, bias = f"bert.encoder.layer.{number}", "bias"
        key, value = (linear(x, f"{layer}.attention.self.{part}") for part in ("key", "value"))
        if number == LAYERS - 1:
            x, bias = kept(x, 1), kept(bias, 2)
        query = linear(x, f"{layer}.attention.self.query")
        attended = node("MultiHeadAttention", query, key, value, "", "", bias, num_heads=HEADS)
        x = residual(x, attended, f"{layer}.attention.output")
        x = residual(x, node("Gelu", linear(x, f"{layer}.intermediate.dense")), f"{layer}.output")
    shapes: dict[str, list[int | str]] = {"embedded": [1, "n", WIDTH], "bias": [1, 1, "n", "n"], x: [1, "k", WIDTH]}
    *inputs, output = (helper.make_tensor_value_info(name, TensorProto.FLOAT, shape) for name, shape in shapes.items())
    inputs.append(helper.make_tensor_value_info("kept", TensorProto.INT64, [1]))
    graph = helper.make_graph(nodes, "encoder", inputs, [output], constants)
    opsets = [helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)]
    return helper.make_model(graph, opset_imports=opsets, ir_version=8).SerializeToString()
