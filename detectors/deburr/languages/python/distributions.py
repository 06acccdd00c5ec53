"""Popular distributions: their import names, what they install, and what uses them implicitly."""

import re


def _table(text: str) -> dict[str, frozenset[str]]:
    rows = (row.partition(":") for row in text.split())
    return {name: frozenset(values.split(",")) for name, _, values in rows}


def normalized(name: str) -> str:
    return re.sub(r"[-_.]+", "_", name).lower()


# Where the name to import can't be told from the distribution's.
_IMPORTED_AS = _table("""
    attrs:attr,attrs beautifulsoup4:bs4 biopython:bio discord_py:discord
    django_cors_headers:corsheaders django_environ:environ django_filter:django_filters
    djangorestframework:rest_framework djangorestframework_simplejwt:rest_framework_simplejwt
    dnspython:dns faiss_cpu:faiss faiss_gpu:faiss fpdf2:fpdf gitpython:git grpcio:grpc
    levenshtein:levenshtein matplotlib:matplotlib,mpl_toolkits,pylab mysqlclient:mysqldb
    mysql_connector_python:mysql opencv_contrib_python:cv2 opencv_python:cv2
    opencv_python_headless:cv2 paho_mqtt:paho pdfminer_six:pdfminer pillow:pil protobuf:google
    psycopg2_binary:psycopg2 pycryptodome:crypto pycryptodomex:cryptodome pygithub:github
    pygobject:gi pyjwt:jwt pymongo:pymongo,bson,gridfs pymupdf:fitz,pymupdf pyopenssl:openssl
    pyserial:serial python_dateutil:dateutil python_docx:docx python_dotenv:dotenv python_jose:jose
    python_magic:magic python_pptx:pptx python_slugify:slugify python_telegram_bot:telegram
    pyyaml:yaml pyzmq:zmq pytest:pytest,_pytest,py
    pywin32:win32api,win32com,win32con,win32gui,win32file,win32event,pywintypes,pythoncom
    ruamel_yaml:ruamel scikit_image:skimage scikit_learn:sklearn
    speechrecognition:speech_recognition setuptools:setuptools,pkg_resources,distutils
    websocket_client:websocket wxpython:wx google_api_python_client:googleapiclient,google
    imbalanced_learn:imblearn google_generativeai:google google_genai:google google_auth:google
    openai_whisper:whisper django_storages:storages django_debug_toolbar:debug_toolbar
    django_allauth:allauth argon2_cffi:argon2 python_multipart:multipart,python_multipart
    pynacl:nacl umap_learn:umap
""")
# What installing one is sure to make importable as well.
_INSTALLS = _table("""
    aiohttp:yarl,multidict,attr anthropic:httpx,pydantic,anyio boto3:botocore,s3transfer,dateutil
    celery:kombu,billiard,click,dateutil django:asgiref,sqlparse email_validator:dns
    fastapi:starlette,pydantic,pydantic_core,anyio
    flask:werkzeug,jinja2,click,markupsafe,itsdangerous,blinker flask_sqlalchemy:sqlalchemy
    flask_migrate:alembic,sqlalchemy flask_wtf:wtforms httpx:httpcore,anyio,certifi
    jinja2:markupsafe matplotlib:numpy,pil motor:pymongo,bson,gridfs
    langchain:langchain_core,pydantic,langchain_text_splitters openai:httpx,pydantic,anyio,tqdm
    pandas:numpy,dateutil,pytz pydantic:pydantic_core,annotated_types
    pydantic_settings:dotenv,pydantic pytest:pluggy,packaging requests:urllib3,certifi,idna
    scikit_learn:numpy,scipy,joblib scipy:numpy seaborn:matplotlib,pandas,numpy
    sentence_transformers:torch,transformers,numpy,sklearn sphinx:docutils,jinja2,pygments
    sqlmodel:sqlalchemy,pydantic alembic:sqlalchemy,mako streamlit:pandas,numpy,pil,requests,altair
    supabase:postgrest,httpx,gotrue,storage3 transformers:numpy,huggingface_hub,tokenizers,tqdm,yaml
    typer:click,rich uvicorn:click,h11 torchvision:torch,pil,numpy tensorflow:numpy,keras
    pymupdf4llm:fitz,pymupdf
    rich:pygments twisted:zope,attr slowapi:limits opencv_python:numpy opencv_python_headless:numpy
""")
# Libraries that are imported under their own names.
_IMPORTED_BY_OWN_NAME = """
    aiofiles aiohttp alembic anthropic arrow asyncpg authlib bcrypt bleach boto3 cachetools celery
    chromadb click cryptography django elasticsearch faker fastapi feedparser flask httpx jinja2
    joblib jsonschema langchain lightgbm loguru lxml markdown marshmallow motor networkx nltk numpy
    openai openpyxl pandas passlib pdfplumber playwright plotly prometheus_client psutil pydantic
    pydantic_settings pypdf pypdf2 pytesseract pytz qrcode redis reportlab requests rich schedule
    scipy seaborn selenium sendgrid sentence_transformers shap slowapi spacy sqlalchemy streamlit
    stripe structlog supabase tabulate tenacity tensorflow tiktoken toml torch torchvision tqdm
    transformers twilio typer uvicorn xgboost yarl
"""
KNOWN_PACKAGES = frozenset(_IMPORTED_BY_OWN_NAME.split()).union(*_IMPORTED_AS.values())
# So many distributions install these that any which is not known may.
OFTEN_INSTALLED = frozenset({"aiohttp", "google", "sqlalchemy"}).union(*_INSTALLS.values())
# Tools, plug-ins, drivers and optional parts of other packages, which nothing need import.
_USED_WITHOUT_IMPORT = re.compile(r"""
    (pytest|flake8|pylint|mypy|types|sphinx\w*|mkdocs|jupyter\w*|ipy\w*|opentelemetry|nvidia|backports)(_\w+)?
  | (psycopg2?|poetry|hatch\w*|setuptools|pre|zope|importlib|typing|tree_sitter|en_core)(_\w+)?
  | \w+_(stubs|plugin|binary|cli|cffi|driver|connector\w*|data|dialect|extensions?) | python | pip
  | wheel | build | twine | black | isort | ruff | bandit | safety | coverage | tox | nox | autopep8
  | notebook | uvicorn | gunicorn | hypercorn | daphne | waitress | gevent | eventlet | greenlet
  | uvloop | httptools | websockets | watch(dog|files) | flower | supervisor | alembic | pyinstaller
  | cython | debugpy | python_multipart | email_validator | bcrypt | cryptography | itsdangerous
  | jinja2 | werkzeug | h2 | asyncpg | aiosqlite | aiomysql | asyncmy | pymysql | mysqlclient
  | pyodbc | pg8000 | hiredis | dnspython | openpyxl | xlrd | xlsxwriter | pyarrow | lxml | html5lib
  | tzdata | pillow | kaleido | brotli | orjson | ujson | accelerate | sentencepiece | tokenizers
  | safetensors | protobuf | grpcio\w* | certifi | urllib3 | colorama | six | pytz | packaging
  | chardet | charset_normalizer | markupsafe | pysocks | pyopenssl | exceptiongroup | tomli
  | dataclasses | starlette | botocore | kombu | asgiref | sqlparse | numpy | anyio | pycryptodomex?
  | pywin32 | tiktoken | pygments | tabulate | einops | bitsandbytes | python_levenshtein
""", re.VERBOSE)  # fmt: skip
# Each is an optional dependency of any of the others.
_OPTIONAL_FOR = _table("""
    redis:celery,django,slowapi,flask_limiter,flask_caching,rq,channels_redis,aiocache
    psutil:django_q,django_q2,pytest_xdist,distributed,ray,joblib,ipykernel
    httpx:fastapi,starlette,authlib aiofiles:starlette boto3:django_storages,smart_open
    python_dotenv:flask,pydantic,pydantic_settings,uvicorn torch:transformers,sentence_transformers
    pyyaml:djangorestframework,uvicorn markdown:djangorestframework pypdf:langchain,llama_index
    chromadb:langchain faiss_cpu:langchain openai:langchain requests:google_auth,authlib
    sentence_transformers:langchain,chromadb pymongo:motor,mongoengine scipy:networkx
    s3fs:pandas,dask,xarray gcsfs:pandas,dask,xarray fsspec:pandas fastparquet:pandas odfpy:pandas
    uritemplate:djangorestframework inflection:djangorestframework
    tf_keras:transformers,sentence_transformers,tensorflow_probability,deepface
    pyxlsb:pandas tables:pandas matplotlib:pandas statsmodels:plotly netcdf4:xarray
""")


