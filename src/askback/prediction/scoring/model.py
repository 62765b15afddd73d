"""What training leaves, and the same as named arrays for storing."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from askback.prediction.scoring.dependencies import Dependencies
from askback.prediction.scoring.fusion import Fusion
from askback.prediction.scoring.live_embeddings import FAMILIES, FrozenEmbeddings, QuantisedEmbedding
from askback.prediction.scoring.paths import PathRules
from askback.prediction.scoring.profiles import Profile, Study
from askback.prediction.scoring.tfidf import Words

Arrays = dict[str, np.ndarray]
_STUDY_FIELDS = (*PathRules._fields, *Profile._fields, *Dependencies._fields)


class TrainedModel(NamedTuple):
    studies: Mapping[int, Study]
    embeddings: FrozenEmbeddings
    words: Words
    fusion: Fusion
    skill: np.ndarray  # each relation's mean reciprocal rank from its easier end; NaN if too few facts were held out
    earned: np.ndarray  # for each step, how often its surest guesses at held-out facts were right
    by_example: bool  # whether the user gave true or false triples, which then outweigh the graph's own counts

    def arrays(self) -> Arrays:
        arrays = _named("words", self.words) | self.fusion.arrays() | _StoredStudies.arrays(self.studies)
        for table, fold in zip(self.embeddings.tables, self.embeddings.folds, strict=True):
            arrays |= _named(table.family.name, table) | {f"{table.family.name}.fold": fold}
        arrays |= {"degrees": self.embeddings.degrees, "taught": self.embeddings.taught}
        return arrays | {"skill": self.skill, "earned": self.earned, "by example": np.array(self.by_example)}

    @classmethod
    def of(cls, arrays: Arrays) -> "TrainedModel":
        tables = [
            QuantisedEmbedding(family, *_fields(arrays, family.name, QuantisedEmbedding._fields[1:]))
            for family in FAMILIES
        ]
        folds = [arrays[f"{family.name}.fold"] for family in FAMILIES]
        return cls(
            _StoredStudies(arrays),
            FrozenEmbeddings(tables, folds, arrays["degrees"], arrays["taught"]),
            Words(*_fields(arrays, "words", Words._fields)),
            Fusion.of(arrays),
            arrays["skill"],
            arrays["earned"],
            bool(arrays["by example"]),
        )


class _StoredStudies(Mapping[int, Study]):
    """Each field of every study lies end to end in one array, and a study is cut out when it is wanted."""

    def __init__(self, arrays: Arrays) -> None:
        self._columns = _fields(arrays, "studies", _STUDY_FIELDS)
        self._bounds = arrays["studies.bounds"]
        self._places = {step: place for place, step in enumerate(arrays["studies.steps"].tolist())}

    def __getitem__(self, step: int) -> Study:
        firsts, pasts = self._bounds[self._places[step] :][:2]
        fields = [column[first:past] for column, first, past in zip(self._columns, firsts, pasts, strict=True)]
        rules, profile = len(PathRules._fields), len(PathRules._fields) + len(Profile._fields)
        return Study(PathRules(*fields[:rules]), Profile(*fields[rules:profile]), Dependencies(*fields[profile:]))

    def __iter__(self) -> Iterator[int]:
        return iter(self._places)

    def __len__(self) -> int:
        return len(self._places)

    @staticmethod
    def arrays(studies: Mapping[int, Study]) -> Arrays:
        rows = [(*study.rules, *study.profile, *study.dependencies) for study in studies.values()]
        lengths = [[0] * len(_STUDY_FIELDS), *([len(field) for field in row] for row in rows)]
        columns = zip(_STUDY_FIELDS, zip(*rows, strict=True), strict=True)
        arrays = {f"studies.{name}": np.concatenate(column) for name, column in columns}
        return arrays | {"studies.bounds": np.cumsum(lengths, axis=0), "studies.steps": np.array(list(studies))}


def _named(prefix: str, fields: Any) -> Arrays:
    return {f"{prefix}.{name}": array for name, array in fields._asdict().items() if isinstance(array, np.ndarray)}


def _fields(arrays: Arrays, prefix: str, names: Sequence[str]) -> list[np.ndarray]:
    return [arrays[f"{prefix}.{name}"] for name in names]
