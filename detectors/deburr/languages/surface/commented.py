"""Sights code in comments: lines that look like code, parse as code and illustrate nothing."""

import re
import textwrap
from collections.abc import Iterable, Iterator

from tree_sitter import Parser

from deburr.languages.surface.mends import mend
from deburr.languages.surface.page import Page
from deburr.languages.surface.remarks import Remark
from deburr.languages.surface.table import Surface, code_in
from deburr.schema.span import Span
from deburr.schema.wording import counted
from deburr.syntax.sightings import Sighting, Sign

_MAY_BE_CODE = r"[=;{@]|\w\(|import |return |<\w|#\["
_TARGET = r"[\w$@.:>*-]+(?:\[[^\]]*\][\w.]*)*"
_STATEMENT = (
    rf"(?:(?:return|await|yield|raise|throw|new|del) )*[\w$@.:>?-]*\w!?\(.*[,(){{\[;]"
    rf"|(?:\w+ )?{_TARGET}(?:, \w+)*(?:: [\w\[\], .|]+)? (?:[-+*/|:]?=) \S.*"
    r"|[\w$(*].*[)\]\w\"'];|[\w}].*[)\w=>] ?\{|return [\w.]*[\[({._\"'].*"
)
_PROSE = r"(?:(?<![\w.$])[A-Za-z']+,? ){3}[A-Za-z]{2}|\A[A-Z]\w*:? [a-z]+\b(?! ?[=(])|\A[A-Z]{3,}:"
_KEYWORDS = (
    r"\b(?:if|else|for|in|not|and|or|is|as|from|import|async|await|export|default|const|let|mut"
    r"|function|public|private|static|final|void|return|new|pub|fn|class|extends|of|with)\b"
)
_QUOTED = r""""(?:\\.|[^"\\])*"|(?<![a-z]{2})'(?:\\.|[^'\\])*'|`[^`]*`"""
_ILLUSTRATES = (
    r"(?i)\b(?:examples?|e\.g|i\.e|usage|like|such as|equivalent|same as|instead of|rather than"
    r"|un-?comment|would|could|you|your|optional(?:ly)?|alternative(?:ly)?|to (?:use|enable)|sample"
    r"|if needed|pseudo\w*|becomes?|generates?|produces?|output|consider|suppose|means|formula)\b"
    r"|```|>>>"
)
_ELIDES = r"\.\.\.(?![\w(\[{])|…|\b(?:foo|bar|baz)\b| -> .*[^:{]$|\bO\("
_TAKEN_OUT = (
    r"(?i)\b(?:old|legacy|previous(?:ly)?|disabled?|removed?|commented|deprecated|unused|no longer"
    r"|not (?:used|needed)|temporar\w+|re-?enable|original|debug\w*)\b"
)
_SWITCHES = (
    r"(?m)^\s*(?:(?:from \S+ )?import\b|export .*from|(?:pub )?(?:use|mod) |using |@|#\[|<[A-Z])"
    r"|require\(|\.(?:use|mount|route|connect|on|start|schedule|listen|Use|Handle\w*)\("
    r"|(?i:register|include|middleware|router?\b|add_?(?:job|task|command|\w*handler|\w*listener))"
    r"|\b(?:app|api)\.(?:get|post|put|patch|delete)\(|(?i:\b(?:auth|permission|verify|check_))"
    r"|^\s*(?:(?:async )?def test|(?:it|test|describe)\(|assert|expect\(|self\.assert)"
)
_LONGEST_LINE = 400


def commented_code(page: Page, remarks: Iterable[Remark]) -> Iterator[Sighting]:
    for remark in remarks:
        if not remark.alone or not re.search(_MAY_BE_CODE, remark.text):
            continue
        if re.match(page.table.doc_comment, remark.text) or "deburr:" in remark.text:
            continue
        lines = _lines(page.table, remark)
        part = _code_among(page.table, lines)
        if part and remark.is_real(page) and (found := _sighting(page, remark, lines, part)):
            yield found


def _lines(table: Surface, remark: Remark) -> list[str]:
    if remark.is_block:
        return [line.rstrip() for line in remark.text[2:-2].split("\n")]
    return [line.strip()[len(table.line_comment) :] for line in remark.text.split("\n")]


def _bare(table: Surface, line: str) -> str:
    """With empty strings, and no comment."""
    return re.sub(_QUOTED, '""', line[:_LONGEST_LINE]).partition(table.line_comment)[0].strip()


def _is_statement(table: Surface, line: str) -> bool:
    shaped = re.fullmatch(_STATEMENT, line) or re.fullmatch(table.code_line, line)
    return bool(shaped) and not _is_prose(line)


