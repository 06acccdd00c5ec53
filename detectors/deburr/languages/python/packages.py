"""The allow-lists behind Python's safe fixes."""

from deburr.core.evidence import Reflection
from deburr.core.wording import word_set
from deburr.languages.packages import Packages

# These have no side effects on import that other code relies on. They do not read their caller's
# names, except those that a string spells out.
WELL_KNOWN = word_set("""
    aiofiles aiohttp aiosqlite alembic anthropic anyio apscheduler arrow asyncpg attr attrs authlib
    babel bcrypt bleach boto3 botocore bs4 bson cachetools certifi chardet charset_normalizer
    chromadb click cloudinary colorama cryptography cv2 dateutil django docutils docx dotenv
    duckduckgo_search edge_tts elevenlabs email_validator fastapi feedparser filelock firebase_admin
    fitz flask flask_cors flask_jwt_extended flask_limiter flask_login flask_mail flask_migrate
    flask_sqlalchemy flask_wtf freezegun geopy git google google_auth_oauthlib googleapiclient
    googlemaps groq h11 httpcore httpx idna itsdangerous jinja2 joblib jose jsonschema jwt langchain
    langchain_anthropic langchain_community langchain_core langchain_openai langchain_text_splitters
    litellm loguru lxml markdown markdown_it markupsafe marshmallow matplotlib minio mistune mock
    more_itertools motor msgpack msgspec mysql networkx nh3 notion_client numpy oauthlib openai
    openpyxl orjson packaging pandas passlib pathspec pdfplumber PIL platformdirs playwright plotly
    postgrest pptx prometheus_client psutil psycopg psycopg2 pycountry pydantic pydantic_core
    pydantic_settings pygments pymongo pymysql pyotp pypdf PyPDF2 pytesseract pytest pytz
    qdrant_client qrcode rapidfuzz redis regex reportlab requests resend rest_framework rich scipy
    selenium sendgrid six sklearn slowapi slugify sqlalchemy sqlmodel sse_starlette starlette
    streamlit stripe structlog supabase tabulate telegram tenacity tiktoken toml tomli tomlkit torch
    tqdm twilio typer tzlocal unidecode urllib3 uvicorn wcwidth websockets werkzeug wtforms yaml
    yt_dlp
""")
_STANDARD_THAT_READ_CALLERS = word_set("bdb code cProfile doctest pdb profile pydoc trace")
# These depend on the platform, on how Python was built, or on its version.
_STANDARD_THAT_MAY_BE_MISSING = word_set("""
    bz2 crypt ctypes curses dbm distutils fcntl graphlib grp imp lzma msvcrt nt posix pty pwd
    readline resource sqlite3 ssl syslog termios tkinter tomllib tty turtle winreg winsound zoneinfo
""")
_STANDARD_THAT_IGNORE_METHODS = word_set("""
    __future__ abc array base64 bisect calendar collections colorsys copy csv dataclasses datetime
    decimal difflib enum errno fnmatch fractions functools getpass glob hashlib heapq hmac itertools
    json math numbers os pathlib platform pprint queue random re secrets shlex shutil signal stat
    statistics string struct subprocess sys tempfile textwrap time tomllib traceback types typing
    typing_extensions unicodedata uuid warnings weakref
""")

# A file that has none of these words has no reflection of that kind.
REFLECTION_WORDS = {
    Reflection.OWN_GLOBALS: word_set("globals locals vars dir eval exec __name__ getmodule"),
    Reflection.OWN_LOCALS: word_set("locals vars dir eval exec"),
    Reflection.CALLER_GLOBALS: word_set("f_globals"),
    Reflection.CALLER_LOCALS: word_set("f_locals getargvalues"),
    Reflection.MODULES: word_set("""
        import_module __import__ run_module import_string spec_from_file_location SourceFileLoader
        load_source run_path iter_modules walk_packages getmodule modules __main__ __globals__
    """),
    Reflection.MEMBERS: word_set("""
        getattr hasattr getattr_static attrgetter methodcaller __getattribute__ getmembers
        getmembers_static __dict__ dir vars eval exec
    """),
    Reflection.SUBCLASSES: word_set("__subclasses__ __init_subclass__ metaclass"),
}


def _package(module: str) -> str:
    return module.partition(".")[0]


def _ignores_caller(module: str, standard: bool) -> bool:
    package = _package(module)
    return package not in _STANDARD_THAT_READ_CALLERS if standard else package in WELL_KNOWN


def _may_be_missing(module: str, standard: bool) -> bool:
    return not standard or _package(module) in _STANDARD_THAT_MAY_BE_MISSING


PACKAGES = Packages(
    is_inert=lambda module, standard: standard or _package(module) in WELL_KNOWN,
    may_be_missing=_may_be_missing,
    ignores_caller=_ignores_caller,
    ignores_methods=lambda module, standard: _package(module) in _STANDARD_THAT_IGNORE_METHODS,
)
