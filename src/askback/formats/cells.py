"""A cell and its text: how a value is shown, and how text is kept from becoming a formula."""

import re
from datetime import datetime, time, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal

# A formula's first character, or white space at an end, which readers drop. Leading apostrophes are passed over so
# that `'=a` is guarded too, and comes back as it was.
_AT_RISK = re.compile(r"'*+(?:[=+\-@\s]|.*\s\Z)", re.DOTALL)
_NEGATIVE_NUMBER = re.compile(r"-\d+(\.\d+)?")
_DECORATION = re.compile(r'"([^"]*)"|\\(.)|\[\$([^\]-]*)[^\]]*\]|\[[^\]]*\]|[_*].')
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
        minutes, seconds = divmod(round(value.total_seconds()), 60)
        return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    return as_text(value)


def _formatted(number: float, number_format: str) -> str | None:
    """Leading zeros, decimals, thousands, per cent and a currency or unit. Rarer formats give None."""
    pattern = _DECORATION.sub(lambda match: match[1] or match[2] or match[3] or "", number_format.partition(";")[0])
    if not (match := _DIGITS.fullmatch(pattern[:100])):
        return None
    before, whole, decimals, after = match.groups("")
    amount = abs(Decimal(repr(number))) * (100 if "%" in before + after else 1)
    amount = amount.quantize(Decimal(10) ** -len(decimals), ROUND_HALF_UP, Context(prec=500))
    digits = f"{amount:,f}" if "," in whole else f"{amount:f}".zfill(whole.count("0") + len(decimals) + bool(decimals))
    return f"{'-' if number < 0 else ''}{before}{digits}{after}".strip()
