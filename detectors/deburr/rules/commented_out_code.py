"""`commented-out-code`: code that was put in a comment, and left there."""

import re
import textwrap
from collections.abc import Iterator

from msgspec.structs import replace

from deburr.core.finding import Fix, RawFinding
from deburr.core.matches import SyntaxMatch
from deburr.core.settings import Settings
from deburr.core.span import Span
from deburr.core.wording import counted
from deburr.core.zone import Zone
from deburr.languages.common.comments_left import NOTE_FOR_LATER
from deburr.languages.common.nodes import (
    is_comment_part,
    parts,
)
from deburr.languages.common.parsed_file import ParsedFile
from deburr.languages.common.parsing import parse_text
from deburr.languages.common.regions import CommentBlock, Region
from deburr.languages.spec import CommentSyntax, Language
from deburr.rules.detector import REPORTED_ZONES, Detector, Example, FileData, severity_of_size
from deburr.rules.syntax_findings import finding, matches_of, plan_match_fixes
from deburr.rules.syntax_fixes import replacing

_LINTER_RULES = r"ERA001|E800|commented-?[oO]ut|no-commented-code"
_TYPICAL_LINES = 20
# A longer block is an old version of the code, and not a switch.
_OLD_VERSION_LINES = 30
_MAY_BE_WANTED = "a parser can't tell commented-out code from an example or a switched-off setting"
# Authors keep a debug line, or code under a to-do, to switch it on when they need it.
_KEPT = "kept"
_STARTS_A_TO_DO = re.compile(rf"\W*{NOTE_FOR_LATER}")
_LOGS_AT_DEBUG_LEVEL = re.compile(r"(?:console\.(?:log|debug|time\w*)|log(?:ger|ging)?\.debug)\(")

# A quick test for a comment that may hold code, with the language's `code_line` in place of `%s`.
_MAY_BE_CODE = (
    r"\n[^\w\n]*+(?:(?:[\w.:<>*&$\[\]\"'-]++,? ){0,4}?(?:[\w.:$?>-]++!?\(|[-+*/|:]?= )|return "
    r"|(?<=[<@\[\"])|(?:%s|.*[;{](?: ?\*/)?)\r?(?:\n|\Z))"
)
# The shape of a line of code, and of a line of prose.
_TARGET = r"[\w$@.:>*-]+(?:\[[^\]]*\][\w.]*)*"
_STATEMENT = re.compile(
    rf"(?:(?:return|await|yield|raise|throw|new|del) )*[\w$@.:>?-]*\w!?\(.*[,(){{\[;]"
    rf"|(?:\w+ )?{_TARGET}(?:, \w+)*(?:: [\w\[\], .|]+)? (?:[-+*/|:]?=) \S.*"
    r"|[\w$(*].*[)\]\w\"'];|[\w}].*[)\w=>] ?\{|return [\w.]*[\[({._\"'].*"
)
_PROSE = re.compile(
    r"(?:(?<![\w.$])[A-Za-z']+,? ){3}[A-Za-z]{2}|\A[A-Z]\w*:? [a-z]+\b(?! ?[=(])|\A[A-Z]{3,}:"
    r"|\(\) [a-z]+ (?:; )?[a-z]+\b"
)
_KEYWORDS = re.compile(
    r"\b(?:if|else|for|in|not|and|or|is|as|from|import|async|await|export|default|const|let|mut"
    r"|function|public|private|static|final|void|return|new|pub|fn|class|extends|of|with)\b"
)
_QUOTED = re.compile(r""""(?:\\.|[^"\\])*"|(?<![a-z]{2})'(?:\\.|[^'\\])*'|`[^`]*`""")
# Code with these is a sketch.
_ELIDES = re.compile(r"\.\.\.(?![\w(\[{])|…|\b(?:foo|bar|baz)\b|(?<!\)) -> |\bO\(")
_LONGEST_LINE = 400

