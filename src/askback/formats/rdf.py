"""Turtle, N-Triples, RDF/XML and JSON-LD. IRIs are keys, labels are names, and a literal is its text."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import accumulate
from pathlib import Path
from typing import IO, Any
from urllib.parse import quote, unquote
from xml.parsers import expat

from pyoxigraph import BlankNode, Literal, NamedNode, RdfFormat, parse, serialize
from pyoxigraph import Triple as Statement

from askback import limits
from askback.errors import InputError
from askback.formats import files, json_text
from askback.formats.contents import Collector, Name
from askback.values import Triple

_FORMATS = {
    "turtle": RdfFormat.TURTLE,
    "ntriples": RdfFormat.N_TRIPLES,
    "rdfxml": RdfFormat.RDF_XML,
    "jsonld": RdfFormat.JSON_LD,
}
_OURS = "urn:askback:"  # wraps a key that is not an IRI
_RDFS = "http://www.w3.org/2000/01/rdf-schema#"
_SKOS = "http://www.w3.org/2004/02/skos/core#"
_LABEL, _ALIAS, _COMMENT = _RDFS + "label", _SKOS + "altLabel", _RDFS + "comment"
_NAME = "name"  # stands for that of any vocabulary, such as FOAF's or the file's own
_NAMING = (_SKOS + "prefLabel", _LABEL, _NAME, _ALIAS)
_MADE_UP_BY_PARSER = re.compile(r"[0-9a-f]{24,32}")
_TURTLE_TOKEN = re.compile(  # the marks that nest, and the strings, IRIs and comments in which they mean nothing
    r"""(<<|>>) | <[^<>\s]*+> | \#[^\r\n]*+ | \\.
    | "{3} (?:[^"\\]|\\.|"(?!""))*+ "{0,3} | "(?:[^"\\]|\\.)*+"?
    | '{3} (?:[^'\\]|\\.|'(?!''))*+ '{0,3} | '(?:[^'\\]|\\.)*+'?""",
    re.VERBOSE | re.DOTALL,
)
_TOO_DEEP = f"It is nested more than {limits.NESTING_LEVELS} levels deep, which is the limit."


def read_rdf(text: str, format: str, into: Collector) -> None:
    text = {"rdfxml": _checked_xml, "jsonld": _checked_json}.get(format, _checked_turtle)(text, into)
    source = into.contents.source
    reader = _Reader(source or hashlib.sha256(text.encode(errors="replace")).hexdigest(), into)
    base = Path(source).as_uri() if source else "file:///"
    try:
        into.unit = "triple"
        for number, statement in enumerate(parse(text.encode(errors="replace"), _FORMATS[format], base_iri=base), 1):
            reader.take(number, statement)
    except (SyntaxError, ValueError, OSError, MemoryError) as error:
        into.unit = "line"
        reason = getattr(error, "msg", None) or error
        raise into.error(f"It is not valid {_FORMATS[format].name} ({reason}).", getattr(error, "lineno", 0)) from None
    reader.finish()


class _Reader:
    def __init__(self, file: str, into: Collector) -> None:
        self._file = file
        self._into = into
        self._nodes: dict[str, None] = {}  # an ordered set
        self._words: dict[str, dict[str, str]] = defaultdict(dict)  # each spelling of a word, with its language
        self._anonymous: dict[str, int] = {}
        self._labels: dict[str, list[tuple[bool, int, int, str]]] = defaultdict(list)
        self._comments: dict[str, list[tuple[int, str]]] = defaultdict(list)

    def take(self, number: int, statement: Any) -> None:
        predicate, value = statement.predicate.value, statement.object
        is_literal = isinstance(value, Literal)
        term = _NAME if predicate.endswith(("/name", "#name")) else predicate
        if is_literal and not value.value.strip():  # says as little as an empty cell
            return
        try:
            key, is_long = self._into.key, is_literal and len(value.value) > limits.NAME_CHARACTERS
            object = (
                limits.check_text(value.value, "literal", limits.TEXT_CHARACTERS)
                if is_long and term not in _NAMING
                else key(self._key(value), "object")
            )
            fact = key(self._key(statement.subject), "subject"), key(_unwrap(predicate), "relation"), object
        except InputError as error:
            self._into.reject(number, error)
            return
        if is_literal and term in _NAMING:
            self._labels[fact[0]].append((predicate == _ALIAS, _foreignness(value), _NAMING.index(term), fact[2]))
        elif is_literal and predicate == _COMMENT:
            self._comments[fact[0]].append((_foreignness(value), fact[2]))
        else:
            self._into.contents.facts.append(fact)
            if is_literal and value.language:
                self._words[object.casefold()].setdefault(object, value.language.partition("-")[0])
            self._nodes |= dict.fromkeys(fact[:2] if is_literal else fact)

    def _key(self, term: Any) -> str:
        if isinstance(term, NamedNode):
            return _unwrap(term.value)
        if not isinstance(term, BlankNode):
            return term.value if isinstance(term, Literal) else str(term)
        label: object = term.value
        if _MADE_UP_BY_PARSER.fullmatch(term.value):  # at random, so count instead: a reload must give the same keys
            label = f"#{self._anonymous.setdefault(term.value, len(self._anonymous))}"
        return "_:" + hashlib.sha256(f"{self._file} {label}".encode(errors="replace")).hexdigest()[:16]

    def finish(self) -> None:
        contents = self._into.contents
        for spellings in self._words.values():
            if len(set(spellings.values())) > 1:  # a German Gift is no gift
                contents.names.extend((spelling, "", "") for spelling in spellings)
        for key in self._nodes:
            if key not in self._labels and (name := _name_in(key)):
                self._labels[key].append((False, 0, 0, name))
        for key in dict.fromkeys([*self._labels, *self._comments]):
            name, *aliases = [label[3] for label in sorted(self._labels[key], key=lambda label: label[:3])] or [""]
            description, *other_comments = [text for _, text in sorted(self._comments[key])] or [""]
            contents.names.append((key, name, description))
            contents.names.extend((key, alias, "") for alias in aliases if alias != name)
            contents.facts.extend((key, _COMMENT, comment) for comment in other_comments)