def imported_as(distribution: str) -> frozenset[str]:
    """Every name under which it is likely to be imported."""
    name = normalized(distribution)
    if name in _IMPORTED_AS or name in KNOWN_PACKAGES:
        return _IMPORTED_AS.get(name, frozenset({name}))
    bare = re.sub(r"^(python_|py_?|django_)|_?(python|py|sdk|client|api|\d+)$", "", name)
    forms = {name, bare, name.partition("_")[0], bare.partition("_")[0], name.partition("_")[2]}
    return frozenset(forms | {form.replace("_", "") for form in forms}) - {"", "django", "flask"}


def is_known(distribution: str) -> bool:
    return normalized(distribution) in _IMPORTED_AS or normalized(distribution) in KNOWN_PACKAGES


def installed_with(distribution: str) -> frozenset[str]:
    return _INSTALLS.get(normalized(distribution), frozenset())


def is_used_without_import(
    distribution: str, declared: set[str], transitive: frozenset[str]
) -> bool:
    """`transitive` holds the packages that the declared distributions install."""
    name = normalized(distribution)
    pinned = not imported_as(name).isdisjoint(transitive)
    is_optional_extra = not declared.isdisjoint(_OPTIONAL_FOR.get(name, ()))
    return pinned or is_optional_extra or bool(_USED_WITHOUT_IMPORT.fullmatch(name))
