"""The node kinds of the grammars, and the names that their languages give to common things."""

import re
from functools import cache


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


CALLS = _words("""
    call call_expression new_expression macro_invocation method_invocation command
    invocation_expression object_creation_expression function_call function_call_expression
    member_call_expression nullsafe_member_call_expression scoped_call_expression
""")
CHAINS = CALLS | {
    *("attribute", "member_expression", "field_access", "navigation_expression"),
    *("member_access_expression", "field_expression", "selector_expression"),
    "dot_index_expression",
}
THROWS = frozenset({"raise", "throw", "throw_keyword"})
IMPORTS = _words("""
    import_statement import_from_statement future_import_statement import_declaration import
    use_declaration extern_crate_declaration using_directive preproc_include package_clause
    namespace_use_declaration package_declaration package_header
""")
# These import something, if their text says so.
MAY_IMPORT = frozenset(
    {"export_statement", "lexical_declaration", "variable_declaration", "call", "function_call"}
)
IMPORTING = re.compile(
    r"""export[\w\s{},*$]*\bfrom\s*["'][^"']*["'];?
    | (?:(?:const|let|var|local)[\w\s{},:$]*=\s*)?require(?:_relative)?[( ]["'][^"']*["']\)?;?""",
    re.VERBOSE,
)
ASSERTING = re.compile(
    r"""(?:debug_|XCT)?[aA]ssert\w* | (?:EXPECT|ASSERT|REQUIRE|CHECK)(?:_\w+)? | expect | verify
    | should\w* | raises | warns | Fatalf? | Errorf | (?:Not|Are|AreNot)?Equal | NoError""",
    re.VERBOSE,
)
DECLARE_TESTS = frozenset({"it", "test", "specify", "scenario"})

# Calls that a faithful rewrite trades for syntax or for each other: a loop with `append` for a
# comprehension, a chain of `if` for `get`. Without case and underscores.
INTERCHANGEABLE = _words("""
    len length size count range enumerate zip iter next list dict set tuple frozenset array map
    hashmap arraylist object vec new make from of bool boolean str string tostring toowned into
    format sprintf join concat isinstance type getattr hasattr hasownproperty callable append
    extend push pushstr pushback add put insert update assign setdefault get getordefault has
    contains containskey includes indexof keys values items entries foreach each filter reduce
    flatmap find findindex some every any all sum min max collect intoiter itermut stream tolist
    isempty empty nil isnone issome isok iserr unwrap unwrapor unwraporelse okor ok andthen asref
    asstr clone matches equals startswith endswith hasprefix hassuffix then resolve pairs ipairs
    isset
""")
# A refactoring has no cause to start calling these.
DRASTIC = _words("""
    eval exec system popen execsync spawn spawnsync shellexec checkoutput exit quit abort kill
    urlopen fetch curl wget socket rmtree rmsync removeall unlink rm
""")


def plain(name: str) -> str:
    return name.replace("_", "").lower()


@cache
def is_string(kind: str) -> bool:
    if kind in ("jsx_text", "regex", "heredoc_body", "char_literal", "rune_literal"):
        return True
    stringy = kind.endswith(("string", "string_literal", "string_expression"))
    return stringy and kind != "concatenated_string"


@cache
def is_literal_part(kind: str) -> bool:
    return bool(re.search(r"content|fragment|text|escape|_start|_end|quote|regex|delimiter", kind))
