"""Part of the honesty gate: calls that a refactoring may replace, and calls it must not add."""

from deburr.core.wording import word_set

# Calls that a faithful rewrite trades for syntax or for each other: a loop with `append` for a
# comprehension, a chain of `if` for `get`. Without case and underscores.
INTERCHANGEABLE = word_set("""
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
DRASTIC = word_set("""
    eval exec system popen execsync spawn spawnsync shellexec checkoutput exit quit abort kill
    urlopen fetch curl wget socket rmtree rmsync removeall unlink rm
""")


def normalized(name: str) -> str:
    return name.replace("_", "").lower()
