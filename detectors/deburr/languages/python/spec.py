"""Python."""

import sys

from tree_sitter import Node

from deburr.core.naming import NameKind, Style
from deburr.languages.common.nodes import Branches, branches_by_field, field, node_types
from deburr.languages.python.binder import PythonBinder
from deburr.languages.python.flow import exit_of, removable_after
from deburr.languages.python.imports import import_statement
from deburr.languages.python.inspector import PythonInspector
from deburr.languages.python.invalid_syntax import invalid_syntax, syntax_error
from deburr.languages.python.members import members
from deburr.languages.python.module_system import MODULE_SYSTEM
from deburr.languages.python.nodes import parts
from deburr.languages.python.redefinitions import redefinitions
from deburr.languages.python.removal import remove
from deburr.languages.python.residue import residue
from deburr.languages.python.rewrite import rewrite
from deburr.languages.python.text import decode
from deburr.languages.spec import (
    NEVER,
    CommentSyntax,
    Flow,
    Grammar,
    Idioms,
    Language,
    Naming,
    NodeRoles,
)

_MAY_BE_CODE = r"""(?x)(?:
    (?:from\s+[\w.]+\s+)?import\s+[\w.(*][\w., ()]*
  | @[\w.]+.*
  | (?:(?:return|await|yield)\s+|[\w.\[\]"']+\s*[=:]\s*)*
    (?:[\w.]+\((?:.*[,(]|.*\),?)? | [\w."':]+, | [\w.\[\]"']+\s*=\s*[\w.]+)
)\s*(?:\#.*)?"""
_STANDARD_MODULES = "|".join(sorted(sys.stdlib_module_names))
_PATH = r"""["'](?P<path>[\w./-]+\.[a-z]\w{0,7})["']"""
# A pragma that switches off every rule for the whole file.
_ALL_RULES = r"(?i:(?:flake8|ruff): ?noqa(?!:))"


def _required_parameters(function: Node) -> int:
    listed = parts(field(function, "parameters"))
    names = [one.children[0] if one.type == "typed_parameter" else one for one in listed]
    if names and names[0].text in (b"self", b"cls"):
        del names[0]
    return sum(name.type == "identifier" for name in names)


def _branches(node: Node) -> Branches | None:
    if node.type == "if_statement":
        return branches_by_field(node)
    then, condition, otherwise = parts(node)[:3]
    return Branches(condition, then, otherwise)


def _is_chosen(name: Node) -> bool:
    """A local class's method may override, and `getUser = api.getUser` takes a given name."""
    statement = name.parent
    if statement and statement.type == "function_definition":
        outer = statement.parent.parent if statement.parent else None
        return outer is not None and outer.type == "function_definition"
    value = field(statement, "right") if statement else None
    return value is not None and (name.text or b"") not in (value.text or b"")


