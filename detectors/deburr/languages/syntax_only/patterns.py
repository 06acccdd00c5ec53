"""Patterns and conventions that several specs share."""

from deburr.core.naming import NameKind, Style

# A statement that starts with a type and a name.
TYPED_DECLARATION = (
    r"(?!(?:return|throw|new|await|delete|goto|yield|assert)\b)\w[\w.:<>\[\]?, ]*[ *&]+\w"
)
# The rest of a statement whose message says that code is still to be written.
SAYS_NOT_IMPLEMENTED = r".*\W(?i:todo|not (?:yet )?implemented|implement me)\b.*"
LOOSE_OPERATOR = r"\b(?:and|x?or|not)\b"
CAMEL_CASE = {
    NameKind.FUNCTION: (Style.CAMEL,),
    NameKind.METHOD: (Style.CAMEL,),
    NameKind.TYPE: (Style.PASCAL,),
    NameKind.VARIABLE: (Style.CAMEL, Style.UPPER),
}
