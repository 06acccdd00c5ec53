"""The names of backup copies and saved logs. Discovery lists these files for `repo-clutter`."""

import re

BACKUP_NAME = re.compile(
    r"(?i)(?:\.(?:\w+[_-])?(?:bak|backup)|\.(?:orig|old|rej|save|swp))[\d._-]*$|\.(?:bak|backup|old)[-_.]\d[\w-]*$|[^/]~$"
)
LOG_NAME = re.compile(
    r"(?i)\.log(?:\.\d+)?$|(?:^|/)nohup\.out$"
    r"|(?:^|/)(?:[\w-]*[_-](?:output|log|errors?|debug)|debug[_-][\w-]+?)(?:[_-][\w-]*|\d*)\.txt$"
)
_STRAY_ENDS = re.compile(r"(?i)\.(?:bak|backup|orig|old|rej|save|swp|log|out)|[_-]ba(?:k|ckup)|~$")


def is_stray(path: str) -> bool:
    """Whether the path is that of a backup or a log. The first pattern is a quick filter."""
    return bool(_STRAY_ENDS.search(path) and (BACKUP_NAME.search(path) or LOG_NAME.search(path)))
