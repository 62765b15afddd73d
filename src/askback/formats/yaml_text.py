"""YAML as the same documents that JSON gives, in which every scalar is still the text that was written."""

from typing import Any

import yaml

from askback import limits
from askback.formats.contents import Collector

_Loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)  # it builds only texts, lists and mappings
_GROWTH = 100  # times its own length, that aliases may make a file


def read_documents(text: str, into: Collector) -> list[Any]:
    try:
        _check_size(text, into)
        return [_plain(document) for document in yaml.load_all(text, _Loader) if document]
    except yaml.YAMLError as error:
        mark, reason = getattr(error, "problem_mark", None), getattr(error, "problem", None) or error
        raise into.error(f"It is not valid YAML ({reason}).", mark and mark.line + 1) from None


def _check_size(text: str, into: Collector) -> None:
    """Before anything is built: aliases of aliases can stand for billions of values."""
    sizes: dict[str | None, int] = {}
    opened: list[tuple[str | None, int]] = []
    total = 0
    for event in yaml.parse(text, _Loader):
        if isinstance(event, yaml.CollectionStartEvent):
            opened.append((event.anchor, total))
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, before = opened.pop()
            sizes[anchor] = total - before
        total += sizes.get(event.anchor, 1) if isinstance(event, yaml.AliasEvent) else 1
        if len(opened) > limits.NESTING_LEVELS:
            raise into.error(f"It is nested more than {limits.NESTING_LEVELS} levels deep, which is the limit.")
        if total > _GROWTH * len(text):
            raise into.error(f"Its aliases make it more than {_GROWTH} times as long, which is the limit.")


def _plain(value: Any, depth: int = 0) -> Any:
    """With `~` as null, and `<<` merged into its mapping."""
    if depth > limits.NESTING_LEVELS:
        raise yaml.YAMLError(f"its aliases nest more than {limits.NESTING_LEVELS} levels deep")
    if isinstance(value, list):
        return [_plain(item, depth + 1) for item in value]
    if not isinstance(value, dict):
        return None if value in ("~", "null") else value
    own = {key: _plain(item, depth + 1) for key, item in value.items()}
    merged = own.pop("<<", [])
    bases = [base for base in (merged if isinstance(merged, list) else [merged]) if isinstance(base, dict)]
    return {key: item for mapping in (*reversed(bases), own) for key, item in mapping.items()}