def _name_in(iri: str) -> str:
    """The words that an IRI ends in, to name a thing that has no label. An opaque id such as Q42 gives none."""
    if not iri.startswith(("http://", "https://")):
        return ""
    ending = unquote(re.split("[/#]", iri)[-1]).replace("_", " ").strip()
    return ending if iri.count("/") > 2 and ending.isprintable() and re.search(r"[^\W\d]{2}", ending) else ""


def _foreignness(literal: Literal) -> int:
    language = literal.language or ""
    return 0 if language.partition("-")[0] == "en" else 2 if language else 1


def _unwrap(iri: str) -> str:
    return unquote(iri.removeprefix(_OURS)) if iri.startswith(_OURS) else iri


def _checked_turtle(text: str, into: Collector) -> str:
    """Triples inside triples are the one thing that the parser follows by recursion."""
    if text.count("<<") > limits.NESTING_LEVELS:
        depths = accumulate(1 if mark == "<<" else -1 for mark in _TURTLE_TOKEN.findall(text) if mark)
        if any(depth > limits.NESTING_LEVELS for depth in depths):
            raise into.error(_TOO_DEEP)
    return text


def _checked_json(text: str, into: Collector) -> str:
    """A context on the web is never fetched. That of schema.org only gives its vocabulary."""
    try:
        json_text.check_nesting(text)
    except InputError as error:
        raise into.error(str(error)) from None
    text = re.sub(r'("@context"\s*:\s*\[?\s*)"https?://schema.org/?"', r'\1{"@vocab": "http://schema.org/"}', text)
    if remote := re.search(r'"@context"\s*:\s*\[?\s*"([^"]*)"', text):
        raise into.error(f"Its JSON-LD context is at {remote[1]:.100}, and is not fetched. Put it into the file.")
    return text


def _checked_xml(text: str, into: Collector) -> str:
    """Expat goes first, for it gives lines and refuses entities that expand without bound."""
    text = re.sub(r"\A\s*<\?xml[^>]*>", "", text)  # the encoding that it declares has been undone
    if re.search(r"<!\s*ENTITY[^<&]*&(?!#|amp;)", text):
        raise into.error("It defines one XML entity by another, which is not read. Write the entities out in full.")
    parser, depth = expat.ParserCreate(), 0

    def move(step: int) -> None:
        nonlocal depth
        depth += step
        if depth > limits.NESTING_LEVELS:
            raise into.error(_TOO_DEEP, parser.CurrentLineNumber)

    parser.StartElementHandler = lambda *_: move(1)
    parser.EndElementHandler = lambda *_: move(-1)
    try:
        parser.Parse(text.encode(errors="replace"), True)
    except expat.ExpatError as error:
        raise into.error(f"It is not valid XML ({expat.ErrorString(error.code)}).", error.lineno) from None
    if "http://www.w3.org/1999/02/22-rdf-syntax-ns#" not in text and files.suffix_of(into.label) != "rdf":
        raise into.error("It is XML, but not RDF/XML. Save it as CSV, JSON or RDF.")
    return text


def write(stream: IO[str], facts: Sequence[Triple], names: Sequence[Name], format: str) -> None:
    prefixes = {"kb": _OURS, "rdfs": _RDFS, "skos": _SKOS}
    written = serialize(_statements(facts, names), format=_FORMATS[format], prefixes=prefixes)
    stream.write((written or b"").decode())


def _statements(facts: Sequence[Triple], names: Sequence[Name]) -> Iterator[Statement]:
    node = cache(_node)
    described = {fact[0] for fact in facts} | {name[0] for name in names}
    for subject, relation, value in facts:
        is_node = value in described or node(value).value == value
        yield Statement(node(subject), node(relation), node(value) if is_node else Literal(value))
    seen = set()
    for key, name, description in names:
        yield Statement(node(key), NamedNode(_ALIAS if key in seen else _LABEL), Literal(name or key))
        if description:
            yield Statement(node(key), NamedNode(_COMMENT), Literal(description))
        seen.add(key)


def _node(key: str) -> NamedNode:
    """A key that is an IRI stays one, unless reading would take it for something else."""
    if re.match(r"[a-z][a-z0-9+]*://|(urn|mailto|tag):", key) and not (
        key.startswith(_OURS) or key in (*_NAMING, _COMMENT) or "/." in key
    ):
        try:
            return NamedNode(key)
        except ValueError:
            pass
    return NamedNode(_OURS + quote(key, safe=""))