# What the prose beside the code says: that it is an example, an option, or was taken out.
_ILLUSTRATES = re.compile(
    r"(?i)\b(?:examples?|e\.g|i\.e|usage|like|such as|equivalent|same as|instead of|rather than"
    r"|un-?comment|would|could|you|your|optional(?:ly)?|alternative(?:ly)?|to (?:use|enable)|sample"
    r"|if needed|pseudo\w*|becomes?|generates?|produces?|output|consider|suppose|means|formula)\b"
    r"|```|>>>"
)
_ON_OFFER = re.compile(
    r"(?i)un-?comment|\bexample:|\bif (?:we|you) want|\ba template|\b(?:leave|keep) (?:for|this)"
)
_TAKEN_OUT = re.compile(
    r"(?i)\b(?:old|legacy|previous(?:ly)?|disabled?|removed?|commented|deprecated|unused|no longer"
    r"|not (?:used|needed)|temporar\w+|re-?enable|original|debug\w*|hidden)\b"
)
# Code whose absence switches something off: an import, a registration, a check, a test.
_SWITCHES = re.compile(
    r"(?m)^\s*(?:(?:from \S+ )?import\b|export .*from|(?:pub )?(?:use|mod) |using |@|#\[|<[A-Z])"
    r"|require\w*[ (]|\.(?:use|mount|route|connect|on|start|schedule|listen|Use|Handle\w*)\("
    r"|(?i:register|include|middleware|router?\b|add_?(?:job|task|command|\w*handler|\w*listener))"
    r"|\b(?:app|api)\.(?:get|post|put|patch|delete)\("
    r"|(?i:auth(?!or\b)|permission|verif|validat|\bcheck_|csrf|limiter|\b40[13]\b)"
    r"|^\s*(?:(?:async )?def test|(?:it|test|describe)\(|assert|expect\(|self\.assert)"
    r"|(?:func|void|function) test|TEST(?:_F)?\(|\[(?:Fact|Test)|XCTAssert|Assert\.|#include"
)
# No formula has these.
_ONLY_CODE = re.compile(
    r"(?m)^(?:import|from|use|const|let|var|await|async|def|fn|func|export|print|println!|val"
    r"|local|private|public)\b|^\$\w"
    r"|\b(?:self|this|console|logger)\.|^<|^#\[|^(?:\w+ )?\"\"$|\n.*\n"
)
# A formula seldom calls a method or a function of several words, or has a string.
_CONCRETE = re.compile(
    r'\w\w(?:\.|::|->)\w\w+!?[(\[]|[a-z](?:_[a-z]|[A-Z])\w*!?\((?!\w\b)|[(=,] ?f?""'
    r"|\w{3}\(\w{3}.*;|\b[a-z]+(?:_[a-z]|[A-Z])\w* :?= (?:\d|\w{3,}\(|[tT]rue|[fF]alse|[\[{])"
    r"|^\w{3,} :?= \w{3,}\((?:\w{3}|\))|^return \w{3,}[.(\[]|^if \w{3}.*\n"
    r"|^\w{3}[\w.]* [-+*/|]?= \w{3}.*;"
)
_EQUATION = re.compile(r"[\w.]+\(.*\) +==? ")
_CALL = re.compile(rb"[-/# ]+[\w.:]+\(")
# The node types of lists whose entries are no statements.
_LISTS = re.compile(
    r"argument|array|list$|dictionary|object|tuple|set$|jsx|literal|table_con|initializer"
)
_LOOK_AHEAD = 400


