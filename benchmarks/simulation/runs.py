"""One engine, one user and the stream of queries."""

import shutil
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from askback import KnowledgeBase
from askback.papers.ikai import Ikai, Settings
from askback.papers.ikai.context import Encode
from askback.papers.ikai.tasks import f1, macro_f1
from benchmarks import common
from benchmarks.simulation.split import Split
from benchmarks.simulation.user import Mode, User

LINKS = ("connecting link", "missing link")


@dataclass
class Run:
    """An array's element is a query's."""

    truth: np.ndarray
    yes: np.ndarray  # an unanswered query counts as a no
    answered: np.ndarray
    questions: np.ndarray
    links_given: np.ndarray
    seconds: np.ndarray
    relation_known: np.ndarray  # to the base as it began
    entities_known: np.ndarray
    linked: np.ndarray

    def __getitem__(self, part: np.ndarray | slice) -> "Run":
        return Run(**{name: values[part] for name, values in vars(self).items()})

    def __len__(self) -> int:
        return len(self.truth)

    @property
    def f1(self) -> float:
        return f1(self.truth, self.yes)

    @property
    def macro_f1(self) -> float:
        return macro_f1(self.truth, self.yes)

    @property
    def coverage(self) -> float:
        return float(self.answered.mean())

    @property
    def accuracy(self) -> float:
        """Of the answers given."""
        return float((self.truth == self.yes)[self.answered].mean())


def play(kb: KnowledgeBase, split: Split, user: User, *, max_questions: int = 5, confidence: float = 0.5) -> Run:
    rows = []
    for query, truth in split.queries:
        asked, links = user.asked.total(), sum(user.answered[kind] for kind in LINKS)
        start = time.perf_counter()
        answer = kb.ask(query, user=user, max_questions=max_questions, confidence=confidence, speaker="user")
        seconds = time.perf_counter() - start
        asked, links = user.asked.total() - asked, sum(user.answered[kind] for kind in LINKS) - links
        known = query[1] in split.relations, split.entities.issuperset(query[::2])
        outcome = truth, answer.value is True, answer.value is not None, asked, links, seconds
        rows.append((*outcome, *known, query[::2] in split.linked))
    return Run(*map(np.array, zip(*rows, strict=True)))


def prepare_default(split: Split, path: Path, seed: int) -> None:
    """The default engine's initial training, on the validation instances."""
    true, false = ([triple for triple, holds in split.validation if holds == label] for label in (True, False))
    held_out = set(true)
    with KnowledgeBase(path, exact_names=True) as kb:
        kb.tell(fact for fact in split.base if fact not in held_out)
        kb.train(held_out=true, negatives=false, seed=seed)
        kb.tell(true)


def play_default(split: Split, prepared: Path, mode: Mode, seed: int, **limits: float) -> Run:
    with TemporaryDirectory() as folder, KnowledgeBase(shutil.copy(prepared, folder)) as kb:
        return play(kb, split, User(split.user, mode, seed), **limits)


def play_ikai(split: Split, settings: Settings, encode: Encode, user: User, **limits: float) -> tuple[Run, Ikai]:
    engine = Ikai(settings, encode=encode)
    with TemporaryDirectory() as folder, KnowledgeBase(Path(folder, "kb"), exact_names=True, engine=engine) as kb:
        kb.tell(split.base)
        kb.load([], names=split.names / "entities.tsv.gz")
        with kb.view() as view:
            engine.study(view, split.training, split.validation)
        return play(kb, split, user, **limits), engine


def cost_and_hard(run: Run) -> tuple[str, str]:
    """The time of a query, and the macro-F1 where no fact joins the ends directly."""
    hard = run[~run.linked]
    return f"{1000 * run.seconds.mean():.1f}", f"{hard.macro_f1:.3f} ({hard.truth.sum()})"


def table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print(f"\n### {title}\n")
    common.print_table(header, rows)
