"""The syntax gate: the new text parses, and can be saved."""

from collections.abc import Iterator

from deburr.fix.proposals import Proposal
from deburr.languages.registry import language_of, manifest_problems


def syntax(proposal: Proposal) -> Iterator[str]:
    for path, text in proposal.texts.items():
        if (language := language_of(path)) is None:
            problem = manifest_problems({path: text.data.decode()}).get(path)
            yield from [f"{path} {problem}"] if problem else []
            continue
        if problem := proposal.after.facts[path].problem:
            yield f"{path}: {problem}"
        # The code may be for a newer version of its language than the one that runs deburr.
        elif (error := language.syntax_error(text)) and not language.syntax_error(
            proposal.old(path)
        ):
            yield f"{path}: {error}"
        elif line := _newly_unparsed(proposal, path):
            yield f"{path}: the code at line {line} does not parse"
        try:
            text.encoded()
        except UnicodeError:
            yield f"{path} is saved as {text.encoding}, which can't hold the new text"


def _newly_unparsed(proposal: Proposal, path: str) -> int | None:
    """The line of new code that the grammar skipped, as some do with macros.

    None if there is none.
    """
    old = proposal.before.facts[path].unparsed if path in proposal.before.facts else ()
    new = proposal.after.facts[path].unparsed
    text = proposal.texts[path]
    sizes = [sum(end - start for start, end in spans) for spans in (old, new)]
    if len(new) <= len(old) and sizes[1] <= sizes[0]:
        return None
    known = {b"".join(proposal.old(path).data[slice(*span)].split()) for span in old}
    fresh = (span for span in new if b"".join(text.data[slice(*span)].split()) not in known)
    return next((text.line_of(span.start) + 1 for span in fresh), None)
