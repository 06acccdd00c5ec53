"""Files that are not source code, yet use its names: launchers, config, templates, notebooks.

Prose is not among them. A name in a changelog keeps nothing alive.
"""

import re
from collections.abc import Callable, Iterator

from deburr.core.facts import DynamicUse, FileFacts, FileFlag, Outline, group_hints
from deburr.core.source import words_in

Hints = Iterator[tuple[DynamicUse, str]]

# A launcher that runs the `go` command may start any program of the module around it.
ANY_GO_PROGRAM = "*.go"

_GO_COMMAND = re.compile(r"\bgo (?:build|install|run)\b")
_TOKEN = re.compile(r"[A-Za-z_./][\w./:-]{0,200}")
# Read as a token, `lib/**/*.test.js` would be `lib/`: a folder whose files some tool loads.
_GLOB_OF_TESTS = re.compile(r"(?<![\w./*-])[\w./-]+/[*/]+\.(?:test|spec)\.")
_COMMON_WORD = re.compile(r"[A-Za-z][a-z]*")
_STARTED = re.compile(
    r"""(?:\s-[mA]|"-[mA]",|--app|--module|_APP|_MODULE|\bmodule\s*=|\b[ghu]\w*corn)"""
    r"""[\s="':]+([\w.:]+)"""
)
_PROGRAM = re.compile(r".*\.(py(:.*)?|[cm]?[jt]sx?)|[\w.]+:[A-Za-z_][\w.]*|[\w./]+\.\w*handler")
_INLINE_CODE = re.compile(r"(?:^|[\s\"';])(?:from [\w.]+ )?import [A-Za-z_]", re.MULTILINE)
_TEMPLATE_CODE = re.compile(
    r"\{\{[^{}]{0,2000}|\{%[^%]{0,2000}|\$\{[^{}]{0,2000}|<%[^%]{0,2000}|\{\w*\.[\w.]+[!:}]"
)
_DOCTEST = re.compile(r"^\s*(?:>>>|\.\.\.) (.*)", re.MULTILINE)
# A README's command may be all that starts an application.
_SERVED = re.compile(r"\b(?:[ghu]\w*corn|daphne|flask) [^\n:]{0,80}?([A-Za-z_][\w.]*:[A-Za-z_]\w*)")
_DOCUMENTED = re.compile(r"^\s*(?:\.\. auto\w+::|:::) +([\w.]+)", re.MULTILINE)
_PROGRAM_IN_PROSE = re.compile(
    r"(?<![\w-])[\w-]+(?=\.(?:py|[cm]?[jt]sx?|go|rs)\b)|(?<=`)[\w./-]+(?=`)"
    r"|(?:\s-m|--bin|\b(?:node|tsx|bun|run)) +[\w./-]+"
)
_NODE_STARTED = re.compile(
    r"""\b(?:node|nodemon|tsx|ts-node|bun|pm2 start)[\s",]+(?:-[\w=-]+[\s",]+)*([\w./*-]+)"""
)
_SCRIPT_FILE = re.compile(r"(?<![\w@./~$-])[\w@./~$-]{1,200}\.(?:[cm]?[jt]sx?|vue|svelte)\b")
_SPECIFIER = re.compile(r"""\b(?:from|import|require)[\s(]*["']([^"'\n]{1,200})["']""")
_PAGE_CODE = re.compile(
    r"""<script\b[^>]*>(?s:.*?)(?=</script|\Z)"""
    r"""|\s(?:on\w+|[@:][\w.-]+|[vx]-[\w:.-]+|hx-on\S*|data-\S*callback)=(?:"[^"]*"|'[^']*')"""
    # A parent template may put such a block into a script.
    r"|\{%-? block \w*(?:js|script)\w*(?s:.*?)(?=\{%-? endblock|\Z)"
    r"""|javascript:[^"]*""",
    re.IGNORECASE,
)
_STYLE_IMPORT = re.compile(
    r"(?:@(?:import|use|forward|plugin|config)\s+(?:url\(|\([\w, ]+\) *)?|url\()"
    r"""["']?~?([@\w./-]+)"""
)
_REQUIREMENT = re.compile(r"\s*(?:#|-\w|--\w|git\+|[\w.-]+\s*(?:$|[\[<>=~!;@#]))")
_MOST_REQUIREMENTS = 1000
_INSTALLED_FILE = re.compile(r"node_modules/([@\w./-]+)")
_PAGE_ASSET = re.compile(r"""["']([@\w./-]{1,200}\.(?:m?js|css))["'?]""")
_GLOBALS = re.compile(r"""globals["']?: *\{([^{}]{0,2000})""")
_KEY = re.compile(r"""(?<![\w$])([\w$]+)["']?:""")
_MOUNTED_FILE = re.compile(r"""(?:-v|--volume) ["']?([^\s:]+):/(?:[\w.-]+/)*([\w-]+\.\w+)""")
_COMMENT_LINE = re.compile(r"^\s*#.*", re.MULTILINE)
# deburr's own output names the very code that it calls dead.
_OWN_OUTPUT = re.compile(
    r'\{"(?:findings|passed|cluster|items|review|answers|outcome)": |\{"score":\{"lenient"'
    r'|\{"\$schema": "[^"]*sarif|<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
    r'<meta name="generator" content="deburr">'
)
_OWN_FIELD = re.compile(r'"(?:fingerprint|plan_pos|lenient|deburr|verdict|turns)"')


