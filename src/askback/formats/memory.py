"""The file of the MCP reference memory server, whose entities and relations are facts here."""

import json
import re
from collections.abc import Iterable
from typing import IO, Any

from askback import limits
from askback.errors import InputError
from askback.formats.contents import Collector
from askback.values import Triple

ENTITY_TYPE = "entity type"
OBSERVATION = "observation"
UNTYPED = "entity"  # a fact cannot have a blank end

_ENTITY_FIELDS = {"type", "name", "entityType", "observations"}
_RELATION_FIELDS = {"type", "from", "to", "relationType"}
_BOOKKEEPING = {"createdAt", "updatedAt", "version"}  # which that server's forks add
_RESERVED = re.compile(r"(observation|entity[ _]*type)( \(relation\))*", re.IGNORECASE)


def relation_key(type: str) -> str:
    """A relation whose type is "observation" must not be taken for an observation."""
    return f"{type} (relation)" if _RESERVED.fullmatch(type) else type


def relation_type(key: str) -> str:
    return key.removesuffix(" (relation)") if _RESERVED.fullmatch(key) else key


def is_memory_record(record: dict[str, Any]) -> bool:
    """One with other fields too is a row of a table, where each is kept."""
    fields = record.keys() - _BOOKKEEPING
    is_marked = "entityType" in record or "relationType" in record or record.get("type") in ("entity", "relation")
    return is_marked and (fields <= _ENTITY_FIELDS or fields <= _RELATION_FIELDS)


def read_record(record: dict[str, Any], into: Collector) -> None:
    if record.get("type") == "relation" or "relationType" in record:
        subject, relation, value = into.triple(*(record.get(field, "") for field in ("from", "relationType", "to")))
        told = [(relation_key(relation), value)]
    else:
        subject = into.key(record.get("name", ""), "name")
        observations = record.get("observations") or []
        if not isinstance(observations, list):
            raise InputError("The observations must be a list of texts.")
        told = [(ENTITY_TYPE, into.key(record["entityType"], ENTITY_TYPE))] if record.get("entityType") else []
        texts = (limits.check_text(text, OBSERVATION, limits.TEXT_CHARACTERS) for text in observations if text)
        told += [(OBSERVATION, text) for text in texts]
    into.contents.facts.extend((subject, relation, value) for relation, value in told)
    # Declaring a key makes it exact, as that server has it.
    into.contents.names.extend((key, "", "") for key in [subject, *(value for _, value in told)])


def keep_lone_entities(into: Collector) -> None:
    """An entity with no type, observation or relation needs one fact, or it would be lost."""
    contents = into.contents
    mentioned = {key for subject, _, value in contents.facts for key in (subject, value)}
    lone = dict.fromkeys(key for key, name, _ in contents.names if not name and key not in mentioned)
    contents.facts.extend((key, ENTITY_TYPE, UNTYPED) for key in lone)


def write(stream: IO[str], facts: Iterable[Triple]) -> None:
    entities: dict[str, dict[str, Any]] = {}
    relations = []

    def entity(name: str) -> dict[str, Any]:
        return entities.setdefault(name, {"type": "entity", "name": name, "entityType": "", "observations": []})

    for subject, relation, value in facts:
        about = entity(subject)
        if relation == OBSERVATION:
            about["observations"].append(value)
        elif relation == ENTITY_TYPE and not about["entityType"]:
            about["entityType"] = value
        else:
            entity(value)
            relations.append(
                {"type": "relation", "from": subject, "to": value, "relationType": relation_type(relation)}
            )
    stream.writelines(json.dumps(record, ensure_ascii=False) + "\n" for record in (*entities.values(), *relations))
