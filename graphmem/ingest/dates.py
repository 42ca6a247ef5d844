"""Reads a date or a time in the spellings that exports use."""

import re
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo

from dateutil import parser

_MONTH_NAMES = (  # English, German, French, Spanish, Portuguese, Italian and Dutch
    "jan january januar jänner janv janvier ene enero janeiro gen gennaio januari",
    "feb february februar fév févr février fevrier febrero fev fevereiro febbraio februari",
    "mar march mär märz mrz mars marzo março mrt maart",
    "apr april avr avril abr abril aprile",
    "may mai mayo maio mag maggio mei",
    "jun june juni juin junio junho giu giugno",
    "jul july juli juil juillet julio julho lug luglio",
    "aug august août aout ago agosto augustus",
    "sep sept september septembre septiembre set setembro settembre",
    "oct october okt oktober octobre octubre out outubro ott ottobre",
    "nov november novembre noviembre novembro",
    "dec december dez dezember déc décembre decembre dic diciembre dezembro dicembre",
)
_MONTHS = {name: month for month, names in enumerate(_MONTH_NAMES, 1) for name in names.split()}
_START, _WORD, _YEAR = r"(?<![\w:./-])", r"[^\W\d_]{3,10}", r"(\d{4}|\d\d)(?![\d:])"
_BEFORE = r"(?:[^\W\d_]+\.?,? |\d\d?:[\d:]+(?: ?[AaPp][Mm])?,? ){0,2}"  # a weekday or a time
NUMERIC = re.compile(rf"{_BEFORE}(\d\d?)([/.-]|\. | )(\d\d?)\2{_YEAR}")
_YEAR_FIRST = re.compile(rf"{_START}(\d{{4}}) ?[-/.年년] ?(\d\d?) ?[-/.月월] ?(\d\d?)(?: ?[日号일]|(?![\d:])\.?)")
_DAY_MONTH = re.compile(
    rf"{_START}(\d\d?)(?:st|nd|rd|th|er|\.)?(?: de | of |[-/ ])?({_WORD})\.?(?: de |, |[-/ ])?{_YEAR}"
)
_MONTH_DAY = re.compile(rf"{_START}({_WORD})\.?[-/ ](\d\d?)(?:st|nd|rd|th)?(?:, ?|[-/ ]){_YEAR}")
_CLOCK = re.compile(r"(\d\d?):(\d\d)(?::(\d\d))?(?: ?([AaPp])\.? ?[Mm]\.?)?")
_COMPACT = re.compile(r"((?:19|20)\d{6})(?:[T ]?(\d{4}(?:\d\d)?(?:Z|[+-]\d{4})?))?")
_COUNTED = re.compile(  # from Excel's epoch, between 1927 and 2091; from Unix's, between 1973 and 2096
    r"""(?P<days>[1-6]\d{4}([.,]\d+)?) | (?P<seconds>([1-9]|[1-3]\d)\d{8}(\.\d+)?)
    | (?P<milliseconds>([1-9]|[1-3]\d)\d{11}) | /Date\((?P<wrapped>-?\d{1,13})([+-]\d{4})?\)/""",
    re.VERBOSE,
)
_EXCEL_EPOCH, _UNIX_EPOCH = datetime.fromisoformat("1899-12-30"), datetime.fromtimestamp(0, UTC)
_PARSER = parser.parserinfo()


def read_moment(text: str, dayfirst: bool) -> date:
    """A datetime if the text has a time of day, with a zone if it names one. Raises ValueError or OverflowError."""
    if text[4:5] == "-" == text[7:8] and text[10:11] in " T":
        try:
            return date.fromisoformat(text) if len(text) == 10 else datetime.fromisoformat(text)
        except ValueError:
            pass
    if found := _COMPACT.fullmatch(text):
        return datetime.fromisoformat(f"{found[1]}T{found[2]}") if found[2] else date.fromisoformat(found[1])
    if found := _COUNTED.fullmatch(text):
        return _counted(found)
    text = _with_iso_date(text, dayfirst)
    if len(text) == 10:
        return date.fromisoformat(text)
    if clock := _CLOCK.fullmatch(text, 11):
        return datetime.combine(date.fromisoformat(text[:10]), _time(clock))
    return _parsed(text)


def _counted(found: re.Match[str]) -> date:
    if found["seconds"]:
        return _UNIX_EPOCH + timedelta(seconds=float(found["seconds"]))
    if milliseconds := found["milliseconds"] or found["wrapped"]:
        return _UNIX_EPOCH + timedelta(milliseconds=int(milliseconds))
    days = float(found["days"].replace(",", "."))
    moment = _EXCEL_EPOCH + timedelta(seconds=round(days * 86400))
    return moment.date() if days.is_integer() else moment


def _with_iso_date(text: str, dayfirst: bool) -> str:
    """The date, and then whatever else the text has."""
    if found := _YEAR_FIRST.search(text):
        year, month, day = found[1], int(found[2]), found[3]
    elif found := NUMERIC.match(text):
        year, month, day = found[4], int(found[3 if dayfirst else 1]), found[1 if dayfirst else 3]
    elif (found := _DAY_MONTH.search(text)) and found[2].lower() in _MONTHS:
        year, month, day = found[3], _MONTHS[found[2].lower()], found[1]
    elif (found := _MONTH_DAY.search(text)) and found[1].lower() in _MONTHS:
        year, month, day = found[3], _MONTHS[found[1].lower()], found[2]
    elif re.search(r"(?i)[a-z]{3}", text) and re.search(r"(?<![\d+-])\d{4}\b|^\d{4}", text) and len(text) > 10:
        return text  # such as Tue Mar 5 14:05:00 2024
    else:
        raise ValueError(text)
    whole_year = _PARSER.convertyear(int(year)) if len(year) == 2 else int(year)
    rest = f"{text[found.end() :]} {text[: found.start(1)]}".strip(" ,")
    return f"{date(whole_year, month, int(day))} {rest}".rstrip()


def _time(clock: re.Match[str]) -> time:
    hour = int(clock[1])
    if clock[4] and hour <= 12:
        hour = hour % 12 + 12 * (clock[4] in "Pp")
    return time(hour, int(clock[2]), int(clock[3] or 0))


def _parsed(text: str) -> date:
    text = re.sub(r"(\d+)[时点時](\d+)分(?:(\d+)秒)?", lambda found: f"{found[1]}:{found[2]}:{found[3] or 0}", text)
    text = re.sub(r"([上下])午 ?([\d:]+)", lambda found: f"{found[2]} {'AM' if found[1] == '上' else 'PM'}", text)
    text = re.sub(r"\(?(?:星期|周)[一二三四五六日天]\)?|\b(?:Uhr|um|à)\b|(?<=\d{4}) \([\w ]+\)", " ", text)
    text = re.sub(r"(?:GMT|UTC)(?=[+-])", "", text)  # dateutil would read GMT+8 as POSIX does, westwards
    # It fills in what is missing from a default, so a whole date is one on which two defaults agree.
    defaults = datetime.fromisoformat("2000-01-01"), datetime.fromisoformat("2004-03-02T01:00")
    first, second = (parser.parse(text, default=each, tzinfos=_zone) for each in defaults)
    if first.date() != second.date():
        raise ValueError(text)
    return first if first == second else first.date()


def _zone(name: str | None, offset: int | None) -> tzinfo | None:
    if name and offset is None:  # CST, for one, is used in both China and America
        raise ValueError(name)
    return None if offset is None else timezone(timedelta(seconds=offset))
