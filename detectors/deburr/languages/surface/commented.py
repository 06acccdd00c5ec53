"""Sights code in comments, unless it is there to explain."""

import re
from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from deburr.core.sightings import Sighting, Sign
from deburr.core.span import Span
from deburr.core.wording import counted
from deburr.languages.surface.codelike import aside_of, bare_line, code_among
from deburr.languages.surface.mends import mend
from deburr.languages.surface.page import Page, text_pattern
from deburr.languages.surface.remarks import Remark
from deburr.languages.surface.table import Surface, code_in

# A quick test, for the start of any line.
_MAY_BE_CODE = (
    r"\n[^\w\n]*+(?:(?:[\w.:<>*&$\[\]\"'-]++,? ){0,4}?(?:[\w.:$?>-]++!?\(|[-+*/|:]?= )|return "
    r"|(?<=[<@\[\"])|(?:%s|.*[;{](?: ?\*/)?)\r?(?:\n|\Z))"
)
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
_LISTS = re.compile(
    r"argument|array|list$|dictionary|object|tuple|set$|jsx|literal|table_con|initializer"
)
_LOOK_AHEAD = 400
_MAY_BE_WANTED = "a parser can't tell commented-out code from an example or a switched-off setting"


def commented_code(page: Page, remarks: Iterable[Remark]) -> Iterator[Sighting]:
    for row in _rows(page, remarks):
        whole = Span(row[0].span.start, row[-1].span.end)
        joined = len(row) > 1 and _judge(page, Remark(whole, page.between(*whole), alone=True))
        if joined and joined.span == whole:
            yield joined
            continue
        found = [one for remark in row if (one := _judge(page, remark))]
        # To delete some paragraphs of a block would leave the rest in ruins.
        all_can_go = sum(one.mend is not None for one in found) == len(row)
        yield from found if all_can_go else map(_for_a_person, found)


def _rows(page: Page, remarks: Iterable[Remark]) -> list[list[Remark]]:
    """Those that may hold code. An editor leaves a block's blank lines unmarked, which parts it."""
    rows: list[list[Remark]] = []
    may_be_code = text_pattern(_MAY_BE_CODE % page.table.code_line).search
    for remark in remarks:
        if not remark.alone or not may_be_code(f"\n{remark.text}"):
            continue
        if re.match(page.table.doc_comment, remark.text) or "deburr:" in remark.text:
            continue
        if rows and _continues(page, rows[-1], remark):
            rows[-1].append(remark)
        else:
            rows.append([remark])
    return rows


def _continues(page: Page, row: list[Remark], below: Remark) -> bool:
    above = row[-1]
    if above.is_block or below.is_block or page.data[above.span.end : below.span.start].strip():
        return False
    return page.before(below.span.start).startswith(page.before(row[0].span.start))


def _judge(page: Page, remark: Remark) -> Sighting | None:
    lines = _lines(page.table, remark)
    part = code_among(page.table, lines)
    return _sighting(page, remark, lines, part) if part and remark.is_real(page) else None


def _for_a_person(one: Sighting) -> Sighting:
    return Sighting(Sign.SWITCHED_OFF, one.span, one.symbol, one.detail)


def _lines(table: Surface, remark: Remark) -> list[str]:
    if remark.is_block:
        return [line.rstrip() for line in remark.text[2:-2].split("\n")]
    return [line.strip()[len(table.line_comment) :] for line in remark.text.split("\n")]


