"""What Python, its standard library and its frameworks do by convention. Tables, mostly."""

import re
import sys

from deburr.languages.hooks import ImportRisk, Origin, OutsideBase
from deburr.schema.zone import Zone
from deburr.syntax.facts import Import


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _pattern(text: str) -> re.Pattern[str]:
    return re.compile(text, re.VERBOSE)


STANDARD_MODULES = sys.stdlib_module_names | {"typing_extensions", "_typeshed"}

# Decorators that wrap or describe, and register the definition nowhere.
PLAIN_DECORATOR = _pattern(r"""
    staticmethod | classmethod | property | \w+\.(setter|getter|deleter)
  | functools\.(wraps|cache|lru_cache|cached_property|total_ordering|singledispatch\w*)
  | contextlib\.(async)?contextmanager | dataclasses\.dataclass | enum\.unique
  | typing(_extensions)?\.(overload|final|runtime_checkable|no_type_check)
  | attrs?\.(define|frozen|s)
""")
# Decorators that tie a method to its class's callers, and do nothing outside the class.
METHOD_DECORATOR = _pattern(r"abc\.\w+ | typing(_extensions)?\.override | pydantic\.\w+")
# The last part of a decorator that hands the definition to a framework.
REGISTERING_DECORATORS = _names("""
    route get post put patch delete websocket api_route middleware on_event exception_handler
    errorhandler before_request after_request teardown_appcontext context_processor
    template_filter command group callback fixture hookimpl receiver register task shared_task
    listens_for validator field_validator model_validator computed_field
""")
APPLICATIONS = _pattern(r"""
    flask\.Flask | fastapi\.FastAPI | celery\.Celery | quart\.Quart | sanic\.Sanic
  | starlette\.applications\.Starlette | litestar\.Litestar | chalice\.Chalice
  | airflow(\.\w+)*\.DAG | azure\.functions\.FunctionApp | django\.core\.\w+\.get_\wsgi_application
""")

UNPICKLERS = (
    "pickle.load",
    "pickle.loads",
    "joblib.load",
    "dill.load",
    "torch.load",
    "shelve.open",
)

# Calls that only compute a value.
PURE_CALL = _pattern(r"""
    int | float | str | bytes | bool | dict | list | tuple | set | frozenset | object | range | len
  | min | max | sum | sorted | round | abs | isinstance | hasattr | getattr | chr | ord | property
  | staticmethod | classmethod | zip | enumerate | slice | repr
  | (typing|typing_extensions|collections|dataclasses|enum|math|fractions|string|textwrap
    |itertools|datetime|struct|weakref|os\.path|abc)\.[\w.]+
  | functools\.(partial|lru_cache|wraps) | operator\.(item|attr)getter | decimal\.Decimal
  | re\.(compile|escape) | logging\.getLogger | os\.(getenv|getcwd|environ\.get)
  | pathlib\.\w*Path(\.home|\.cwd)? | contextvars\.ContextVar | types\.MappingProxyType
  | threading\.(Lock|RLock|local|Event) | platform\.\w+ | sys\.platform\.\w+ | pydantic\.Field
  | attrs?\.(field|ib)
  | \?\.(resolve|absolute|split|strip|lower|upper) | .+\.(keys|values|items)
""")
# Calls that configure a module, and don't make it a script.
SET_UP_CALL = _pattern(r"""
    sys\.path\.\w+ | (logging|warnings|dotenv|os\.environ|matplotlib)\.[\w.]+ | os\.makedirs
  | .*\.(setLevel|addHandler|setFormatter|append|extend|update|mkdir|include_router|add_middleware)
""")

