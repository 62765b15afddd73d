"""Which format a file is in: by what the user says, then by its name, then by how it starts."""

import re

from askback.errors import InputError
from askback.formats import files

_ENDINGS = {
    "csv": ("csv", "psv"),
    "tsv": ("tsv", "tab"),
    "json": ("json",),
    "jsonl": ("jsonl", "ndjson"),
    "excel": ("xlsx", "xlsm", "xlsb", "xls", "ods"),
    "yaml": ("yaml", "yml"),
    "sqlite": ("sqlite", "sqlite3", "db", "db3"),
    "jsonld": ("jsonld",),
    "turtle": ("ttl",),
    "ntriples": ("nt",),
    "rdfxml": ("rdf", "owl", "xml"),
    "markdown": ("md", "markdown"),
    "html": ("html", "htm", "xhtml"),
    "word": ("docx",),
    "pdf": ("pdf",),
    "text": (),  # a .txt file may hold anything
    "graphml": ("graphml",),
    "memory": ("mcp",),
}
_BY_ENDING = {ending: format for format, endings in _ENDINGS.items() for ending in endings}
_BY_WORD = _BY_ENDING | {format: format for format in _ENDINGS} | {"txt": "text", "jsonlines": "jsonl"}
_READ = [format for format in _ENDINGS if format != "graphml"]
_WRITTEN = ["csv", "tsv", "jsonl", "turtle", "ntriples", "graphml", "memory"]
_OPENINGS = {
    "jsonl": r'\{\s*["}]|\[\s*(\[(?![^\W\d])|[{\]])|\[\s*"[^"\n]*"\s*,',
    "html": r"(?i:(<\?xml[^>]*>\s*)?<(!DOCTYPE )?html)",
    "rdfxml": r"<\?xml|<rdf:RDF|<[^<>]*rdf-syntax-ns#[\"']|<!DOCTYPE",
    "turtle": r"(#.*\s+)*+(@prefix\s|@base\s|(?i:prefix \S*: *<|base <)|(<\w+:[^\s>]*>|_:\S+)\s+<\w+:.*[.;]\s*$)",
}


def _named(format: str, allowed: list[str], verb: str) -> str:
    found = _BY_WORD.get(re.sub(r"[\W_]", "", str(format).lower()))
    if found not in allowed:
        raise InputError(f"askback cannot {verb} {format!r}. Pass --format with one of: {', '.join(allowed)}.")
    return found


def export_format(path: files.Location, format: str | None = None) -> str:
    return _named(format or files.suffix_of(str(path)) or str(path), _WRITTEN, "write")


def is_backup(path: files.Location, format: str | None = None) -> bool:
    """Whether an export to `path` is the whole ledger, and not only the facts."""
    return export_format(path, format) == "jsonl"


def stated_format(name: str, format: str | None) -> str | None:
    format = format or _BY_ENDING.get(files.suffix_of(name))
    return _named(format, _READ, "read") if format else None


def is_readable(name: str) -> bool:
    suffix = files.suffix_of(name)
    return suffix == "txt" or _BY_ENDING.get(suffix) in _READ


def is_workbook(data: bytes) -> bool:
    return data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))


def format_by_opening(text: str) -> str | None:
    opening = text[:10_000].lstrip()
    return next((format for format, pattern in _OPENINGS.items() if re.match(pattern, opening, re.MULTILINE)), None)
