"""When rounds fall due: at an interval, by a cron expression, once, or at the loop's own pace."""

import re
from contextlib import suppress
from datetime import datetime, time, timedelta

from cronsim import CronSim, CronSimError
from msgspec import Struct

from deburr.core.errors import DeburrError
from deburr.core.wording import counted

_HOUR, _DAY = 60, 1440
_UNIT_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86400}
_PART = re.compile(r"([0-9]{1,9}(?:\.[0-9]{1,9})?)([smhd])")
_LIKE_INTERVAL = re.compile(r"-?[\d.]+(?:[a-z]+[\d.]*)*", re.IGNORECASE)
_LIKE_CRON = re.compile(r"[\d*,/-]+\s+[\d*,/-]+(?:\s+\S+){1,4}")
# The intervals, in minutes, that cron can repeat evenly.
_STEPS = (
    *(minutes for minutes in range(1, _HOUR) if _HOUR % minutes == 0),
    *(hours * _HOUR for hours in range(1, 24) if 24 % hours == 0),
    *(days * _DAY for days in range(1, 8)),
)
AT = "at "
_UNIT = r"(?:s|sec|second|m|min|minute|h|hr|hour|d|day)s?"
_IN_WORDS = re.compile(
    rf"(?:(?:every|each|once an?) )?(?P<number>\d+(?:\.\d+)?) ?(?P<unit>{_UNIT})"
    rf"|(?:every|each|once an?) (?P<single>{_UNIT})|(?P<adverb>hourly|daily)",
    re.IGNORECASE,
)


class Schedule(Struct, frozen=True):
    """With neither `cron` nor `at`, the loop paces itself."""

    text: str = "at its own pace"
    cron: str = ""
    at: float | None = None
    starts_at_once: bool = True

    def first(self, now: float) -> float:
        return now if self.starts_at_once else self.at or self.after(now)

    def after(self, moment: float) -> float:
        """The next time that the cron expression names, by local time."""
        local = datetime.fromtimestamp(moment)
        # With a time zone, an hourly task also runs in the hour that repeats when summer time ends.
        hourly = self.cron.split()[1] == "*"
        for due in CronSim(self.cron, local.astimezone() if hourly else local):
            if due.timestamp() > moment:
                return due.timestamp()
        raise DeburrError(f"the cron expression `{self.cron}` never matches a future time")


def is_timing(word: str) -> bool:
    """Whether the first argument is meant as a timing, and not as the start of a condition."""
    return any(form.fullmatch(word.strip()) for form in (_LIKE_INTERVAL, _LIKE_CRON, _IN_WORDS))


def read_timing(text: str, now: float) -> Schedule:
    """An interval such as "15m" or "every 15 min", cron, "at " and a time, or nothing."""
    if not (text := " ".join(text.split())):
        return Schedule()
    if text.startswith(AT):
        at = _moment(text.removeprefix(AT), now)
        return Schedule(f"once, at {shown_time(at)}", at=at, starts_at_once=False)
    if said := _IN_WORDS.fullmatch(text):
        unit = said["unit"] or said["single"] or said["adverb"]
        return _every(f"{said['number'] or 1}{unit[0].lower()}")
    if text.lower().startswith("every "):
        return _every(text.partition(" ")[2])
    return _cron(text, now) if " " in text else _every(text)


def shown_time(moment: float) -> str:
    return f"{datetime.fromtimestamp(moment):%Y-%m-%d %H:%M}"


def shown_minutes(minutes: int) -> str:
    if minutes % _DAY == 0:
        return counted(minutes // _DAY, "day")
    return counted(minutes, "minute") if minutes % _HOUR else counted(minutes // _HOUR, "hour")


def _seconds(text: str) -> float:
    parts = _PART.findall(text.lower())
    seconds = sum(float(number) * _UNIT_SECONDS[unit] for number, unit in parts)
    if not seconds or "".join(map("".join, parts)) != text.lower():
        raise DeburrError(f"`{text}` is not an interval; give a number and s, m, h or d, as in 15m")
    return seconds


def _every(text: str) -> Schedule:
    asked = _seconds(text) / 60
    if asked > _STEPS[-1]:
        raise DeburrError(f"the longest interval is 7d, not {text}; give a cron expression")
    minutes = min(_STEPS, key=lambda step: (abs(step - asked), -step))
    if minutes < _HOUR:
        cron = f"*/{minutes} * * * *"
    elif minutes < _DAY:
        cron = f"0 */{minutes // _HOUR} * * *"
    else:
        cron = "0 0 * * 1" if minutes == _STEPS[-1] else f"0 0 */{minutes // _DAY} * *"
    cron = cron.replace("*/1 ", "* ")
    rounded = f", the nearest to {text} that cron can express" if minutes != asked else ""
    return Schedule(f"every {shown_minutes(minutes).removeprefix('1 ')} ({cron}){rounded}", cron)


def _cron(text: str, now: float) -> Schedule:
    if len(text.split()) != 5:
        raise DeburrError(f"`{text}` is not a cron expression: it needs five fields")
    timing = Schedule(f"by cron ({text})", text, starts_at_once=False)
    try:
        timing.after(now)
    except (CronSimError, ValueError) as error:
        raise DeburrError(f"`{text}` is not a cron expression: {error}") from error
    return timing


def _moment(text: str, now: float) -> float:
    moment = None
    with suppress(ValueError, OverflowError, OSError):
        if _PART.match(text.lower()):
            moment = (datetime.fromtimestamp(now + _seconds(text))).timestamp()
        elif re.fullmatch(r"\d?\d:\d\d", text):
            today = datetime.combine(datetime.fromtimestamp(now), time.fromisoformat(text.zfill(5)))
            moment = (today if today.timestamp() > now else today + timedelta(days=1)).timestamp()
        else:
            moment = datetime.fromisoformat(text).timestamp()
        shown_time(moment)
        if moment <= now:
            raise DeburrError(f"{text} is in the past")
        return moment
    raise DeburrError(f"`{text}` is not a time; give 15:30, 2030-01-31T09:00, or 45m from now")