def declared_globals(text: str) -> list[str]:
    """The keys under `globals`, as the config of ESLint or Jest has them."""
    return _KEY.findall(" ".join(_GLOBALS.findall(text)))


def _config(text: str) -> Hints:
    yield from ((DynamicUse.INJECTED, name) for name in declared_globals(text))
    for token in set(_TOKEN.findall(text.replace("<rootDir>/", "./"))):
        yield DynamicUse.STRING, token.rstrip(".:")
        owner, _, name = token.rstrip(".:").rpartition(".")
        is_plain_word = not owner and _COMMON_WORD.fullmatch(name)
        yield DynamicUse.CONFIGURED if is_plain_word else DynamicUse.MEMBER, name


def _components_config(text: str) -> Hints:
    """shadcn's file says where it writes components, and loads none of them."""
    if not ('"aliases"' in text and '"tailwind"' in text):
        yield from _config(text)


def _launcher(text: str) -> Hints:
    yield from _config(_GLOB_OF_TESTS.sub("", text))
    text = _COMMENT_LINE.sub("", text)
    # Inside a container, a mounted file goes by another name.
    for outer, inner in _MOUNTED_FILE.findall(text):
        if not outer.endswith(inner):
            text = text.replace(inner, "")
    programs = filter(_PROGRAM.fullmatch, _TOKEN.findall(text))
    yield from ((DynamicUse.LAUNCHED, token) for token in (*programs, *_STARTED.findall(text)))
    yield from ((DynamicUse.LAUNCHED, f"./{token}") for token in _NODE_STARTED.findall(text))
    if _GO_COMMAND.search(text):
        yield DynamicUse.LAUNCHED, ANY_GO_PROGRAM
    if _INLINE_CODE.search(text):
        yield from _code(text)


def _deployment(text: str) -> Hints:
    yield DynamicUse.FLAG, FileFlag.DEPLOYS
    yield from _launcher(text)


def _code(text: str) -> Hints:
    yield from ((DynamicUse.WORD, word) for word in words_in(text))


def _assembly(text: str) -> Hints:
    """Go offers its constants to assembly as `const_name`, and its fields as `type_field`."""
    yield from _code(f"{text} {text.replace('const_', ' ')} {text.replace('_', ' ')}")


def _notebook(text: str) -> Hints:
    # Line breaks are escaped in JSON, and long words are images.
    words = words_in(text.replace("\\n", " ").replace("\\t", " "))
    yield from ((DynamicUse.WORD, word) for word in words if len(word) < 80)


def _template(text: str) -> Hints:
    yield from (
        (DynamicUse.MEMBER, word) for word in words_in(" ".join(_TEMPLATE_CODE.findall(text)))
    )


def _page(text: str) -> Hints:
    yield from _template(text)
    yield from _scripts_loaded(text)
    yield from _code(" ".join(_PAGE_CODE.findall(text)))
    # A build may copy a package to any folder.
    for path in set(_PAGE_ASSET.findall(text)):
        steps = path.split("/")
        yield from ((DynamicUse.ROOT, "/".join(steps[start:])) for start in range(len(steps) - 1))
    yield from ((DynamicUse.ROOT, name) for name in _INSTALLED_FILE.findall(text))


def _scripts_loaded(text: str) -> Hints:
    loaded = {*_SCRIPT_FILE.findall(text), *_SPECIFIER.findall(text)}
    yield from ((DynamicUse.LAUNCHED, name) for name in loaded)


