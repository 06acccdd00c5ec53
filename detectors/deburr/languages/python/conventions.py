"""What Python, its standard library and its frameworks do by convention."""

import re
import sys
from collections.abc import Collection, Iterable

from deburr.core.facts import Import
from deburr.core.wording import word_set
from deburr.core.zone import Zone
from deburr.languages.module_system import ImportRisk, OutsideBase
from deburr.languages.python import tool_frameworks as tools
from deburr.languages.python import web_frameworks as web
from deburr.languages.python.framework import Framework, any_of
from deburr.languages.resolver import Origin


def _pattern(text: str) -> re.Pattern[str]:
    return re.compile(text, re.VERBOSE)


STANDARD_MODULES = sys.stdlib_module_names | {"typing_extensions", "_typeshed"}

FRAMEWORKS = (
    tools.STANDARD_LIBRARY, web.DJANGO, web.REST_FRAMEWORK, web.FLASK, web.FASTAPI, tools.PYTEST,
    tools.PYDANTIC, tools.SQLALCHEMY, tools.ALEMBIC, tools.CELERY, tools.CLICK, tools.SCRAPY,
    tools.HOME_ASSISTANT, web.STREAMLIT, web.VERCEL, web.OTHER_SERVERS, tools.OTHER_TOOLS,
)  # fmt: skip
makes_application = any_of(table.applications for table in FRAMEWORKS)
is_pure_call = any_of(table.pure_calls for table in FRAMEWORKS)
is_passive_call = any_of(table.passive_calls for table in FRAMEWORKS)
is_plain_decorator = any_of(table.plain_decorators for table in FRAMEWORKS)
is_method_decorator = any_of(table.method_decorators for table in FRAMEWORKS)
is_registering_decorator = any_of(table.registering_decorators for table in FRAMEWORKS)
is_hook = any_of(table.hooks for table in FRAMEWORKS)
_is_conventional_name = any_of(
    f"{table.names} {table.factories} {table.hooks}" for table in FRAMEWORKS
)
_is_conventional_method = any_of(table.methods for table in FRAMEWORKS)
_is_inert_base = any_of(table.inert_bases for table in FRAMEWORKS)
_BUILT_IN_BASE = _pattern(r"str | int | float | \w*(Exception|Error|Warning)")
_TEST_CLASS = _pattern(r"Test(?!Client|Case)[A-Z]\w*")
# The packages whose use changes which files are loaded.
TELLING_PACKAGES = word_set(" ".join(table.packages for table in FRAMEWORKS))

UNPICKLERS = (
    "pickle.load",
    "pickle.loads",
    "joblib.load",
    "dill.load",
    "torch.load",
    "shelve.open",
)

# What runs or loads a source file that it is given the path of.
RUNNER = _pattern(r"""
    subprocess\.(run|call|check_\w+|Popen) | os\.(system|popen|exec\w+|spawn\w+) | runpy\.run_path
  | asyncio\.create_subprocess_\w+ | importlib\.\w+\.(spec_from_file_location|SourceFileLoader)
""")

# Calls that configure a module, and don't make it a script.
SET_UP_CALL = _pattern(r"""
    sys\.path\.\w+ | (logging|warnings|dotenv|os\.environ|matplotlib)\.[\w.]+ | os\.makedirs
  | .*\.(setLevel|addHandler|setFormatter|append|extend|update|mkdir|include_router|add_middleware)
""")

_RESOURCE = _pattern(r"""
    (.*\.)?_?([A-Z]\w* | \w*open\w* | \w*connect\w* | \w*lock\w* | \w*watch\w* | subscribe\w*
  | create_\w+ | ensure_future | gather | socket | mmap | memoryview | acquire | __enter__)
""")

_RESOURCE_NAME = _pattern(r"""(\w+_)?(
    guard | lock | handle | tmp\w* | temp_?(dir|file) | listener | watcher | observer | session
  | subscription | timer | keep\w* | anim\w* | ref | server
)""")
# In a file that has one of these, what its own functions return may be a resource.
MAKES_RESOURCES = re.compile(rb"Temporary|flock|lockf|weakref|Weak[A-Z]|__del__|socket\(|yield")
_LAZY_PACKAGES = word_set("""
    collections concurrent ctypes curses dbm email html http importlib logging multiprocessing
    tkinter unittest urllib wsgiref xml xmlrpc
""")

