"""Questions on graphs: people's own, of one hop, on FB15k; and MetaQA's templates, of up to three."""

import random
import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

import askback
from askback.english.lexicon import SMALL_WORDS
from askback.qa import peers
from askback.qa.mentions import Mention, Question
from askback.qa.parse import Use
from askback.qa.schema_linking import Item
from askback.query import Catalog
from benchmarks import question_sets
from benchmarks.common import read_jsonl, read_tsv
from training.matcher.bases import Base
from training.matcher.examples import Annotation, Examples

MOST_A_RELATION = 45
MISSING_FACT, MISSING_RELATION = 0.15, 0.14  # the shares of questions asked so

Hop = tuple[Item, bool]  # a relation, and whether it is walked backward

_FILM_RELATIONS = {  # MetaQA's own name comes first; ^ marks one that runs the other way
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


def chain(
    question: Question, mention: Mention, hops: list[Hop], rows: Item, aggregate: str | None = None
) -> Annotation:
    """The one way to label a path from a mention, the same for a table as for a graph."""
    found = Annotation(question)
    (first, is_backward), *rest = hops
    if not rest and not is_backward:
        found.uses[mention], rest = Use(rows), hops
    elif rest and rest[0] == (first, not is_backward) and (not is_backward or rest[1:]):
        found.uses[mention], rest = Use(first, "same owner" if is_backward else "same value"), rest[1:]
    else:
        found.uses[mention] = Use(first, "value" if is_backward else "owner")
    if rest[1:]:
        found.via = rest[0][0]
    for item, backward in rest:
        found.play(item, backward=backward)
    home = first.column.target if first.column and first.type and not is_backward and len(hops) != 2 else first.type
    found.select(rest[-1][0] if rest else Item(first.type if len(hops) == 2 else home or first.type), aggregate)
    return found


def mention_of(question: Question, entity: int) -> Mention | None:
    found = (mention for mention in question.mentions if entity in (*mention.entities, *mention.fuller))
    return max(found, key=lambda mention: (entity in mention.entities, mention.end - mention.start), default=None)


def add_freebase(examples: Examples, data: Path) -> None:
    base, rng = Base(question_sets.graph_base(data, "fb15k")), examples.rng
    catalog, graph = base.catalog, base.catalog.graph
    for text, subject, step in _freebase_questions(base, data, rng):
        question = base.analyse(rng.choice([text, text, text.lower(), text.rstrip("?")]))
        if mention := mention_of(question, subject):
            step = _forward_twin(catalog, subject, step)
            annotation = chain(question, mention, [(Item("", catalog.untyped(step // 2)), bool(step % 2))], Item(""))
            if rng.random() < MISSING_RELATION:
                alike = {step, *twins(catalog, subject, step)}
                examples.add_unanswerable(
                    catalog, annotation, most=8, withheld=[Item("", catalog.untyped(s // 2)) for s in alike]
                )
            elif graph.counts[step // 2]:
                examples.add(catalog, annotation, most=rng.choice([6, 8, 12]), checked=0.7)


def add_films(examples: Examples, data: Path, each: int = 150) -> None:
    """Only templates of the tuning part, on a sample of the graph, under four sets of relation names."""
    folder, rng = data / "text" / "metaqa", examples.rng
    by_hops = [read_jsonl(folder / f"dev-{hops}hop.jsonl.gz") for hops in (1, 2, 3)]
    by_hops = [
        [row for row in rows if not zlib.crc32(row["question"].replace(row["topic"], "X", 1).encode()) % 2]
        for rows in by_hops
    ]
    facts = read_tsv(folder / "kb.tsv.gz")
    for naming in range(4):
        names = {options[0]: options[naming] for options in _FILM_RELATIONS.values()}
        kb = askback.KnowledgeBase()
        kb.tell((o, names[r][1:], s) if names[r][0] == "^" else (s, names[r], o) for s, r, o in facts)
        base = Base(kb)
        graph = base.catalog.graph
        for row in (row for rows in by_hops for row in rng.sample(rows, each)):
            kinds, hops = row["qtype"].replace("tag_", "tags_").split("_to_"), []
            for source, target in pairwise(kinds):
                name = _FILM_RELATIONS[target if source == "movie" else source][naming]
                item = Item("", base.catalog.untyped(graph.relations.find(name.lstrip("^"))))
                hops.append((item, (source != "movie") != (name[0] == "^")))
            question = base.analyse(row["question"])
            if mention := mention_of(question, graph.entities.find(row["topic"])):
                examples.add(base.catalog, chain(question, mention, hops, Item("")), most=9, checked=0.5)


def _freebase_questions(base: Base, data: Path, rng: random.Random) -> Iterator[tuple[str, int, int]]:
    """Most are about entities that FB15k lacks, and are asked of one that it has."""
    catalog, graph = base.catalog, base.catalog.graph
    templates = defaultdict(list)
    for row in question_sets.web_questions(data, "train"):
        step = 2 * graph.relations.find(row["relation"].lstrip("~")) + (row["relation"][0] == "~")
        yield from 2 * [(row["question"], graph.entities.find(row["subject"]), step)]
    for template, relation in [*_web_templates(data), *_simple_templates(data)]:
        if (id := graph.relations.find_key(relation)) is not None:
            templates[id].append(template)
    for relation, some in templates.items():
        holders = sorted(set(catalog.edges(relation, False)[0].tolist()))
        distinct = list(dict.fromkeys(some))
        for template in rng.sample(distinct, min(len(distinct), MOST_A_RELATION + len(distinct) // 8)):
            subject = rng.choice(holders)
            if rng.random() < MISSING_FACT:
                subject = _peer_without(catalog, subject, 2 * relation, rng)
            yield template.replace("{}", graph.entities.name(subject)), subject, 2 * relation


def _web_templates(data: Path) -> Iterator[tuple[str, str]]:
    folder = data / "text" / "webquestions"
    on_graph = {row["question"] for row in read_jsonl(folder / "train-on-fb15k.jsonl.gz")}
    for row in read_jsonl(folder / "train.jsonl.gz"):
        topic = [
            word
            for word in row["topic"].split("_")
            if word in row["question"].rstrip("?").split() and word not in SMALL_WORDS
        ]
        if topic and row["relation_paths"] and row["question"] not in on_graph:
            span = rf"\b{re.escape(topic[0])}\b" + (rf".*\b{re.escape(topic[-1])}\b" if topic[1:] else "")
            if (template := re.sub(span, "{}", row["question"], count=1)) != row["question"]:
                yield template, ".".join(row["relation_paths"][0])


def _simple_templates(data: Path) -> Iterator[tuple[str, str]]:
    """The names are not given, so a run of words that no other question of the relation has is taken for one."""
    rows = read_jsonl(data / "text" / "simplequestions-freebase" / "valid.jsonl.gz")
    split = [(re.findall(r"'s|[^\s?']+", row["question"].lower()), row["relation"]) for row in rows]
    uses = Counter((word, relation) for words, relation in split for word in set(words))
    anywhere = Counter(word for words, _ in split for word in set(words))
    for words, relation in split:
        rare = [
            at
            for at, word in enumerate(words)
            if uses[word, relation] <= 2 and anywhere[word] < 25 and word not in SMALL_WORDS
        ]
        if rare and rare[-1] - rare[0] < min(5, len(rare) + 2) and len(words) - (rare[-1] - rare[0]) > 3:
            yield " ".join([*words[: rare[0]], "{}", *words[rare[-1] + 1 :]]).replace(" 's", "'s") + "?", relation


def _peer_without(catalog: Catalog, entity: int, step: int, rng: random.Random) -> int:
    adjacency, steps = catalog.view.adjacency, sorted(peers.own_steps(catalog, entity))
    for _ in range(20):
        shared = rng.choice(steps)
        peer = int(rng.choice(adjacency.neighbours(int(rng.choice(adjacency.neighbours(entity, shared))), shared ^ 1)))
        if step not in peers.own_steps(catalog, peer) and peers.usual_steps(catalog, peer).get(step, 0) > 0.1:
            return peer
    return entity


def twins(catalog: Catalog, entity: int, step: int) -> list[int]:
    """The other steps that give much the same answers."""
    neighbours = catalog.view.adjacency.neighbours
    answers = set(neighbours(entity, step).tolist())
    others = ((other, set(neighbours(entity, other).tolist())) for other in sorted(peers.own_steps(catalog, entity)))
    return [other for other, ends in others if 4 * len(answers & ends) >= len(answers) + len(ends)]


def _forward_twin(catalog: Catalog, entity: int, step: int) -> int:
    """FB15k has most relations both ways round. Labels keep to the forward one."""
    others = [other for other in twins(catalog, entity, step) if other % 2 == 0] if step % 2 else []
    counts = catalog.graph.counts
    twin = min(others, key=lambda other: abs(counts[other // 2] - counts[step // 2]), default=step)
    return twin if abs(counts[twin // 2] - counts[step // 2]) <= 0.1 * counts[step // 2] else step
