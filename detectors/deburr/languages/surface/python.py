"""Python's table."""

import sys

from tree_sitter import Node

from deburr.core.sightings import NameKind, Style
from deburr.languages.common.nodes import field
from deburr.languages.python.nodes import grammar
from deburr.languages.surface.table import Branches, Surface, branches_by_field, code_in, kinds

_ASSIGNED = r"([a-z]++[A-Z_]\w*+)(?: = |=(?!.*,\r?\n)|: [^=\n]+= )"


def _branches(node: Node) -> Branches | None:
    if node.type == "if_statement":
        return branches_by_field(node)
    then, condition, otherwise = code_in(node)[:3]
    return Branches(condition, then, otherwise)


def _is_chosen(name: Node) -> bool:
    """A local class's method may override, and `getUser = api.getUser` takes a given name."""
    statement = name.parent
    if statement and statement.type == "function_definition":
        outer = statement.parent.parent if statement.parent else None
        return outer is not None and outer.type == "function_definition"
    value = field(statement, "right") if statement else None
    return value is not None and (name.text or b"") not in (value.text or b"")


PYTHON_SURFACE = Surface(
    grammar=grammar,
    functions=kinds("function_definition"),
    types=kinds("class_definition"),
    wrappers=kinds("decorated_definition"),
    blocks=kinds("block else_clause"),
    removes_statements=True,
    debugger_words=("breakpoint", "set_trace"),
    debugger=r"(?:(?:builtins|debugpy)\.)?breakpoint\(\)"
    r"""|(?:(?:\w*pdb\w*|pudb|rdb|pytest|__import__\(["']\w+["']\))\.)?set_trace\([^()]*\)""",
    line_comment="#",
    block_comments=False,
    doc_comment=r"#[:!]|# ?(?:%%|In\[|///)",
    code_line=r"(?:from [\w.]+ )?import [\w.(*][\w., ()]*(?:; .*)?|@[\w.]+(?:\(.*)?"
    r"|(?:async )?(?:def|class|if|elif|for|while|with|except) .*:|try:|assert .*[=(<>].*",
    standard_import=rf"(?m)^(?:from|import) (?:ipdb|{'|'.join(sorted(sys.stdlib_module_names))})\b",
    code_frames=("%s", "%s\n    pass", "%s\ndef f(): pass", "f(\n%s\n)", "{\n%s\n}", "if x: y\n%s"),
    conditionals=kinds("if_statement conditional_expression"),
    choice_words=("else",),
    branches_of=_branches,
    truth=("True", "False"),
    negation="not ",
    opposites=(("==", "!="), ("is", "is not"), ("in", "not in")),
    as_boolean="bool(%s)",
    # A comparison of NumPy's values, or of SQLAlchemy's, gives an object.
    certain_condition=r"(?:len\([\w.]+\) [=!<>]=? \d+|[^=<>])*",
    scoped="(?!)",
    handlers=kinds("except_clause"),
    handler_words=("except",),
    catches_all=r"except(?:\W*|.*[ (](?:Base)?Exception\b.*)",
    rethrow=r"raise(?: (\w+))?",
    binds_error=r" as %s\b",
    private=r"\A(?:async )?def _(?!_\w+__\()",
    parameter=r"\*{0,2}(\w+)(?::[^=]*)?",
    test=r"(?s)\A(?=.*def test)(?!.*(?:property|fixture)).*def test(?:_|[A-Z\d]|\()",
    assertion=r"\b(?:raises|warns|deprecated_call|benchmark|fnmatch_lines)\b",
    unwritten=r"raise NotImplementedError\(.*(?i:todo|\byet\b|later|coming soon).*",
    styles={
        NameKind.FUNCTION: (Style.SNAKE,),
        NameKind.METHOD: (Style.SNAKE,),
        NameKind.TYPE: (Style.PASCAL, Style.UPPER),
        NameKind.VARIABLE: (Style.SNAKE, Style.UPPER, Style.PASCAL),
    },
    imposed=r"@(?!staticmethod|classmethod|property|abstractmethod|dataclass|(?:app|router)\.)"
    r"|\((?:ctypes\.)?(?:Structure|Union)\)",
    inherits=r"class \w+(?:\[.*\])?\((?!\s*(?:object|ABC|Exception|BaseModel)?\s*\))",
    imposed_names=r"(?:async)?(?:[sS]etUp|[tT]earDown)\w*|(?:test|assert)\w+|(?:visit|depart|do|t|p)_\w+"
    r"|(?:mouse|key|paint|close|resize|drag|drop)\w*Event"
    r"|(?:start|end)(?:Element|Document)\w*|__\w+__",
    declarations=(
        (NameKind.VARIABLE, rf"\n[ \t]*+{_ASSIGNED}"),
        (NameKind.VARIABLE, rf"\A{_ASSIGNED}"),
        (NameKind.FUNCTION, r"def (_?[a-z]++[A-Z_]\w*)\("),
    ),
    chosen=_is_chosen,
    locals_only=True,
)
