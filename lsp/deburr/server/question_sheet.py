"""The questions about unsafe fixes, each with its evidence and its preview."""

from collections.abc import Iterator, Sequence

from deburr.core.wording import counted
from deburr.goal.questions import Question
from deburr.server.folder_session import FolderSession
from deburr.server.sheets import Button, Place, Section, abridged


def question_sections(
    session: FolderSession, questions: Sequence[Question], run: str | None
) -> list[Section]:
    """An answer continues `run`, if there is one."""
    return [_section(session, question, run) for question in questions]


def _section(session: FolderSession, question: Question, run: str | None) -> Section:
    # With its version, so that a yes can't do more than was shown.
    name, where = f"{question.id}@{question.version}", [run, session.folder.uri()]
    buttons = [
        Button("Yes, remove", "deburr.answer", [name, True, *where]),
        Button("No, keep…", "deburr.answer", [name, False, *where]),
        Button("Preview", "deburr.previewAnswer", [name, *where]),
    ]
    evidence = [
        Section(
            finding.message,
            f"{finding.file}:{finding.line}",
            [f"In doubt because {reason}."],
            place=Place(session.uri_of(finding.file), finding.line - 1),
        )
        for finding, reason in question.evidence
    ]
    removed, cautions = question.removed_files, list(_cautions(question))
    details = [Section("Findings", f"{len(evidence):,}", sections=evidence, folded=True)]
    if removed:
        details.append(Section("Files to delete", f"{len(removed):,}", removed, folded=True))
    details.append(Section("Diff", diff=abridged(question.preview), folded=bool(cautions)))
    files = list(question.files)
    place = files[0] if len(files) == 1 else counted(len(files), "file")
    return Section(
        question.text,
        f"{counted(question.lines, 'line')} in {place}",
        cautions,
        buttons,
        sections=details,
        folded=not cautions,
    )


def _cautions(question: Question) -> Iterator[str]:
    yield from (f"Careful with {path}: {note}." for path, note in question.warnings.items())
    if stale := question.stale_lockfiles:
        yield f"Afterwards, have your package manager update {', '.join(stale)}."