# Methods that code outside the workspace calls on any object that has them.
PROTOCOL_METHODS = _names("""
    read readline readlines readinto read1 write writelines flush close aclose seek tell truncate
    fileno isatty readable writable seekable closed encoding buffer name mode detach keys values
    items get send throw asend athrow find_spec find_module load_module create_module exec_module
    get_data invalidate_caches find_distributions filter format emit handle start end data comment
    step finalize inverse value persistent_id acquire release put put_nowait encode decode run
    connection_made connection_lost data_received eof_received datagram_received error_received
    fit transform fit_transform inverse_transform predict predict_proba score get_params set_params
    forward state_dict load_state_dict authenticate get_user get_id is_active is_anonymous
    is_authenticated to_python to_url deconstruct db_for_read db_for_write allow_relation
    allow_migrate open_spider close_spider from_crawler keyframes
""")
_CONVENTIONAL_METHOD = _pattern(r"_[a-z]\w*[a-z]_ | _asdict | (process|pytest|on)_\w+ | test\w*")
_CONVENTIONAL_NAME = _pattern(r"""
    app | application | create_app | make_app | handler | lambda_handler | setup | teardown
  | includeme | load_tests | urlpatterns | app_name | handler\d\d\d | default_app_config
  | (un)?load_ipython_extension | _jupyter_\w+ | _?load_jupyter_\w+ | pytest\w+ | test_\w+
  | Test(?!Client|Case)[A-Z]\w* | bl_info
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
_LAZY_PACKAGES = _names("""
    collections concurrent ctypes curses dbm email html http importlib logging multiprocessing
    tkinter unittest urllib wsgiref xml xmlrpc
""")

_INERT_BASE = _pattern(r"""
    object | abc\.ABC | typing(_extensions)?\.(Generic|NamedTuple|TypedDict) | enum\.\w+
  | str | int | float | \w*(Exception|Error|Warning)
""")
_IMPORTED_FOR_EFFECT = _pattern(r"""
    (readline | rlcompleter | site | this | antigravity | sitecustomize | encodings\.\w+ | _strptime
  | mpl_toolkits\.mplot3d | sklearn\.experimental | gevent\.monkey | django\.test\.signals
  | .*\.(auto|autoinit|pandas|xarray|signals|patch|plugins?|accessors?|register\w*))(\..*)?
""")
_IMPORTED_FOR_NAMES = _names("""
    aiofiles aiohttp anthropic attr attrs boto3 bs4 click cv2 django fastapi flask httpx jinja2 jwt
    matplotlib mock numpy openai pandas plotly psutil psycopg2 pydantic pytest pytz redis requests
    rich scipy seaborn six sklearn sqlalchemy streamlit toml torch tqdm typer uvicorn yaml
""")

# Paths. A tool loads these files, and reads their public names.
NAMES_READ_BY_TOOLS = _pattern(r"""(.*/)?(
    setup | conf | conftest | noxfile | fabfile | dodo | locustfile | gunicorn[\w.]* | hatch_build
  | \w*settings(_\w+)? | settings/\w+ | celeryconfig | \w*[aw]sgi | sitecustomize | usercustomize
  | (alembic|migrations)/(env|versions/[^/]+) | management/commands/\w+ | templatetags/\w+
  | jupyter_\w+_config | hook-[\w.]+ | __manifest__
)\.py | tasks\.py""")
LOADED_BY_DJANGO = _pattern(r"(.*/)?(admin|apps|models|urls|tasks)(/__init__)?\.py")
MAIN_FILES = _pattern(r"(.*/)?(main|app|run|server|manage|cli|bot|streamlit_app|\w*[aw]sgi)\.py")
UNSHIPPED_FOLDERS = _names("scripts tools bin benchmarks ci")
_ZONES = [
    (
        Zone.GENERATED,
        _pattern(r"""(.*/)?(build/lib[^/]*/.* | \w+_pb2(_grpc)?\.py
        | migrations/\d\w*\.py | (alembic|migrations)/versions/.*)"""),
    ),
    (
        Zone.TEST,
        _pattern(r"""(.*/)?((\w+_)?tests?/.* | testing/.* | features/(steps/.*|environment\.py)
        | (test_[^/]*|[^/]*_tests?|tests?|conftest)\.py)"""),
    ),
    (Zone.EXAMPLE, _pattern(r"(.*/)?(examples?|samples?|demos?|docs?|docs_src|tutorials?)/.*")),
]


def zone_of(path: str) -> Zone | None:
    return next((zone for zone, pattern in _ZONES if pattern.fullmatch(path)), None)


def is_special(name: str) -> bool:
    return name.startswith("__") and name.endswith("__")


def is_conventional(name: str, *, method: bool) -> bool:
    if method:
        return name in PROTOCOL_METHODS or bool(_CONVENTIONAL_METHOD.fullmatch(name))
    return bool(_CONVENTIONAL_NAME.fullmatch(name))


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
    if _INERT_BASE.fullmatch(path):
        return OutsideBase(registers=False, calls_methods=False)
    package = path.partition(".")[0]
    standard = package in STANDARD_MODULES and package != "unittest"
    known = standard or path in ("dict", "list", "set", "tuple", "type", "pydantic.BaseModel")
    return OutsideBase(registers=not known, calls_methods=True)


def import_risk(found: Import, origin: Origin) -> ImportRisk:
    if _IMPORTED_FOR_EFFECT.fullmatch(found.module):
        return ImportRisk.KNOWN_EFFECT
    if origin is Origin.STANDARD or found.member:
        return ImportRisk.NONE
    known = found.module.partition(".")[0] in _IMPORTED_FOR_NAMES
    return ImportRisk.NONE if known else ImportRisk.UNKNOWN