def match_commented_out_code(region: Region) -> Iterator[SyntaxMatch]:
    file = region.file
    for paragraphs in _paragraphs(region):
        whole = Span(paragraphs[0].span.start, paragraphs[-1].span.end)
        if len(paragraphs) > 1:
            joined = _match(region, CommentBlock(whole, file.between(*whole), alone=True))
            if joined and joined.span == whole:
                yield joined
                continue
        matches = [match for comment in paragraphs if (match := _match(region, comment))]
        # To delete only some paragraphs of a block would leave the rest in ruins.
        if sum(match.fix is not None for match in matches) == len(paragraphs):
            yield from matches
        elif matches:
            span = Span(matches[0].span.start, matches[-1].span.end)
            lines = sum(int(match.detail) for match in matches)
            yield replace(matches[0], span=span, detail=str(lines), fix=None)


def detect_commented_out_code(data: FileData, config: Settings) -> list[RawFinding]:
    return [_finding(match) for match in matches_of(COMMENTED_OUT_CODE, data, _LINTER_RULES)]


def _finding(match: SyntaxMatch) -> RawFinding:
    lines = int(match.detail)
    size, severity = counted(lines, "line"), severity_of_size(lines, _TYPICAL_LINES)
    message, confidence = f"{size} of commented-out code in `{match.symbol}`", 0.95
    if match.fix is None:
        message, confidence = f"{message}, which may switch something off", 0.8
    if match.kind == _KEPT:
        confidence = 0.6
    raw = finding(match, message, Fix.MANUAL, severity=severity, confidence=confidence)
    raw["basis"] = f"{size}, where {_TYPICAL_LINES} is typical"
    return raw


def _paragraphs(region: Region) -> list[list[CommentBlock]]:
    """The comments that may hold code, in groups. Editors leave a block's blank lines unmarked."""
    groups: list[list[CommentBlock]] = []
    syntax = region.file.language.comments
    may_be_code = re.compile(_MAY_BE_CODE % syntax.code_line).search
    for comment in region.comment_blocks:
        if not comment.alone or not may_be_code(f"\n{comment.text}"):
            continue
        if re.match(syntax.doc_comment, comment.text) or "deburr:" in comment.text:
            continue
        if groups and _continues(region.file, groups[-1], comment):
            groups[-1].append(comment)
        else:
            groups.append([comment])
    return groups


def _continues(file: ParsedFile, group: list[CommentBlock], below: CommentBlock) -> bool:
    above = group[-1]
    if above.is_block or below.is_block or file.data[above.span.end : below.span.start].strip():
        return False
    return file.before(below.span.start).startswith(file.before(group[0].span.start))


def _match(region: Region, comment: CommentBlock) -> SyntaxMatch | None:
    file, syntax = region.file, region.file.language.comments
    lines = _lines(syntax, comment)
    part = _code_among(file.language, lines)
    if not part:
        return None
    code = lines[part.start : part.stop]
    prose = [line for index, line in enumerate(lines) if index not in part and line.strip()]
    bare = "\n".join(filter(None, (_bare(syntax, line) for line in code)))
    inner_comments = " ".join(_inner_comment(syntax, line) for line in code)
    where = _span_of_lines(file, comment, part)
    symbol = file.symbol(file.token(where.start))
    if _illustrates(comment, prose, code, inner_comments) or _is_label(region, bare, where, symbol):
        return None
    if _shows_usage(region, where):
        return None
    has_note = (
        prose or _TAKEN_OUT.search(inner_comments) or (len(code) < 3 and inner_comments.strip())
    )
    can_go = not has_note and _is_plain_code(file, bare, where)
    fix = replace(replacing(where.start, where), risk=_MAY_BE_WANTED) if can_go else None
    size = len("\n".join(code).strip().split("\n"))
    is_trace = size == 1 and _LOGS_AT_DEBUG_LEVEL.match(bare)
    kind = _KEPT if is_trace or any(map(_STARTS_A_TO_DO.match, prose)) else ""
    return SyntaxMatch(where, symbol, kind, detail=str(size), fix=fix)


def _lines(syntax: CommentSyntax, comment: CommentBlock) -> list[str]:
    """Without the comment's markers."""
    if comment.is_block:
        return [line.rstrip() for line in comment.text[2:-2].split("\n")]
    return [line.strip()[len(syntax.marker) :] for line in comment.text.split("\n")]


