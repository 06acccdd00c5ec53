"""The scope gate: a fix touches the workspace's own source files, and nothing else."""

from collections.abc import Iterable, Iterator

from pathspec import GitIgnoreSpec

from deburr.core.zone import UNREPORTED_ZONES, Zone
from deburr.fix.proposals import Proposal
from deburr.languages.registry import language_of
from deburr.workspace.config import globs
from deburr.workspace.discovery import is_manifest
from deburr.workspace.snapshot import Snapshot

_ALWAYS_PROTECTED = (
    *(".git/", ".deburr/", ".github/", ".gitlab/", ".circleci/", ".ci/", ".husky/"),
    *(".buildkite/", ".githooks/", ".devcontainer/"),
)
# Source files that configure tools, and so could change what the checks do.
_TOOL_CONFIGS = globs(
    [
        *("conftest.py", "noxfile.py", "setup.py", "sitecustomize.py", "usercustomize.py"),
        *("*.config.*", "*.conf.js", "*.setup.*", "setupTests.*", ".*rc.*", "build.rs"),
        *("*.gradle.kts", "Package.swift", "spec_helper.rb", "test_helper.rb"),
    ]
)


def protected_globs(snapshot: Snapshot, more: Iterable[str] = ()) -> GitIgnoreSpec:
    # The last matching glob wins, so a `!` pattern in the config can't unprotect these.
    return globs([*snapshot.settings.protect, *more, *_ALWAYS_PROTECTED])


def out_of_scope(
    snapshot: Snapshot, path: str, protected: GitIgnoreSpec, *, is_planned: bool = False
) -> str:
    """Why no fix may touch this file, or "". Only deburr's own plan may touch more than source."""
    if is_planned and path in snapshot.contents and language_of(path) is None:
        return f"{path} is protected" if protected.match_file(path) else ""
    if path not in snapshot.contents or language_of(path) is None:
        return f"{path} is not a source file of the workspace"
    if is_manifest(path) or protected.match_file(path):
        return f"{path} is protected"
    if snapshot.zone(path) in UNREPORTED_ZONES:
        return f"{path} is {snapshot.zone(path)}"
    if problem := snapshot.facts[path].problem:
        return f"{path}: {problem}"
    return ""


def scope(proposal: Proposal, protected: GitIgnoreSpec) -> Iterator[str]:
    yield from filter(None, (_of_file(proposal, path, protected) for path in proposal.touched))
    yield from (f"{path} is protected" for path in proposal.lockfiles if protected.match_file(path))


def _of_file(proposal: Proposal, path: str, protected: GitIgnoreSpec) -> str:
    before = proposal.before
    if path not in before.contents:
        reason = _of_new_file(proposal, path, protected)
    elif reason := out_of_scope(before, path, protected, is_planned=proposal.only_deletes):
        return reason
    elif path in proposal.texts and proposal.after.zone(path) is not before.zone(path):
        reason = f"{path} would become {proposal.after.zone(path)}"
    if reason or proposal.only_deletes:
        return reason
    if _TOOL_CONFIGS.match_file(path) and not any(found.file == path for found in proposal.targets):
        return f"{path} configures a tool, and must stay as it is"
    return ""


def _of_new_file(proposal: Proposal, path: str, protected: GitIgnoreSpec) -> str:
    if language_of(path) is None or {"", ".", ".."}.intersection(path.split("/")):
        return f"{path} is not a source file of the workspace"
    if is_manifest(path) or protected.match_file(path):
        return f"{path} is protected"
    zone: Zone = proposal.after.zone(path)
    return f"{path} would be {zone}" if zone in UNREPORTED_ZONES else ""