_IMPORTED_FOR_EFFECT = _pattern(r"""
    (readline | rlcompleter | site | this | antigravity | sitecustomize | encodings\.\w+ | _strptime
  | pillow_(avif|jxl) | torch_(npu|xla|mlu) | tensorflow_(text|io) | ale_py | hdf5plugin | rioxarray
  | mpl_toolkits\.mplot3d | sklearn\.experimental | gevent\.monkey | django\.test\.signals
  | .*\.(auto|autoinit|pandas|xarray|signals|patch|plugins?|accessors?|register\w*))(\..*)?
""")
_IMPORTED_FOR_NAMES = word_set("""
    aiofiles aiohttp anthropic attr attrs boto3 bs4 click cv2 django fastapi flask httpx jinja2 jwt
    matplotlib mock numpy openai pandas plotly psutil psycopg2 pydantic pytest pytz redis requests
    rich scipy seaborn six sklearn sqlalchemy streamlit toml torch tqdm typer uvicorn yaml
""")

UNSHIPPED_FOLDERS = word_set("scripts tools bin benchmarks ci")
_ZONES = [
    (
        Zone.GENERATED,
        _pattern(r"""(.*/)?(build/lib[^/]*/.* | \w+_pb2(_grpc)?\.py
        | migrations/\d\w*\.py | (alembic|migrations)/versions/.*
        | versions/[\da-f]{12}_\w*\.py)"""),
    ),
    (
        Zone.TEST,
        _pattern(r"""(.*/)?((\w+_)?tests?/.* | tests_\w+/.* | test(ing|_?suite)/.*
        | features/(steps/.*|environment\.py)
        | (tests?([\d_-][^/]*)?|[^/]*_tests?|conftest)\.py)"""),
    ),
    (Zone.EXAMPLE, _pattern(r"(.*/)?(examples?|samples?|demos?|docs?|docs_src|tutorials?)/.*")),
]


def frameworks_in_use(packages: Collection[str], paths: Iterable[str]) -> list[Framework]:
    present = {*packages, *(path.rpartition("/")[2] for path in paths)}
    in_use = []
    for framework in FRAMEWORKS:
        required = f"{framework.packages} {framework.markers}".split()
        if not required or not present.isdisjoint(required):
            in_use.append(framework)
    return in_use


def has_factory(packages: Collection[str], names: Collection[str]) -> bool:
    return any(
        package in packages
        for table in FRAMEWORKS
        for name in table.factories.split()
        if name in names
        for package in table.packages.split()
    )


def zone_of(path: str) -> Zone | None:
    return next((zone for zone, pattern in _ZONES if pattern.fullmatch(path)), None)


def is_special(name: str) -> bool:
    return name.startswith("__") and name.endswith("__")


def is_conventional(name: str, *, method: bool) -> bool:
    if method:
        return _is_conventional_method(name)
    return bool(_is_conventional_name(name) or _TEST_CLASS.fullmatch(name))


def holds_resource(name: str, callee: str) -> bool:
    """Whether a call's result may do its work only as long as the name refers to it."""
    return bool(_RESOURCE.fullmatch(callee) or _RESOURCE_NAME.fullmatch(name))


def submodules_bound(found: Import, origin: Origin) -> list[str]:
    """The outside modules that this import may make an attribute of their package."""
    steps = found.module.split(".")
    if found.member and (origin is not Origin.STANDARD or steps[0] in _LAZY_PACKAGES):
        steps.append(found.member)
    paths = [".".join(steps[:end]) for end in range(2, len(steps) + 1)]
    return [path for path in paths if path != "os.path" and path.islower()]


def outside_base(path: str) -> OutsideBase:
    if _is_inert_base(path) or _BUILT_IN_BASE.fullmatch(path):
        return OutsideBase(registers=False, calls_methods=False)
    package = path.partition(".")[0]
    standard = package in STANDARD_MODULES and package != "unittest"
    known = standard or path in ("dict", "list", "set", "tuple", "type")
    return OutsideBase(registers=not known, calls_methods=True)


def import_risk(found: Import, origin: Origin) -> ImportRisk:
    if _IMPORTED_FOR_EFFECT.fullmatch(found.module) or found.member.endswith("ImagePlugin"):
        return ImportRisk.KNOWN_EFFECT
    if origin is Origin.STANDARD or found.member:
        return ImportRisk.NONE
    known = found.module.partition(".")[0] in _IMPORTED_FOR_NAMES
    return ImportRisk.NONE if known else ImportRisk.UNKNOWN
