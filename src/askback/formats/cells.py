"""A cell and its text: how a value is shown, and how text is kept from becoming a formula."""

import re
from datetime import datetime, time, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal

# A formula's first character, or white space at an end, which readers drop. Leading apostrophes are passed over so
# that `'=a` is guarded too, and comes back as it was.
_AT_RISK = re.compile(r"'*+(?:[=+\-@\s]|.*\s\Z)", re.DOTALL)
_NEGATIVE_NUMBER = re.compile(r"-\d+(\.\d+)?")
_DECORATION = re.compile(r'"([^"]*)"|\\(.)|\[\$([^\]-]*)[^\]]*\]|\[[^\]]*\]|[_*].')
_ESCAPED = re.compile(r"_x(00[01][0-9A-Fa-f]|005[Ff])_(\n?)")
_PIECE = re.compile(r'"[^"]*"|\\.|.')
_GROUPED = re.compile(r"\(?[0#]+(\)? ?[- )][0#]+)+")
_DIGITS = re.compile(r"([^#0?]*)([#,]*[0,]*[0#])(?:\.(0+))?([^#0?,.]*)")


def guard(text: str) -> str:
    """Put an apostrophe in front, as spreadsheets themselves do, where the text would not stay as it is."""
    return f"'{text}" if _AT_RISK.match(text) and not _NEGATIVE_NUMBER.fullmatch(text) else text


def unguard(cell: str) -> str:
    """A cell's text, without its guard or its padding."""
    return cell[1:] if cell.startswith("'") and _AT_RISK.match(cell) else cell.strip()


def as_text(value: object) -> str:
    """A whole number has no decimals, and a date has no midnight."""
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e16:
        return str(int(value))
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    return "" if value is None else str(value)


def as_shown(value: object, number_format: str | None = None) -> str:
    """A spreadsheet's value as its user saw it. Dates are year first, for their look depends on the user's country."""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        rounded = float(f"{value:.15g}") if isinstance(value, float) else value  # a spreadsheet shows 15 digits
        return _formatted(rounded, number_format or "") or as_text(rounded)
    if isinstance(value, datetime | time) and "s" not in (number_format or "s").lower() and not value.second:
        return as_text(value).removesuffix(":00")
    if isinstance(value, timedelta):
        minutes, seconds = divmod(abs(round(value.total_seconds())), 60)
        return f"{'-' * (value < timedelta())}{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    return _ESCAPED.sub(_unescaped, as_text(value))


def _unescaped(match: re.Match[str]) -> str:
    """A workbook writes a control character as _x000D_. A carriage return goes with the line feed that follows it."""
    return {"000D": "" if match[2] else "\n", "0000": ""}.get(match[1].upper(), chr(int(match[1], 16))) + match[2]


def _formatted(number: float, number_format: str) -> str | None:
    """Leading zeros, decimals, thousands, per cent, a currency or unit, and grouped digits. Rarer formats give None."""
    sections = [""]
    for piece in _PIECE.findall(number_format[:255]):
        sections += [""] if piece == ";" else [sections.pop() + piece]
    if re.search(r"\[[<>=]", number_format):  # its sections have conditions of their own
        sections = sections[-1:] if len(sections) == 2 else [""]
    words = [set(filter(str.isalpha, _shown(section))) for section in sections]
    has_its_own_sign = number < 0 and len(sections) > 1 and words[1] != words[0]  # as DR is, beside CR
    section = sections[1] if has_its_own_sign else sections[0]
    pattern = _shown(section)
    if _GROUPED.fullmatch(pattern) and number >= 0 and number == int(number):
        return _in_groups(int(number), pattern)
    if not (match := _DIGITS.fullmatch(pattern)):
        return None
    before, whole, decimals, after = match.groups("")
    amount = abs(Decimal(repr(number))) * (100 if "%" in _DECORATION.sub("", section) else 1)
    amount = amount.quantize(Decimal(10) ** -len(decimals), ROUND_HALF_UP, Context(prec=500))
    digits = f"{amount:,f}" if "," in whole else f"{amount:f}".zfill(whole.count("0") + len(decimals) + bool(decimals))
    return f"{'-' if number < 0 and not has_its_own_sign else ''}{before}{digits}{after}".strip()


def _shown(section: str) -> str:
    """A format's digits and literal text, without its quotes, colours and padding."""
    return _DECORATION.sub(lambda match: match[1] or match[2] or match[3] or "", section)


def _in_groups(number: int, pattern: str) -> str:
    """As in 000-00-0000. Digits that are left over go in front."""
    digits = list(str(number).zfill(pattern.count("0")))
    filled = [(digits.pop() if digits else "") if mark in "0#" else mark for mark in reversed(pattern)]
    return "".join([*digits, *reversed(filled)]).strip()
