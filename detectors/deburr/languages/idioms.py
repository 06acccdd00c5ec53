"""Idioms of several languages that the safety rules look for in a file's text."""

import re

READS_OWN_SOURCE = re.compile(
    rb"lineno|linecache|getsource|getframeinfo|runtime\.Caller|line!\(|(?:open|from_path)\(\s*__file"
    rb"|__file__\)\.read_|read\w*\(\s*__filename"
)
# The group is the file's path.
READS_A_FILE = re.compile(
    rb"""(?:\bopen|[rR]eadFile(?:Sync)?|include_(?:str|bytes)!|read_to_string|os\.Open)"""
    rb"""\([^()"'\n]*["']([\w./-]+)["']"""
)
# Lines of a document that are run or rendered: doctests, directives, templates, one-liners.
EXECUTABLE_DOC_LINE = re.compile(
    rb"^\s*(?:>>>|\.\.\.) |\.\. auto|:pyobject:|:members:|^:::|\{[{%]"
    rb"|\b(?:python[\d.]* -c|node -[ep]) "
)
# A Go example keeps its expected output in the comments after this one.
EXPECTED_OUTPUT_COMMENT = b"// Output:"