def _span_of_lines(file: ParsedFile, comment: CommentBlock, part: range) -> Span:
    if comment.is_block:
        return comment.span
    lines = file.data[slice(*comment.span)].split(b"\n")
    above, through = (b"\n".join(lines[:count]) for count in (part.start, part.stop))
    start = file.data.find(lines[part.start].strip(), comment.span.start + len(above))
    return Span(start, comment.span.start + len(through.rstrip()))


def _is_plain_code(file: ParsedFile, bare: str, where: Span) -> bool:
    """It is whole statements, which switch nothing off."""
    is_short = bare.count("\n") < _OLD_VERSION_LINES
    if is_short and _SWITCHES.search(re.sub(file.language.comments.standard_import, "", bare)):
        return False
    return bare.count("{") == bare.count("}") and _is_among_statements(file, where)


def _is_among_statements(file: ParsedFile, where: Span) -> bool:
    """Anywhere else it is an entry of a list, or all that an empty block has to say."""
    parent = file.token(where.start).parent
    while parent and is_comment_part(parent):
        parent = parent.parent
    if parent is None or parent == file.root:
        return True
    if _LISTS.search(parent.type):
        return parent.type in ("statement_list", "declaration_list")
    return bool(parts(parent))


# Code or prose: by the shape of the lines first, and then by parsing them.


def _code_among(language: Language, lines: list[str]) -> range | None:
    """The lines that are code, where any prose stands before or after them."""
    bare = [_bare(language.comments, line) for line in lines]
    statements = [index for index, line in enumerate(bare) if _is_statement(language, line)]
    if not statements:
        return None
    used = [index for index, line in enumerate(lines) if line.strip()]
    ends = [index for index in used if not bare[index] or not _is_prose(bare[index])]
    first = next(i for i in used if i == statements[0] or bare[i] in ("", "{", "(", "["))
    for start in dict.fromkeys((first, statements[0])):
        for last in dict.fromkeys((used[-1], ends[-1], statements[-1])):
            is_sketch = any(map(_ELIDES.search, bare[start : last + 1]))
            if not is_sketch and _parses(language, lines[start : last + 1]):
                return range(start, last + 1)
    return None


def _bare(syntax: CommentSyntax, line: str) -> str:
    """With empty strings, and no comment."""
    return _QUOTED.sub('""', line[:_LONGEST_LINE]).partition(syntax.marker)[0].strip()


def _inner_comment(syntax: CommentSyntax, line: str) -> str:
    return _QUOTED.sub("", line[:_LONGEST_LINE]).partition(syntax.marker)[2]


def _is_statement(language: Language, line: str) -> bool:
    has_shape = _STATEMENT.fullmatch(line) or re.fullmatch(language.comments.code_line, line)
    return bool(has_shape) and not _is_prose(line)


def _is_prose(line: str) -> bool:
    return not line.startswith("<") and bool(_PROSE.search(_KEYWORDS.sub(";", line)))


def _parses(language: Language, lines: list[str]) -> bool:
    code = textwrap.dedent("\n".join(lines))
    # The head of a block is often switched off by itself.
    if code.endswith("{"):
        code += "}"
    texts = (template.replace("%s", code) for template in language.comments.code_templates)
    return any(not parse_text(language.grammar, text.encode()).has_error for text in texts)


# Code that is there to explain.


def _illustrates(comment: CommentBlock, prose: list[str], code: list[str], inner: str) -> bool:
    """Prose beside code explains by it, unless it is a heading or says that the code is out."""
    said = " ".join(prose)
    if _ILLUSTRATES.search(said) or _ON_OFFER.search(said + inner):
        return True
    first = next(line for line in code if line.strip())
    if not prose:
        is_indented = not comment.is_block and first.startswith(("\t", "   "))
        return is_indented and (len(code) == 1 or first != code[0])
    if len(prose) > 2 or (_indentation(first) > _indentation(prose[0]) and not comment.is_block):
        return True
    return not (_is_heading(prose, code) or _TAKEN_OUT.search(said))


