"""Rewords a message's advice for an editor, whose user has no shell or environment at hand.

The layers below word their advice for the command line. Only whole phrases are replaced, so that
the user's own commands and names in a message stay as they are.
"""

import re

from msgspec import Struct, structs


class Names(Struct, frozen=True, rename="camel"):
    """What the editor calls its commands and settings. The defaults suit any client."""

    set_key: str = "the command deburr.setKey"
    model: str = "the option model.name"
    small_model: str = "the option model.smallName"
    base_url: str = "the option model.baseUrl"
    trust: str = "the command deburr.trust"
    forget: str = "the command deburr.forgetAnswers"
    undo: str = "the command deburr.undoGoal"
    summary: str = "the command deburr.showSummary"
    reopen: str = "the command deburr.reopen"
    resume_loops: str = "the command deburr.resumeLoops"
    log: str = "the server's log"


_REWORDINGS = {
    r"set ANTHROPIC_API_KEY in your environment": "use {set_key}",
    r"(?<=refused the key; )check ANTHROPIC_API_KEY": "enter it again with {set_key}",
    r"ANTHROPIC_API_KEY (contains an invalid character); copy it again": (
        r"the key \1; enter it again with {set_key}"
    ),
    r"\b(check|set) DEBURR_MODEL\b": r"\1 {model}",
    r"\b(check|set) DEBURR_SMALL_MODEL\b": r"\1 {small_model}",
    r"\b(check|and) ANTHROPIC_BASE_URL\b": r"\1 {base_url}",
    r"ANTHROPIC_BASE_URL(?= must start)": "{base_url}",
    r"try `deburr doctor`": "check your connection, {base_url} and {model}",
    r"run `deburr trust`": "use {trust}",
    r"`deburr reopen \w+`": "{reopen}",
    r"; then `deburr loop --resume`": "; then use {resume_loops}",
    r"`deburr loop --resume`": "{resume_loops}",
    r"; `deburr (?:scan|plan|runs|loop --list)` lists them|; see `deburr scan`": "",
    r"`deburr goal`(?= fixes the rest)": "a goal",
    r"(they need a check)(?: such as --check .*?)?, or --allow-untested": (
        r"\1; to choose one or do without, use {forget}"
    ),
    r"\(it was turned off\)": "(this goal runs without Claude)",
    r", or --no-model to skip it": "",
    r"use options or simpler words": "use simpler words",
    r"(?<=see )the server's log": "{log}",
}


def reworded(text: str, names: Names) -> str:
    literal = {key: name.replace("\\", r"\\") for key, name in structs.asdict(names).items()}
    for phrase, wording in _REWORDINGS.items():
        text = re.sub(phrase, wording.format_map(literal), text)
    return text
