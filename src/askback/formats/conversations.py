"""Conversation logs. Each turn is a passage that begins with its speaker, under the time at which it was said."""

import re
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from typing import Any

from askback import limits
from askback.formats.contents import Collector
from askback.formats.documents import Block, passages_of

Record = dict[str, Any]

_SPEAKER = ("speaker", "role", "sender", "sender_name", "from", "author", "username", "user")
_WORDS = ("text", "content", "message", "utterance", "value")
_TIME = ("time", "timestamp", "timestamp_ms", "ts", "date", "date_time", "datetime", "created_at", "create_time")
_TURNS = ("messages", "turns", "chat_messages", "conversation", "conversations", "dialogue", "chats", "sessions")
_BOOKKEEPING = ("id", "uuid", "type", "name", "channel", "session", "session_id", "conversation_id", "updated_at")
_MODELS = ("assistant", "system", "developer", "tool", "function", "model", "gpt", "bot", "ai")
_OWNER = ("user", "human")

_ONLY_TURNS = "It was read as a conversation: of each turn, only its speaker, time and words are kept."

_STAMP = r"\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}[,T]? ?\d{1,2}:\d\d(?::\d\d)?(?:Z|\s?[AaPp][Mm])?"
_LINE = re.compile(rf"^\u200e?\[?({_STAMP})\]?(?: -)? (?:<?([^:>\n]{{1,60}})[:>] )?", re.MULTILINE)
_LOG_LEVELS = re.compile(r"\b(TRACE|DEBUG|INFO|WARN(ING)?|ERROR|FATAL)\b")


def is_conversation(record: Record) -> bool:
    """Whether a JSON record is a turn, or holds turns. A row with an author, a text and a rating is neither."""
    if inner := _inner(record):
        return any(map(is_conversation, inner))
    speaker = _first(record, _SPEAKER)
    if speaker is None or not any(field in record for field in _WORDS):
        return False
    is_marked = record.get("type") == "message" or "speaker" in record or str(speaker).lower() in _MODELS + _OWNER
    return is_marked or record.keys() <= {*_SPEAKER, *_WORDS, *_TIME, *_BOOKKEEPING}


def read_record(line: int, record: Record, into: Collector, time: Any = None) -> None:
    """A turn that has no time has that of the session that holds it."""
    time = _first(record, _TIME) or time
    for inner in _inner(record):
        read_record(line, inner, into, time)
    if (speaker := _speaker(record)) and (words := "\n".join(_texts(_first(record, _WORDS))).strip()):
        _add(into, speaker, words, time, ("turn", len(into.contents.passages) + 1))
        unread = record.keys() - {*_SPEAKER, *_WORDS, *_TIME, *_BOOKKEEPING}
        if unread and _ONLY_TURNS not in into.contents.remarks:
            into.contents.remarks.append(_ONLY_TURNS)


def is_log(text: str) -> bool:
    """Whether a text is a chat's export, with lines such as `[2025-03-04 10:02] Ada: Hello`."""
    speakers = [speaker for _, speaker in _LINE.findall(text, 0, 10_000) if speaker]
    return bool(_LINE.match(text)) and len(speakers) > 1 and not any(map(_LOG_LEVELS.search, speakers))


def read_log(text: str, into: Collector) -> None:
    starts, line = list(_LINE.finditer(text)), 1
    for start, end in zip(starts, [*(match.start() for match in starts[1:]), len(text)], strict=True):
        if words := text[start.end() : end].strip():
            _add(into, start[2] or "system", words, start[1], ("line", line))
        line += text.count("\n", start.start(), end)


def _add(into: Collector, speaker: str, words: str, time: Any, place: tuple[str, int]) -> None:
    """A model's words state no fact, nor do words whose "yesterday" cannot be dated. All can be found and quoted."""
    limits.check_text(speaker, "speaker", limits.NAME_CHARACTERS)
    limits.check_text(words, "turn", limits.TEXT_CHARACTERS)
    at = None if time is None else _moment(time)
    headings = (f"{at.day} {at:%B %Y, %H:%M}",) if at else () if time is None else (str(time),)
    states_facts = speaker.lower() not in _MODELS and (at or time is None)
    for part in passages_of([Block("paragraph", words, place[1])]):
        prose = part.prose if states_facts else ()
        person = None if speaker.lower() in _OWNER else speaker
        text = f"{speaker}: {part.text}"
        into.contents.passages.append(
            part._replace(text=text, headings=headings, place=place, prose=prose, speaker=person, at=at)
        )


def _moment(time: Any) -> datetime | None:
    """None where it is no time, or where its day and month could be either way round."""
    from dateutil import parser

    try:
        if re.fullmatch(r"\d{9,13}(\.\d+)?", text := str(time)):
            return datetime.fromtimestamp(float(text) / (1000 if float(text) > 1e11 else 1), UTC)
        is_iso = bool(re.match(r"\d{4}", text))
        first, other = (parser.parse(text, dayfirst=flag and not is_iso) for flag in (True, False))
    except (ValueError, OverflowError):
        return None
    return first if first == other else None


def _inner(record: Record) -> list[Record]:
    held: list[object] = next((record[field] for field in _TURNS if isinstance(record.get(field), list)), [])
    return [item for item in held if isinstance(item, dict)]


def _speaker(record: Record) -> str:
    """Slack and Discord name the person in an object of their own."""
    speaker = record.get("user_profile") or _first(record, _SPEAKER) or ""
    return str(_first(speaker, ("real_name", "name", "role")) or "" if isinstance(speaker, dict) else speaker).strip()


def _texts(words: Any) -> Iterator[str]:
    """A turn's words are a text, or a list of parts of which some are text."""
    for part in words if isinstance(words, list) else [words]:
        if isinstance(text := part.get("text") if isinstance(part, dict) else part, str):
            yield text


def _first(record: Record, fields: Iterable[str]) -> Any:
    return next((record[field] for field in fields if record.get(field) not in (None, "")), None)
