"""Fits the linear map from a question's vector to that of its relation's names, by which relations are shortlisted."""

from pathlib import Path

import numpy as np

from askback.english import encoder, relations
from askback.query.wording import words
from training.matcher import freebase, templates

RIDGE = 1.0  # it pulls toward the identity, which is right for what Freebase does not speak of


def fit(data: Path, out: Path) -> None:
    inverses, questions, targets = freebase.inverses_of(freebase.pairs_in(data)), [], []
    for relation, wordings in templates.by_relation(data, "train").items():
        own = [_topic(one) for one in (relation, inverses.get(relation, relation))]
        others = [name.lstrip("^") for name in templates.names("train").get(relation, [])]
        target = encoder.encode(own).mean(0) + encoder.encode(others or own).mean(0)
        for wording in (one for one in wordings if one.asks in ("values", "count")):
            questions.append(wording.template.replace("{}", ""))
            targets.append(target)
    x, y = encoder.encode_many(questions, "Encoding"), np.array(targets)
    prior = RIDGE * np.eye(encoder.DIMENSIONS)
    np.save(out, np.linalg.solve(x.T @ x + prior, x.T @ (y - y.mean(0)) + prior).astype(np.float16))


def _topic(relation: str) -> str:
    return f"{relations.path_parts(relation)[0].replace('_', ' ')} {words(relation)}"