def _component(text: str) -> Hints:
    """Markup with imports of its own."""
    yield from style_sheet(text)
    yield from _scripts_loaded(text)
    yield from ((DynamicUse.MEMBER, name) for name in re.findall(r"\.(\w+)\(", text))


def _document(text: str) -> Hints:
    yield from _template(text)
    yield from _code(" ".join(_DOCTEST.findall(text)))
    yield from _config(" ".join(_DOCUMENTED.findall(text) + _SERVED.findall(text)))
    programs = " ".join(_PROGRAM_IN_PROSE.findall(text))
    yield from ((DynamicUse.DOCUMENTED, word) for word in set(re.findall(r"[\w-]+", programs)))


def style_sheet(text: str) -> Hints:
    names = (*_STYLE_IMPORT.findall(text), *_INSTALLED_FILE.findall(text))
    yield from ((DynamicUse.ROOT, name) for name in names)


def _contract(text: str) -> Hints:
    """Solidity imports from npm packages."""
    yield from ((DynamicUse.ROOT, name) for name in _SPECIFIER.findall(text))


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
            r"|(supervisor|uwsgi)[^/]*\.(conf|ini)|\.replit|\.flaskenv",
            _deployment,
        ),
        (
            r"[^/]*\.(sh|bash|zsh|bat|cmd|ps1|mk|spec)|(gnu)?makefile|justfile|jenkinsfile|crontab"
            r"|package\.json|deno\.jsonc?|tox\.ini|\.github/.*\.ya?ml|\.(gitlab-ci|pre-commit-\w+)\.ya?ml",
            _launcher,
        ),
        (r"components\.json", _components_config),
        (r"[^/]*\.(json[5c]?|ya?ml|toml|ini|cfg|conf|tf|xml|zcml|ui|kv|qml|tcss)|\.\w+rc", _config),
        (r"[^/]*\.(x?html?|gohtml|jinja2?|j2|tpl|tmpl|mako|njk|ejs|hbs|pug|erb|php|twig)", _page),
        (r"[^/]*\.(astro|mdx|marko|gjs|gts|coffee)", _component),
        (r"[^/]*\.(sql|tex|gotm?pl)", _template),
        (r"[^/]*\.(s?css|sass|less|styl|pcss)", style_sheet),
        (r"[^/]*\.sol", _contract),
        (r"[^/]*\.s", _assembly),
        (r"[^/]*\.(pyi|pyx|pxd|pyw|spt|robot|py[-_.](tpl|in)|templ|y|lalrpop|udl|rs\.in)", _code),
        (r"[^/]*\.ipynb", _notebook),
        (r"[^/]*\.(md|rst|txt)", _document),
        (r"[^/.]+", _script),
    ]
]


_FAMILY_OF_SUFFIX = [
    ("python", re.compile(r"\.(py[^/]*|pxd|spt|robot|ipynb)$")),
    ("go", re.compile(r"\.(s|templ|y)$", re.IGNORECASE)),
    ("rust", re.compile(r"\.(lalrpop|udl|rs\.in)$")),
]


def _reader(path: str) -> Callable[[str], Hints] | None:
    return next((reader for pattern, reader in _READERS if pattern.fullmatch(path)), None)


def is_non_source(path: str) -> bool:
    return _reader(path) is not None


def words_are_for(path: str, family: str) -> bool:
    """Whether the code in a non-source file can use this family's names."""
    owner = next((name for name, pattern in _FAMILY_OF_SUFFIX if pattern.search(path)), None)
    if owner is None and _reader(path) is _page:
        owner = "javascript"
    return owner in (None, family)


def is_data(path: str) -> bool:
    """Whether a large file of this kind is a data set or a page, which names no code."""
    return _reader(path) not in (_notebook, _code, _assembly)


def is_own_output(text: str) -> bool:
    return bool(_OWN_OUTPUT.match(text) and _OWN_FIELD.search(text))


def _lists_requirements(text: str) -> bool:
    lines = [line for line in text.splitlines() if line.strip()]
    return 0 < len(lines) < _MOST_REQUIREMENTS and all(map(_REQUIREMENT.match, lines))


def non_source_facts(path: str, text: str) -> FileFacts:
    if is_own_output(text):
        return FileFacts()
    reader = _reader(path)
    hints = list(reader(text)) if reader else []
    sets_options = path.endswith(".json") and '"compilerOptions"' in text
    if sets_options or (path.endswith(".txt") and _lists_requirements(text)):
        hints.append((DynamicUse.FLAG, FileFlag.MAY_BE_INCLUDED))
    return FileFacts(Outline(hints=group_hints(hints)))
