"""One harness for every detector and fixer. A test is a string that holds one or more files:

    #- main.py
    import os  # <- unused-import os
    def f(): ...  # <- dead-code f ?

`#- path` starts a file, and text before the first is `main.py`. `# <- detector symbol`, or the
same after `//`, expects a finding on its line; `?` means that it is shown, but not fixed
unattended. The detectors of liveness always run; any other only if an expectation or `also`
names it, since a few lines that show one fault are full of the rest.
"""

import re
import textwrap
from functools import partial
from itertools import islice

from deburr.core.finding import UNATTENDED_CONFIDENCE, Applicability, Fix
from deburr.core.settings import Settings
from deburr.fix.gates import pass_gates
from deburr.fix.gates.residue import residue
from deburr.fix.gates.scope import protected_globs
from deburr.fix.proposals import propose_mechanically
from deburr.languages.registry import language_of
from deburr.rules.explain import example_files as split_files
from deburr.rules.registry import DETECTORS
from deburr.workspace.extraction import Content, decode, facts_of
from deburr.workspace.snapshot import Snapshot

GUARD = '\nif __name__ == "__main__":\n    pass\n'
ALWAYS_ON = {
    *("unused-import", "unused-variable", "unreachable-code", "dead-code", "unused-export"),
    *("orphan-file", "test-only-file", "unreferenced-script", "complexity", "import-cycle"),
}
_EXPECTATION = re.compile(r" *(?:#|//|--) <- (.*)")


def content(path, text):
    source, _ = decode(path, text if isinstance(text, bytes) else text.encode())
    return Content(source, facts_of(path, source))


def snapshot_of(files, also=(), **settings):
    off = sorted(DETECTORS.keys() - ALWAYS_ON - set(also))
    settings["disable"] = (*settings.get("disable", ()), *off)
    contents = {path: content(path, text) for path, text in files.items()}
    return Snapshot.empty("workspace", Settings(**settings)).changed(contents)


def _is_left_to_a_person(finding):
    unsafe = finding.fix is Fix.MECHANICAL and finding.applicability is Applicability.UNSAFE
    return unsafe or finding.confidence < UNATTENDED_CONFIDENCE


def check(text, *, started=True, also=(), with_hidden=False, **settings):
    files = split_files(text)
    expected = {
        (path, number, wanted.strip())
        for path, source in files.items()
        for number, line in enumerate(source.split("\n"), 1)
        for annotation in _EXPECTATION.findall(line)
        for wanted in annotation.split(",")
    }
    clean = {path: _EXPECTATION.sub("", source) for path, source in files.items()}
    if started and "main.py" in clean:
        clean["main.py"] += GUARD
    named = {wanted.split()[0] for _, _, wanted in expected}
    snapshot = snapshot_of(clean, {*also, *named}, **settings)
    assert not any(detection.crashed for detection in snapshot.detections.values())
    assert not any("analysed" in facts.problem for facts in snapshot.facts.values())
    found = {
        (f.file, f.line, f"{f.detector} {f.symbol}{' ?' * _is_left_to_a_person(f)}")
        for f in snapshot.assessed(snapshot.findings)
        if f.actionable or (with_hidden and f.detector in named)
    }
    missed, spurious = sorted(expected - found), sorted(found - expected)
    reasons = {
        f.symbol: f.applicability_reason
        for f in snapshot.assessed(snapshot.findings)
        if any((f.file, f.line) == place[:2] for place in spurious)
    }
    assert not missed and not spurious, f"missed: {missed}\nspurious: {spurious}\n{reasons}"
    assert all(f.symbol.rpartition(".")[2] in f.message for f in snapshot.findings)
    settle(snapshot)


def check_only(detector, text, **settings):
    check(text, also=[detector], disable=tuple(ALWAYS_ON - {detector}), **settings)


def settle(snapshot, *, unsafe=False):
    """Applies every safe fix that leaves no residue. It fails if one is refused, or they never end.

    With `unsafe` it also applies those that the light bulb offers for near-certain findings.
    """
    for _ in range(10):
        fixable = snapshot.assessed(f for f in snapshot.findings if f.actionable)
        fixable = [
            f
            for f in fixable
            if f.fix is Fix.MECHANICAL and f.confidence >= UNATTENDED_CONFIDENCE
            if unsafe or f.applicability is Applicability.SAFE
        ]
        if any(residue(propose_mechanically(snapshot, fixable))):
            tidy = (f for f in fixable if not any(residue(propose_mechanically(snapshot, [f]))))
            fixable = list(islice(tidy, 1))
        if not fixable:
            return snapshot
        proposal = propose_mechanically(snapshot, fixable)
        pass_gates(proposal, protected_globs(snapshot))
        snapshot = proposal.after
    raise AssertionError("the fixes do not settle")


def fixed(source, *, unsafe=False):
    """What the mechanical fixes make of a program's one file."""
    files = {"main.py": source, "start.py": "import main\nmain.x" + GUARD}
    snapshot = settle(snapshot_of(files), unsafe=unsafe)
    return snapshot.sources["main.py"].encoded()


def check_fix(before, after, *, unsafe=False):
    before, after = (textwrap.dedent(text).lstrip("\n").encode() for text in (before, after))
    fix = partial(fixed, unsafe=unsafe)
    assert fix(before).decode() == after.decode()
    for newline in (b"\r\n", b"\r"):
        assert fix(before.replace(b"\n", newline)) == after.replace(b"\n", newline)
    assert fix(b"\xef\xbb\xbf" + before) == b"\xef\xbb\xbf" + after


def check_fixes(before, after, also=(), *, unsafe=False):
    """For several files, in any language. `after` lists only those that change."""
    files, changed = split_files(before), split_files(after)
    for bom, newline in [("", "\n"), ("", "\r\n"), ("\ufeff", "\n")]:

        def saved(texts, bom=bom, newline=newline):
            return {path: bom + text.replace("\n", newline) for path, text in texts.items()}

        sources = settle(snapshot_of(saved(files), also), unsafe=unsafe).sources
        found = {path: sources[path].encoded().decode() for path in files if language_of(path)}
        expected = saved(files | changed)
        for path, text in found.items():
            assert text == expected[path], f"{path} became {text!r}"