def _is_prose(line: str) -> bool:
    return not line.startswith("<") and bool(re.search(_PROSE, re.sub(_KEYWORDS, ";", line)))


def _code_among(table: Surface, lines: list[str]) -> range | None:
    """The lines that are code, where any prose stands before or after them."""
    bare = [_bare(table, line) for line in lines]
    statements = [index for index, line in enumerate(bare) if _is_statement(table, line)]
    if not statements:
        return None
    used = [index for index, line in enumerate(lines) if line.strip()]
    ends = [index for index in used if not bare[index] or not _is_prose(bare[index])]
    first = next(i for i in used if i == statements[0] or bare[i] in ("", "{", "(", "["))
    for start in dict.fromkeys((first, statements[0])):
        for end in dict.fromkeys((used[-1], ends[-1], statements[-1])):
            code = textwrap.dedent("\n".join(lines[start : end + 1]))
            if not any(re.search(_ELIDES, line) for line in bare[start : end + 1]) and _parses(
                table, code
            ):
                return range(start, end + 1)
    return None


def _parses(table: Surface, code: str) -> bool:
    parser = Parser(table.grammar())
    # The head of a block is often switched off by itself.
    code += "}" * code.endswith("{")
    framed = (frame.replace("%s", code).encode() for frame in table.code_frames)
    return any(not parser.parse(text).root_node.has_error for text in framed)


def _sighting(page: Page, remark: Remark, lines: list[str], part: range) -> Sighting | None:
    code = textwrap.dedent("\n".join(lines[part.start : part.stop]))
    notes = [line for index, line in enumerate(lines) if index not in part and line.strip()]
    where = _place(page, remark, part)
    if _illustrates(page, remark, notes, lines[part.start]) or _restates(page, code, where):
        return None
    bare = "\n".join(_bare(page.table, line) for line in code.split("\n"))
    names = tuple(sorted(set(re.findall(r"[A-Za-z_]\w*", bare))))
    symbol = page.symbol(page.token(where.start))
    detail = counted(code.count("\n") + 1, "line")
    if notes or re.search(_SWITCHES, bare) or not _is_among_statements(page, where):
        return Sighting(Sign.SWITCHED_OFF, where, symbol, detail)
    return Sighting(Sign.COMMENTED_CODE, where, symbol, detail, mend(where.start, where), names)


def _place(page: Page, remark: Remark, part: range) -> Span:
    if remark.is_block:
        return remark.span
    lines = page.data[slice(*remark.span)].split(b"\n")
    above, upto = (b"\n".join(lines[:count]) for count in (part.start, part.stop))
    start = page.data.find(lines[part.start].strip(), remark.span.start + len(above))
    return Span(start, remark.span.start + len(upto.rstrip()))


def _illustrates(page: Page, remark: Remark, notes: list[str], first: str) -> bool:
    """Prose beside code explains by it, unless it says that the code was taken out."""
    prose = " ".join(notes)
    if re.search(_ILLUSTRATES, prose) or re.search(r"(?i)un-?comment|\bexample:", remark.text):
        return True
    if not notes:
        return not remark.is_block and first.startswith(("\t", "   ")) and "\n" not in remark.text
    set_off = len(first) - len(first.lstrip()) > len(notes[0]) - len(notes[0].lstrip())
    return (set_off and not remark.is_block) or len(notes) > 2 or not re.search(_TAKEN_OUT, prose)


def _restates(page: Page, code: str, where: Span) -> bool:
    """A formula, or the meaning of a value, as in `# area = w * h` or `// 0 = off`."""
    if "\n" in code or code.endswith(";"):
        return False
    target, equals, value = _bare(page.table, code).partition(" = ")
    if not equals or "(" in target:
        return bool(re.fullmatch(r"\w{1,2}\(.*|[A-Z]+\(.*", code))
    plain = re.fullmatch(r"[A-Za-z]+|\d.*", target) and not re.search(r"\w\.\w+\(|\w\w\(|\"", value)
    return bool(plain) or "^" in value


def _is_among_statements(page: Page, where: Span) -> bool:
    """Anywhere else it is an entry of a list, or all that an empty block has to say."""
    parent = page.token(where.start).parent
    while parent and "comment" in parent.type:
        parent = parent.parent
    if parent is None or parent == page.root:
        return True
    if re.search(r"argument|array|list$|dictionary|object|tuple|set$|jsx|literal", parent.type):
        return parent.type in ("statement_list", "declaration_list")
    return bool(code_in(parent))
