"""The matcher's output layers. They use only what NumPy and PyTorch spell alike, so one function serves and trains."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from askback.english.cross_encoder import WIDTH
from askback.qa import features
from askback.qa.parse import BEARINGS, GROUP_AGGREGATES, JOBS, MODES, MOST_FIELDS, OPERATORS, ORDERS, SELECTIONS, TESTS

HIDDEN, KEYS = 96, 32
IMPOSSIBLE = -1e4

_OF_QUESTION = {"mode": len(MODES), "either": 2, "order": len(ORDERS), "fields": MOST_FIELDS + 1}
_OF_QUESTION |= {"answerable": 2, "no group": 1, "no via": 1}
_OF_ITEM = {"select": len(SELECTIONS), "test": len(TESTS), "backward": 2, "ranked": 1, "group": 1, "via": 1}
_OF_ITEM |= {"ranked by": len(GROUP_AGGREGATES), "used": 1}
_OF_MENTION = {"job": len(JOBS), "op": len(OPERATORS), "having": len(GROUP_AGGREGATES)}

SHAPES = {
    "question": (WIDTH, HIDDEN),
    "item": (len(features.ITEM_SPANS) * WIDTH, HIDDEN),
    "seeking": (WIDTH, KEYS),
    "sought": (WIDTH, KEYS),
    "found": (WIDTH, HIDDEN),
    "item features": (len(features.ITEM), HIDDEN),
    "item context": (HIDDEN, HIDDEN),
    "mention": (len(features.MENTION_SPANS) * WIDTH, HIDDEN),
    "mention features": (len(features.MENTION), HIDDEN),
    "pair item": (HIDDEN, HIDDEN),
    "pair mention": (HIDDEN, HIDDEN),
    "pair product": (HIDDEN, HIDDEN),
    "pair features": (len(features.PAIR), HIDDEN),
    "question out": (HIDDEN, sum(_OF_QUESTION.values())),
    "item out": (HIDDEN, sum(_OF_ITEM.values())),
    "mention out": (HIDDEN, sum(_OF_MENTION.values())),
    "pair out": (HIDDEN, len(BEARINGS)),
    "word": (WIDTH, HIDDEN),
    "word out": (HIDDEN, 1),
}


def logits(weights: Mapping[str, Any], states: Any, given: Any, arrays: Any) -> dict[str, Any]:
    """Each head's logits, over its last axis. `given` is a `features.Input`, and `arrays` is numpy or torch."""
    layer = partial(_layer, weights)

    def out(name: str, x: Any, sizes: Mapping[str, int]) -> dict[str, Any]:
        x, parts = layer(name, x), {}
        for part, size in sizes.items():
            parts[part], x = x[..., :size], x[..., size:]
        return parts

    question = layer("question", states[..., 0, :]).clip(0)
    spans = given.item_tokens @ states[..., None, :, :]
    # Each item also looks for the words that speak of it, which need not be its own.
    fit = layer("seeking", spans[..., 0, :]) @ layer("sought", states).swapaxes(-1, -2) / KEYS**0.5
    attention = arrays.exp(fit.clip(-15, 15)) * given.asked[..., None, :]
    sought = attention @ layer("found", states) / attention.sum(-1)[..., None]
    item = layer("item", _joined(spans)) + sought + layer("item features", given.items)
    item = item + layer("item context", question)[..., None, :]
    mention = layer("mention", _joined(given.mention_tokens @ states[..., None, :, :])) + layer(
        "mention features", given.mentions
    )
    pair = layer("pair item", item.clip(0))[..., None, :, :] + layer("pair mention", mention.clip(0))[..., None, :]
    pair = (
        pair
        + layer("pair product", item[..., None, :, :] * mention[..., None, :])
        + layer("pair features", given.pairs)
    )
    found = out("question out", question, _OF_QUESTION) | out("item out", item.clip(0), _OF_ITEM)
    found |= out("mention out", mention.clip(0), _OF_MENTION)

    # Whatever part an item plays, the question must speak of it. One logit says so for every head.
    used = found.pop("used") + IMPOSSIBLE * (given.item_tokens.sum(-1)[..., :1] == 0)
    pointers = layer("pair out", pair.clip(0)) + used[..., None, :, :] + IMPOSSIBLE * ~given.allowed
    pointers = pointers.reshape(*pointers.shape[:-2], pointers.shape[-2] * len(BEARINGS))
    found["job"] = arrays.concatenate([found["job"], pointers], -1)
    for name in ("select", "test"):
        found[name] = arrays.concatenate([found[name][..., :1], found[name][..., 1:] + used], -1)
    for name in ("group", "via"):
        found[name] = arrays.concatenate([found.pop(f"no {name}"), (found[name] + used)[..., 0]], -1)
    return found | {"ranked": (found["ranked"] + used)[..., 0]}


def unread(weights: Mapping[str, Any], states: Any) -> Any:
    """From the vectors of a question's words beside a reading, the logit that it does not account for each."""
    return _layer(weights, "word out", _layer(weights, "word", states).clip(0))[..., 0]


def _layer(weights: Mapping[str, Any], name: str, x: Any) -> Any:
    return x @ weights[f"head.{name}"] + weights[f"head.{name}.bias"]


def _joined(spans: Any) -> Any:
    return spans.reshape(*spans.shape[:-2], spans.shape[-2] * WIDTH)
