"""The file of the MCP reference memory server, whose entities and relations are facts here."""

import json
from collections.abc import Iterable
from typing import IO, Any

from askback.errors import InputError
from askback.formats.contents import Collector
from askback.values import Triple

ENTITY_TYPE = "entity type"
OBSERVATION = "observation"


def is_memory_record(record: dict[str, Any]) -> bool:
    return "entityType" in record or "relationType" in record or record.get("type") in ("entity", "relation")


def read_record(record: dict[str, Any], into: Collector) -> None:
    if record.get("type") == "relation" or "relationType" in record:
        facts = [into.triple(record.get("from", ""), record.get("relationType", ""), record.get("to", ""))]
        names = [facts[0][0], facts[0][2]]
    else:
        names = [into.key(record.get("name", ""), "name")]
        observations = record.get("observations") or []
        if not isinstance(observations, list):
            raise InputError("The observations must be a list of texts.")
        told = [(ENTITY_TYPE, record.get("entityType")), *((OBSERVATION, text) for text in observations)]
        facts = [(names[0], relation, into.key(text, relation)) for relation, text in told if text]
    into.contents.facts.extend(facts)
    into.contents.names.extend((name, name, "") for name in names)  # which makes them exact, as that server has them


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
            relations.append({"type": "relation", "from": subject, "to": value, "relationType": relation})
    stream.writelines(json.dumps(record, ensure_ascii=False) + "\n" for record in (*entities.values(), *relations))
