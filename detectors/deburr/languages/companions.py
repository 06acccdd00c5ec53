"""Files that are not source code, yet use its names: launchers, config, templates, notebooks.

Prose is not among them. A name in a changelog keeps nothing alive.
"""

import re
from collections.abc import Callable, Iterable, Iterator

from deburr.syntax.facts import FileFacts, Hint, Outline, Trait, group_hints
from deburr.syntax.source import words_in

Hints = Iterator[tuple[Hint, str]]

_TOKEN = re.compile(r"[A-Za-z_./][\w./:-]{0,200}")
_STARTED = re.compile(
    r"""(?:\s-[mA]|"-[mA]",|--app|--module|_APP|_MODULE|\bmodule\s*=|\b[ghu]\w*corn)"""
    r"""[\s="':]+([\w.:]+)"""
)
_PROGRAM = re.compile(r".*\.py(:.*)?|[\w.]+:[A-Za-z_][\w.]*|[\w./]+\.\w*handler")
_INLINE_CODE = re.compile(r"(?:^|[\s\"';])(?:from [\w.]+ )?import [A-Za-z_]", re.MULTILINE)
_TEMPLATE_CODE = re.compile(
    r"\{\{[^{}]{0,2000}|\{%[^%]{0,2000}|\$\{[^{}]{0,2000}|<%[^%]{0,2000}|\{\w*\.[\w.]+[!:}]"
)
_DOCTEST = re.compile(r"^\s*(?:>>>|\.\.\.) (.*)", re.MULTILINE)
_DOCUMENTED = re.compile(r"^\s*(?:\.\. auto\w+::|:::) +([\w.]+)", re.MULTILINE)
_COMMENT_LINE = re.compile(r"^\s*#.*", re.MULTILINE)


def _config(text: str) -> Hints:
    for token in set(_TOKEN.findall(text)):
        yield Hint.STRING, token.rstrip(".:")
        yield Hint.MEMBER, token.rstrip(".:").rpartition(".")[2]


def _launcher(text: str) -> Hints:
    yield from _config(text)
    text = _COMMENT_LINE.sub("", text)
    programs = filter(_PROGRAM.fullmatch, _TOKEN.findall(text))
    yield from ((Hint.LAUNCHED, token) for token in (*programs, *_STARTED.findall(text)))
    if _INLINE_CODE.search(text):
        yield from _code(text)


def _deployment(text: str) -> Hints:
    yield Hint.TRAIT, Trait.DEPLOYS
    yield from _launcher(text)


def _code(text: str) -> Hints:
    yield from ((Hint.WORD, word) for word in words_in(text))


def _notebook(text: str) -> Hints:
    # Line breaks are escaped in JSON, and long words are images.
    words = words_in(text.replace("\\n", " ").replace("\\t", " "))
    yield from ((Hint.WORD, word) for word in words if len(word) < 80)


def _template(text: str) -> Hints:
    yield from ((Hint.MEMBER, word) for word in words_in(" ".join(_TEMPLATE_CODE.findall(text))))


def _document(text: str) -> Hints:
    yield from _template(text)
    yield from _code(" ".join(_DOCTEST.findall(text)))
    yield from _config(" ".join(_DOCUMENTED.findall(text)))


def _script(text: str) -> Hints:
    if text.startswith("#!"):
        yield from _launcher(text)


_READERS: list[tuple[re.Pattern[str], Callable[[str], Hints] | None]] = [
    (re.compile(rf"(?:.*/)?(?:{pattern})", re.IGNORECASE), reader)
    for pattern, reader in [
        (r"[^/]*[.-]lock\.(json|ya?ml)|deburr\.toml", None),
        (
            r"[^/]*(docker|container)file[^/]*|procfile[^/]*|(docker-)?compose[^/]*\.ya?ml"
            r"|[^/]*\.service|(vercel|railway|zappa_settings|function)\.json"
            r"|(app|render|serverless|template)\.ya?ml|(fly|railway|nixpacks|netlify)\.toml"
            r"|(supervisor|uwsgi)[^/]*\.(conf|ini)|\.replit",
            _deployment,
        ),
        (
            r"[^/]*\.(sh|bash|zsh|bat|cmd|ps1|mk|spec)|(gnu)?makefile|justfile|jenkinsfile|crontab"
            r"|package\.json|tox\.ini|\.github/.*\.ya?ml|\.(gitlab-ci|pre-commit-\w+)\.ya?ml",
            _launcher,
        ),
        (r"[^/]*\.(json5?|ya?ml|toml|ini|cfg|conf|tf|xml|zcml|ui|kv|qml|tcss)|\.\w+rc", _config),
        (r"[^/]*\.(html?|jinja2?|j2|tpl|tmpl|mako|njk|sql|tex)", _template),
        (r"[^/]*\.(pyi|pyx|pxd|pyw|robot|py[-_.](tpl|in))", _code),
        (r"[^/]*\.ipynb", _notebook),
        (r"[^/]*\.(md|rst|txt)", _document),
        (r"[^/.]+", _script),
    ]
]


def _reader(path: str) -> Callable[[str], Hints] | None:
    return next((reader for pattern, reader in _READERS if pattern.fullmatch(path)), None)


def is_companion(path: str) -> bool:
    return _reader(path) is not None


def is_data(path: str) -> bool:
    """Whether a large file of this kind is a data set or a page, which names no code."""
    return _reader(path) is not _notebook and _reader(path) is not _code


def companion_facts(path: str, text: str) -> FileFacts:
    reader = _reader(path)
    hints: Iterable[tuple[Hint, str]] = reader(text) if reader else ()
    return FileFacts(Outline(hints=group_hints(hints)))