def _is_heading(prose: list[str], code: list[str]) -> bool:
    is_whole_step = len(code) > 2 or _SWITCHES.search("\n".join(code))
    return len(prose) == 1 and bool(is_whole_step) and not prose[0].endswith(":")


def _indentation(line: str) -> int:
    return len(line) - len(line.lstrip())


def _is_label(region: Region, code: str, where: Span, symbol: str) -> bool:
    """A line or two often give a formula, or the form of the case that the code below handles."""
    end = min(where.end + _LOOK_AHEAD, region.chunk_at(where.start).end)
    below = region.file.between(where.end, end).lstrip()
    if code.startswith("@") and "\n" not in code:
        decorates = re.match(r"@|(?:async |export )?(?:def|class)\b|\w+\(.*\{", below)
        return not decorates or _heads_a_case(region, where, below)
    # As in `or: retry(job)`, which parses as a label or an annotation.
    if re.fullmatch(r"[a-z]+: .*\(.*[^,]", code):
        return True
    if _ONLY_CODE.search(code):
        return False
    if not _CONCRETE.search(code) or _EQUATION.match(code):
        return True
    if re.fullmatch(r"[\w.]+\(\w+(?:, \w+)*\)", code) and _heads_a_case(region, where, below):
        return True
    callee = re.match(r"(?:[\w.]+\.)?(\w+)\(", code)
    defined = callee and re.match(rf"(?s)(?:/\*.*?\*/\s*)?[\w ]+ {callee[1]}[(<]", below)
    return bool(callee and (defined or callee[1] == symbol.rpartition(".")[2]))


def _heads_a_case(region: Region, where: Span, below: str) -> bool:
    before = region.file.data[region.chunk_at(where.start).start : where.start]
    above = before.rstrip().rpartition(b"\n")[2]
    is_branch = re.match(rb"\s*(?:\} )?(?:if|elif|else|case|when)\b.*[:{]$", above)
    return bool(is_branch or below.startswith(("<", "(", "new ")))


def _shows_usage(region: Region, where: Span) -> bool:
    """A template's setting, a script's header, or a call of the function right below."""
    file, syntax = region.file, region.file.language.comments
    if re.match(syntax.template_setting, file.between(*where)):
        return True
    if not syntax.shows_usage:
        return False
    if not any(node.start_byte < where.start for node in parts(file.root)[:1]):
        return True
    next_line = file.line_end(where.end) + 1
    starts = (file.with_wrappers(function.node).start_byte for function in region.functions)
    is_above_function = any(file.line_start(start) == next_line for start in starts)
    return is_above_function and bool(_CALL.match(file.data, where.start))


COMMENTED_OUT_CODE = Detector(
    name="commented-out-code",
    tier=2,
    category="unused",
    why="It rots unseen, turns up in searches, and leaves a reader to guess whether it matters.",
    how="Delete it, since version control remembers; or switch it on again.",
    match=match_commented_out_code,
    holds_in_any_build=True,
    detect=detect_commented_out_code,
    zones=REPORTED_ZONES - {Zone.EXAMPLE},
    unnecessary=True,
    finds="Comments that parse as code in the file's own language.",
    spares="Prose, formulas, documentation comments, and code that the text around it offers as "
    "an example or an option. A single debug log line is hidden, and so is code under a to-do.",
    fixed_by="mechanical, and never safe: it is offered in the light bulb, and as a question.",
    example=Example(
        before="def total(costs):\n    # costs = sorted(costs)\n    # print(costs)\n"
        "    return sum(costs)\n\n\nprint(total([1]))\n",
        after="def total(costs):\n    return sum(costs)\n\n\nprint(total([1]))\n",
    ),
    plan_fix=plan_match_fixes,
)