def _sighting(page: Page, remark: Remark, lines: list[str], part: range) -> Sighting | None:
    code = lines[part.start : part.stop]
    bare = "\n".join(filter(None, (bare_line(page.table, line) for line in code)))
    notes = [line for index, line in enumerate(lines) if index not in part and line.strip()]
    where = _place(page, remark, part)
    symbol = page.symbol(page.token(where.start))
    asides = " ".join(aside_of(page.table, line) for line in code)
    if _illustrates(remark, notes, code, asides) or _labels(page, bare, where, symbol):
        return None
    detail = counted(len("\n".join(code).strip().split("\n")), "line")
    names = tuple(sorted(set(re.findall(r"[A-Za-z_]\w*", bare))))
    fix = replace(mend(where.start, where), risk=_MAY_BE_WANTED)
    found = Sighting(Sign.COMMENTED_CODE, where, symbol, detail, fix, names)
    noted = notes or _TAKEN_OUT.search(asides) or (len(code) < 3 and asides.strip())
    is_whole = bare.count("{") == bare.count("}") and _is_among_statements(page, where)
    return (
        found
        if is_whole
        and not (noted or _SWITCHES.search(re.sub(page.table.standard_import, "", bare)))
        else _for_a_person(found)
    )


def _place(page: Page, remark: Remark, part: range) -> Span:
    if remark.is_block:
        return remark.span
    lines = page.data[slice(*remark.span)].split(b"\n")
    above, upto = (b"\n".join(lines[:count]) for count in (part.start, part.stop))
    start = page.data.find(lines[part.start].strip(), remark.span.start + len(above))
    return Span(start, remark.span.start + len(upto.rstrip()))


def _illustrates(remark: Remark, notes: list[str], code: list[str], asides: str) -> bool:
    """Prose beside code explains by it, unless it is a heading or says that the code is out."""
    prose = " ".join(notes)
    if _ILLUSTRATES.search(prose) or _ON_OFFER.search(prose + asides):
        return True
    first = next(line for line in code if line.strip())
    if not notes:
        return (
            not remark.is_block
            and first.startswith(("\t", "   "))
            and (len(code) == 1 or first != code[0])
        )
    if len(notes) > 2 or (_depth(first) > _depth(notes[0]) and not remark.is_block):
        return True
    is_heading = len(notes) == 1 and len(code) > 2 and not prose.endswith(":")
    return not (is_heading or _TAKEN_OUT.search(prose))


def _depth(line: str) -> int:
    return len(line) - len(line.lstrip())


def _labels(page: Page, code: str, where: Span, symbol: str) -> bool:
    """A line or two often give a formula, or the form of the case that the code below handles."""
    below = page.between(
        where.end, min(where.end + _LOOK_AHEAD, page.piece_at(where.start).end)
    ).lstrip()
    if code.startswith("@") and "\n" not in code:
        decorates = re.match(r"@|(?:async |export )?(?:def|class)\b|\w+\(.*\{", below)
        return not decorates or _heads_a_case(page, where, below)
    # As in `or: retry(job)`, which parses as a label or an annotation.
    if re.fullmatch(r"[a-z]+: .*\(.*[^,]", code):
        return True
    if _ONLY_CODE.search(code):
        return False
    if not _CONCRETE.search(code) or _EQUATION.match(code):
        return True
    if re.fullmatch(r"[\w.]+\(\w+(?:, \w+)*\)", code) and _heads_a_case(page, where, below):
        return True
    callee = re.match(r"(?:[\w.]+\.)?(\w+)\(", code)
    defined = callee and re.match(rf"(?s)(?:/\*.*?\*/\s*)?[\w ]+ {callee[1]}[(<]", below)
    return bool(callee and (defined or callee[1] == symbol.rpartition(".")[2]))


def _heads_a_case(page: Page, where: Span, below: str) -> bool:
    above = page.data[page.piece_at(where.start).start : where.start].rstrip().rpartition(b"\n")[2]
    is_branch = re.match(rb"\s*(?:\} )?(?:if|elif|else|case|when)\b.*[:{]$", above)
    return bool(is_branch or below.startswith(("<", "(", "new ")))


def _is_among_statements(page: Page, where: Span) -> bool:
    """Anywhere else it is an entry of a list, or all that an empty block has to say."""
    parent = page.token(where.start).parent
    while parent and "comment" in parent.type:
        parent = parent.parent
    if parent is None or parent == page.root:
        return True
    if _LISTS.search(parent.type):
        return parent.type in ("statement_list", "declaration_list")
    return bool(code_in(parent))
