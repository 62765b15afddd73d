"""MetaQA's templates, of up to three hops, under four sets of relation names."""

from itertools import pairwise
from pathlib import Path

import askback
from askback.qa.schema_linking import Item
from benchmarks import question_sets
from benchmarks.common import read_tsv
from training.matcher.bases import Base
from training.matcher.examples import Examples, chain, mention_of

_RELATIONS = {  # MetaQA's own name comes first; ^ marks one that runs the other way
    "actor": ["starred_actors", "cast member", "stars", "^acted in"],
    "director": ["directed_by", "director", "was directed by", "^directed"],
    "writer": ["written_by", "screenwriter", "author", "^wrote"],
    "genre": ["has_genre", "genre", "category", "genre"],
    "language": ["in_language", "language", "original language", "is in language"],
    "year": ["release_year", "year", "came out in", "released"],
    "tags": ["has_tags", "keyword", "topics", "is about"],
    "imdbrating": ["has_imdb_rating", "rating", "reviews", "is rated"],
    "imdbvotes": ["has_imdb_votes", "popularity", "votes", "popularity"],
}


def add(examples: Examples, data: Path, each: int = 210) -> None:
    rng, facts = examples.rng, read_tsv(data / "text" / "metaqa" / "kb.tsv.gz")
    by_hops = [question_sets.film_questions(data, hops, "train") for hops in (1, 2, 3)]
    for naming in range(4)[examples.shard]:
        names = {options[0]: options[naming] for options in _RELATIONS.values()}
        kb = askback.KnowledgeBase()
        kb.tell((o, names[r][1:], s) if names[r][0] == "^" else (s, names[r], o) for s, r, o in facts)
        base = Base(kb)
        graph = base.catalog.graph
        for row in (row for rows in by_hops for row in rng.sample(rows, each)):
            kinds, hops = row["qtype"].replace("tag_", "tags_").split("_to_"), []
            for source, target in pairwise(kinds):
                name = _RELATIONS[target if source == "movie" else source][naming]
                item = Item("", base.catalog.untyped(graph.relations.find(name.lstrip("^"))))
                hops.append((item, (source != "movie") != (name[0] == "^")))
            question = base.analyse(row["question"])
            if mention := mention_of(question, graph.entities.find(row["topic"])):
                examples.add(base.catalog, chain(question, mention, hops, Item("")), most=9, checked=0.7)
