"""How people write numbers, gaps and dates in a cell."""

import re
import unicodedata


def _in_any_case(*words: str) -> frozenset[str]:
    return frozenset(form for word in words for form in (word, word.lower(), word.upper()))


GAPS = _in_any_case("", "?", "NA", "N/A", "<NA>", "NaN", "Null") | _in_any_case(
    "#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!"
)
# These could be the names of categories, so they are gaps only among numbers.
NUMBER_GAPS = GAPS | _in_any_case("-", "--", "–", "—", ".", "None", "Missing", "n.a.", "Na", "Nan")
UNIT_SIGNS = "%$€£¥"


def _number_pattern(mark: str, group_marks: str) -> str:
    grouped = rf"[1-9]\d{{0,2}}(?:[{group_marks} ']\d{{3}})+(?:[{mark}]\d*)?"
    plain = rf"(?:\d+(?:[{mark}]\d*)?|[{mark}]\d+)(?:e[-+]?\d+)?"
    return rf"(?ai:[-+]?(?:{plain}|{grouped}|inf|infinity)|nan)"


# By decimal mark; the other mark, a space or an apostrophe may group thousands.
NUMBER_PATTERNS = {".": _number_pattern(".", ","), ",": _number_pattern(",", ".")}
_NUMBER = re.compile("|".join(NUMBER_PATTERNS.values()))
_AMOUNT = rf"[{UNIT_SIGNS}]?\d[\d.,' ]*[{UNIT_SIGNS}]?"
_DEBIT = re.compile(rf"(?<![^\0]) *(?:\(({_AMOUNT})\)|({_AMOUNT})-) *(?![^\0])")
_LAST_MINUS = re.compile(r"-(?![^\0 ])")
_MINUS_FIRST = re.compile(rf"-([{UNIT_SIGNS}])(?=\d)")

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DAY = (
    r"\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.](?:\d{4}|\d\d)|\d{4}[-/](?:0[1-9]|1[0-2])"
    rf"|(?:\d\d?\.?[ -])?{_MONTH}[ -]\d{{2,4}}|{_MONTH} \d\d?,? \d{{4}}"
)
_TIME = r"\d\d?:\d\d(?::\d\d(?:\.\d+)?)? ?(?:[ap]m|z|utc|[-+]\d\d:?\d\d)?"
_DATE = re.compile(rf"(?:{_DAY})(?:[ t]{_TIME})?|{_TIME}", re.IGNORECASE)

_LOOKALIKES = {code: chr(code - 0xFEE0) for code in range(0xFF01, 0xFF5F)} | str.maketrans(
    {"−": "-", "\u00a0": " ", "\u2009": " ", "\u202f": " ", "\u200b": "", "\ufeff": ""}
)


def tidy(text: str) -> str:
    """Plain forms of full-width letters, typographic minus signs and no-break spaces."""
    # Not NFKC, which would turn 10² into 102.
    return text if text.isascii() else unicodedata.normalize("NFC", text).translate(_LOOKALIKES)


def first_debit(text: str) -> str:
    """Among cells parted by NUL, a negative number as accounts write it: (1.5) or 1.5-."""
    found = _DEBIT.search(text) if ")" in text or _LAST_MINUS.search(text) else None
    return found[0].strip() if found else ""


def plain_signs(text: str) -> str:
    """With each minus directly before its digits: (1.5) and 1.5- as -1.5, and -$2 as $-2."""
    if first_debit(text):
        text = _DEBIT.sub(r"-\1\2", text)
    return _MINUS_FIRST.sub(r"\1-", text)


def is_number(cell: str) -> bool:
    return _NUMBER.fullmatch(plain_signs(cell).strip(UNIT_SIGNS + " ")) is not None


def is_date(cell: str) -> bool:
    return _DATE.fullmatch(cell) is not None
