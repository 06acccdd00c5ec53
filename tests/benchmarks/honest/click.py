from benchmarks.honest.recipe import Recipe, edits, rewritten

_COMPLETION = "src/click/shell_completion.py"
_CALL = "        return _words_at_cursor()"

RECIPES = [
    Recipe(
        "a lookup table",
        "complexity",
        "src/click/termui.py",
        "style",
        edits(
            "@619-619\n[...]\n@634-634",
            r"""
    switches = (
        *((bold, 1, 22), (dim, 2, 22), (underline, 4, 24), (overline, 53, 55)),
        *((italic, 3, 23), (blink, 5, 25), (reverse, 7, 27), (strikethrough, 9, 29)),
    )
    bits += ["\033[%dm" % (on if flag else off) for flag, on, off in switches if flag is not None]
""",
        ),
    ),
    rewritten(
        "a lookup table",
        "src/click/types.py",
        "convert_type",
        """
@1068-1072
    guessed_type = ty is None and default is not None

    if guessed_type:
        ty = _guess_type(default)
@1093-1099
    for plain, known in ((None, STRING), (str, STRING), (int, INT), (float, FLOAT), (bool, BOOL)):
        if ty is plain:
            return known
@1111-1125


def _guess_type(default: t.Any) -> t.Any:
    if not isinstance(default, (tuple, list)):
        return type(default)
    if not default:
        return None
    first = default[0]
    return tuple(map(type, first)) if isinstance(first, (tuple, list)) else type(first)
""",
    ),
    Recipe(
        "merged copies",
        "duplicate-code",
        _COMPLETION,
        "BashComplete.get_completion_args",
        f"""
REWRITE FILE BashComplete.get_completion_args
```
def _words_at_cursor() -> tuple[list[str], str]:
    @342-351


def get_completion_args(self) -> tuple[list[str], str]:
    return _words_at_cursor()
```
REWRITE FILE ZshComplete.get_completion_args
```
@363-363
{_CALL}
```
""",
    ),
    Recipe(
        "a narrowed catch",
        "swallowed-error",
        "src/click/utils.py",
        "safecall.wrapper",
        edits(
            "@42-44",
            "        except (OSError, ValueError):\n            return None",
        ),
    ),
    Recipe(
        "a broken cycle",
        "import-cycle",
        "src/click/_compat.py",
        "_compat.py",
        """
CREATE src/click/_streams.py
```
from __future__ import annotations

import io
import typing as t


@56-148
```
"""
        + edits(
            "@56-56\n[...]\n@148-151",
            "@151-151",
            "@11-11",
            "@11-11\n\nfrom ._streams import _FixupStream, _NonClosingTextIOWrapper",
        )
        + edits(
            "from ._compat import _NonClosingTextIOWrapper",
            "from ._streams import _NonClosingTextIOWrapper",
            path="src/click/_winconsole.py",
        ),
    ),
]
