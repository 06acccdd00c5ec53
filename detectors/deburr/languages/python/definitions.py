"""Definitions as the walk finds them, and what they come to once the file's imports are known."""

import re
from collections.abc import Iterable, Mapping

from msgspec import Struct

from deburr.core.facts import Definition, Kind, Place, Uses
from deburr.languages.python import conventions
from deburr.languages.python.statement_facts import StatementFacts
from deburr.languages.python.statement_state import ITERATION, LOOKUP
from deburr.languages.python.values import why_computed

_TAKES_EVENT = re.compile(
    r"\(_?event\b[^=]*,_?(context|ctx)\b[^,]*\)|\(scope\b.*,receive\b|\(environ\b.*,start_response\b"
)
_HANDLER_NAMES = frozenset({"handler", "handle", "main", "run", "app", "application"})


class DraftDefinition(Struct):
    symbol: str
    name: str
    kind: Kind
    place: Place
    statements: list[StatementFacts]
    decorators: list[str] = []
    bases: list[str] = []
    methods: list["DraftDefinition"] = []
    has_metaclass: bool = False
    in_try: bool = False
    made_by: str = ""

    @property
    def handles_events(self) -> bool:
        """A cloud function or a bare web application, which only its host's settings may name."""
        if self.name not in _HANDLER_NAMES or self.kind is not Kind.FUNCTION:
            return self.name == "lambda_handler"
        return any(_TAKES_EVENT.search(own.signature) for own in self.statements[0].functions[-1:])


def merge_uses(
    statements: list[StatementFacts], paths: Iterable[str] = (), own: Iterable[str] = ()
) -> Uses:
    if len(statements) == 1 and not paths and not own:
        return statements[0].uses
    all_uses = [facts.uses for facts in statements]
    return Uses(
        tuple(sorted(set(paths).union(*(uses.paths for uses in all_uses)))),
        tuple(sorted(set().union(*(uses.members for uses in all_uses)))),
        tuple(sorted(set(own).union(*(uses.own_members for uses in all_uses)))),
        tuple(sorted(set().union(*(uses.imports for uses in all_uses)))),
    )


def _is_settled(draft: DraftDefinition) -> bool:
    if draft.kind is Kind.VARIABLE:
        return not (draft.statements[0].uses.paths or draft.statements[0].eager_calls)
    return draft.kind is Kind.CLASS


class NameQualifier:
    """Spells out a file's paths through its imports: `t.cast` is `typing.cast`."""

    def __init__(self, imported: Mapping[str, str], drafts: list[DraftDefinition]) -> None:
        self._imported = imported
        self._defined = {draft.symbol for draft in drafts} - imported.keys()
        self._variables = {draft.symbol for draft in drafts if draft.kind is Kind.VARIABLE}
        self._settled = self._defined - {draft.symbol for draft in drafts if not _is_settled(draft)}

    def qualify(self, path: str) -> str:
        root, dot, rest = path.partition(".")
        if "@" in root:
            # A function's own import, whose key says what it binds.
            name, _, source = root.partition("@")
            module, _, member = source.replace("/", ".").partition(":")
            bound = name if module.startswith(f"{name}.") else module
            return (f"{module}.{member}" if member else bound) + dot + rest
        if root in self._defined:
            # The file's own `list` or `cache` is not the well-known one.
            return f"?{path}"
        return self._imported.get(root, root) + dot + rest

    def impure_calls(self, statements: Iterable[StatementFacts]) -> list[str]:
        calls = {self.qualify(call) for facts in statements for call in facts.eager_calls}
        if not calls:
            return []
        return sorted(
            call for call in calls - {LOOKUP, ITERATION} if not conventions.is_pure_call(call)
        )

    def may_run_code(self, variable: DraftDefinition) -> bool:
        """A subscript or a property can raise, or compute on first use."""
        [facts] = variable.statements
        on_object = any(
            "." in p and p.partition(".")[0] in self._variables for p in facts.uses.paths
        )
        return on_object or LOOKUP in facts.eager_calls

    def why_computed(self, draft: DraftDefinition) -> str:
        is_variable = draft.kind is Kind.VARIABLE
        return why_computed(draft.statements[0], self.qualify, self._settled) if is_variable else ""

    def unknown_decorators(self, draft: DraftDefinition) -> list[str]:
        return [
            decorator
            for decorator in draft.decorators
            if not conventions.is_plain_decorator(self.qualify(decorator))
            and not decorator.endswith((".setter", ".getter", ".deleter"))
        ]

    def acts_on_load(self, draft: DraftDefinition) -> bool:
        """Whether making the definition may do more than bind its name."""
        if draft.kind is not Kind.CLASS and not (
            draft.decorators or draft.statements[0].eager_calls
        ):
            return False
        acts = [self.qualify(decorator) for decorator in self.unknown_decorators(draft)]
        acts += [
            call
            for call in self.impure_calls(draft.statements)
            if not conventions.is_plain_decorator(call)
        ]
        if any(not conventions.is_method_decorator(act) for act in acts):
            return True
        return draft.has_metaclass or any(map(self.acts_on_load, draft.methods))


def finish(
    draft: DraftDefinition, names: NameQualifier, siblings: frozenset[str] = frozenset()
) -> Definition:
    """`siblings` are the methods of its class, which a class body reads as plain names."""
    name, method = draft.name, draft.kind is Kind.METHOD
    unknown = names.unknown_decorators(draft) if draft.decorators else []
    registered = bool(unknown) and any(map(_registers, unknown))
    own: set[str] = set()
    for facts in draft.statements:
        own |= facts.outer_reads & siblings
    return Definition(
        draft.symbol,
        draft.kind,
        merge_uses(draft.statements, own=own),
        private=name.startswith("_"),
        made_by=draft.made_by,
        implicit=registered or conventions.is_special(name),
        doubt=_doubt(draft, names, unknown),
        bases=tuple(draft.bases),
        watches_subclasses=draft.has_metaclass
        or (draft.kind is Kind.CLASS and "__init_subclass__" in siblings),
        exposed=draft.kind is Kind.CLASS and (draft.has_metaclass or bool(unknown)),
        hold=names.why_computed(draft),
        alias=_mangled(draft.symbol) if method and name.startswith("__") else "",
    )


def _registers(decorator: str) -> bool:
    return conventions.is_registering_decorator(decorator.rpartition(".")[2])


def _mangled(symbol: str) -> str:
    return f"_{symbol.lstrip('_').replace('.', '', 1)}"


def _warns_of_deprecation(draft: DraftDefinition) -> bool:
    for facts in draft.statements if draft.kind is not Kind.VARIABLE else ():
        if "DeprecationWarning " in " ".join([*facts.uses.paths, ""]):
            return True
    constructors = [method for method in draft.methods if method.name == "__init__"]
    return any(map(_warns_of_deprecation, constructors))


def _doubt(draft: DraftDefinition, names: NameQualifier, unknown_decorators: list[str]) -> str:
    if unknown_decorators:
        return f"the decorator `{unknown_decorators[0]}` may register it"
    if (
        conventions.is_conventional(draft.name, method=draft.kind is Kind.METHOD)
        or draft.handles_events
    ):
        return "frameworks look this name up"
    if names.acts_on_load(draft) or (draft.kind is Kind.VARIABLE and names.may_run_code(draft)):
        return "defining it runs other code"
    if _warns_of_deprecation(draft):
        return "it warns of its deprecation, so it is kept for callers elsewhere"
    if draft.in_try and draft.kind is Kind.VARIABLE:
        return "it may test whether its value exists"
    return ""
