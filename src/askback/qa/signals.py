"""What speaks for and against each reading of a question, as named numbers for the decision to weigh."""

from collections.abc import Sequence

import numpy as np

from askback.english.cross_encoder import rerank
from askback.qa import coverage
from askback.qa.candidates import Candidate
from askback.qa.mentions import Question
from askback.qa.schema_linking import Linked, is_large_graph

Signals = dict[str, float]

# A large graph has many relations that are nearly alike, so these weigh differently there.
BY_SIZE = ("parsed", "checked", "relevance", "answerable", "bias", "is empty")


def of(linked: Linked, candidates: Sequence[Candidate], answerable: float) -> list[Signals]:
    question, is_large = linked.question, is_large_graph(linked.catalog)
    checked = np.clip([one.checked for one in candidates], -7, 7)
    # The adapter learnt from few domains. The model that it was made from knows more words, so it is heard too.
    relevance = rerank(question.text, [one.sampled for one in candidates])
    found = []
    for at, one in enumerate(candidates):
        scores = {
            "parsed": np.log(one.parsed + 1e-6),
            "checked": checked[at],
            "leaves a word": np.clip(one.unread, -5, 5),
            "relevance": relevance[at],
            "less relevant": relevance.max() - relevance[at],
            "answerable": np.clip(answerable, -5, 6),
        }
        own = {name: float(score) / 3 for name, score in scores.items()} | {"bias": 1, "is empty": _is_empty(one)}
        own["reads every word"] = not coverage.unread(question, one.reading, one.text)
        own |= {f"{name}, in a large graph": own[name] * is_large for name in BY_SIZE}
        found.append(own | _of_names(question, one) | _of_form(one))
    return found


def _of_names(question: Question, one: Candidate) -> Signals:
    referents, unused = one.reading.referents, coverage.unused(question, one.reading, one.text)
    return {
        "misfits": sum(not referent.fits for referent in referents),
        "has a partial name": any(referent.mention.sort == "part" for referent in referents),
        "passes over a whole name": any(referent.entity in referent.mention.fuller for referent in referents),
        "takes a word for a name": 1 - min((referent.mention.weight for referent in referents), default=1),
        "passes over a name": max((mention.weight for mention in unused if mention.sort == "name"), default=0) ** 2,
    }


def _of_form(one: Candidate) -> Signals:
    query = one.reading.query
    return {
        "is grouped": query.group_by is not None,
        "is yes or no": query.exists,
        "is open": one.result is None,
        "has fields": len(query.select) > 1,
    }


def _is_empty(one: Candidate) -> bool:
    """A count of none is as suspect as an empty list."""
    return one.result is not None and not any(one.result.groups) and not one.reading.query.exists