PYTHON = Language(
    name="python",
    family="python",
    suffixes=(".py",),
    decode=decode,
    grammar=Grammar(
        package="tree_sitter_python",
        is_complete=True,
    ),
    nodes=NodeRoles(
        functions=node_types("function_definition"),
        types=node_types("class_definition"),
        wrappers=node_types("decorated_definition"),
        blocks=node_types("block else_clause"),
        conditionals=node_types("if_statement"),
        else_ifs=node_types("elif_clause"),
        ternaries=node_types("conditional_expression"),
        branches=node_types("for_statement while_statement except_clause match_statement"),
        comprehensions=node_types("""
            list_comprehension set_comprehension dictionary_comprehension generator_expression
        """),
        binaries=node_types("boolean_operator"),
        calls=node_types("call"),
        member_accesses=node_types("attribute"),
        imports=node_types("import_statement import_from_statement future_import_statement"),
        literals=node_types("dictionary list set tuple argument_list"),
        required_parameters=_required_parameters,
        branches_of=_branches,
        query="""
            (except_clause) @handler
            ((assignment left: (identifier) @variable) (#match? @variable "^[a-z]+[A-Z_]"))
            ((function_definition name: (identifier) @function)
              (#match? @function "^_?[a-z]+[A-Z_]"))
        """,
    ),
    comments=CommentSyntax(
        marker="#",
        doc_comment=r"#[:!]|# ?(?:%%|In\[|///)",
        has_docstrings=True,
        generated_header=r"(?i)do not (?:edit|modify)"
        r"|(?:auto-?|automatically )generated (?:file|by|code)",
        may_be_code=_MAY_BE_CODE,
        unused_import_rules=rf"(?i:F401|unused-import|W0611|reportUnusedImport|nopycln)|{_ALL_RULES}",
        unused_variable_rules=rf"(?i:F841|unused-variable|W0612)|{_ALL_RULES}",
        code_line=r"(?:from [\w.]+ )?import [\w.(*][\w., ()]*(?:; .*)?|@[\w.]+(?:\(.*)?"
        r"|(?:async )?(?:def|class|if|elif|for|while|with|except) .*:|try:|assert .*[=(<>].*",
        code_templates=(
            "%s",
            "%s\n    pass",
            "%s\ndef f(): pass",
            "f(\n%s\n)",
            "{\n%s\n}",
            "if x: y\n%s",
        ),
        standard_import=rf"(?m)^(?:from|import) (?:ipdb|{_STANDARD_MODULES})\b",
    ),
    flow=Flow(
        sequences=node_types("module block"), exit_of=exit_of, removable_after=removable_after
    ),
    idioms=Idioms(
        empty_statement="pass",
        block_scoped=NEVER,
        debugger_words=("breakpoint", "set_trace"),
        debugger=r"(?:(?:builtins|debugpy)\.)?breakpoint\(\)"
        r"""|(?:(?:\w*pdb\w*|pudb|rdb|pytest|__import__\(["']\w+["']\))\.)?set_trace\([^()]*\)""",
        booleans=("True", "False"),
        negation="not ",
        as_boolean="bool(%s)",
        # A comparison of NumPy's values, or of SQLAlchemy's, gives an object.
        boolean_condition=r"(?:len\([\w.]+\) [=!<>]=? \d+|[^=<>])*",
        opposites=(("==", "!="), ("is", "is not"), ("in", "not in")),
        catches_all=r"except(?:\W*|.*[ (](?:Base)?Exception\b.*)",
        rethrow=r"raise(?: (\w+))?",
        binds_error=r" as %s\b",
        finalizer=r"__del__|__a?exit__|a?close|(?:async)?[tT]ear[dD]own\w*",
        private=r"\A(?:async )?def _(?!_\w+__\()",
        overrides=r"@(?:\w+\.)?override\b",
        parameter=r"\*{0,2}(\w+)(?::[^=]*)?",
        not_implemented=r"raise NotImplementedError\(.*(?i:todo|\byet\b|later|coming soon).*",
        test=r"(?s)\A(?=.*def test)(?!.*(?:property|fixture|@classmethod)).*def test[_A-Z\d(]",
        serves=r"(?m)^[ \t]*(?:\w*app\w*\.run\(|(?:uvicorn|socketio)\.run\((?=\w)|serve\(app\b)",
        loads_template=(
            rf"render(?:_template|_to_string)?\(\s*(?:request,\s*)?{_PATH}\s*[,)]",
            rf"TemplateResponse\(\s*(?:(?:request=)?request,\s*)?(?:name=)?{_PATH}\s*[,)]",
            rf"template_name ?= ?{_PATH}",
            rf"get_template\({_PATH}\)",
        ),
        loads_file=(
            rf"open(?<![\w.]open)\({_PATH}(?:\)|, ?(?:encoding|newline)=|, ?[\"']r[bt]?[\"'])",
            rf"read_(?:csv|excel|json|parquet|pickle)\({_PATH}[,)]",
            rf"load(?:(?<=joblib\.load)|(?<=torch\.load)|(?<=np\.load)|_model)\({_PATH}[,)]",
            rf"Path\({_PATH}\)\.read_",
            rf"FileResponse\({_PATH}[,)]",
            rf"send_file\({_PATH}[,)]",
        ),
        assertion=r"\b(?:raises|warns|deprecated_call|benchmark|fnmatch_lines)\b",
    ),
    naming=Naming(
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
        r"|(?:start|end)(?:Element|Document)\w*|__\w+__"
        # A formula's `dR`, and a brand such as `iCloud`.
        r"|(?:\w+_)?[a-z][A-Z]|[ie][A-Z]\w+",
        is_chosen=_is_chosen,
        spares_fields=True,
    ),
    module_system=MODULE_SYSTEM,
    redefinitions=redefinitions,
    members=members,
    binder=PythonBinder,
    inspector=PythonInspector,
    remove=remove,
    residue=residue,
    rewrite=rewrite,
    import_statement=import_statement,
    syntax_error=syntax_error,
    invalid_syntax=invalid_syntax,
)
