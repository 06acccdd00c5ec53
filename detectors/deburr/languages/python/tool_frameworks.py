"""The tables of the standard library, and of frameworks for data, jobs, commands and tests."""

from deburr.languages.python.framework import Framework, loads, runs

STANDARD_LIBRARY = Framework(
    name="the standard library",
    main_files="{__main__,main,app,run,server,manage,cli,bot}.py",
    conventions=(
        runs("__main__.py"),
        loads("{site,user}customize.py"),
    ),
    pure_calls="""
        int float str bytes bool dict list tuple set frozenset object range len min max sum sorted
        round abs isinstance hasattr getattr chr ord property staticmethod classmethod zip
        enumerate slice repr typing.* typing_extensions.* collections.* dataclasses.* enum.* math.*
        fractions.* string.* textwrap.* itertools.* datetime.* struct.* weakref.Weak* os.path.*
        abc.* functools.partial functools.lru_cache functools.wraps operator.*getter decimal.Decimal
        re.compile re.escape logging.getLogger os.getenv os.getcwd os.environ.get pathlib.*Path
        pathlib.Path.home pathlib.Path.cwd contextvars.ContextVar types.MappingProxyType
        threading.*Lock threading.local threading.Event platform.* sys.platform.*
        [?].resolve [?].absolute [?].split [?].strip [?].lower [?].upper *.keys *.values *.items
    """,
    passive_calls="""
        unittest.mock.* mock.* logging.* dataclasses.field dataclasses.asdict dataclasses.replace
        copy.copy copy.deepcopy typing.*
    """,
    plain_decorators="""
        staticmethod classmethod property *.setter *.getter *.deleter functools.wraps
        functools.cache functools.lru_cache functools.cached_property functools.total_ordering
        functools.singledispatch* contextlib.*contextmanager dataclasses.dataclass enum.unique
        typing*.overload typing*.final typing*.runtime_checkable typing*.no_type_check
    """,
    method_decorators="abc.* typing*.override",
    inert_bases="object abc.ABC typing*.Generic typing*.NamedTuple typing*.TypedDict enum.*",
    names="load_tests",
    methods="""
        read readline readlines readinto read1 write writelines flush close aclose seek tell
        truncate fileno isatty readable writable seekable closed encoding buffer name mode detach
        keys values items get send throw asend athrow find_spec find_module load_module
        create_module exec_module get_data invalidate_caches find_distributions filter format emit
        handle start end data comment step finalize inverse value persistent_id acquire release put
        put_nowait encode decode run connection_made connection_lost data_received eof_received
        datagram_received error_received _[a-z]*[a-z]_ _asdict
    """,
)

PYTEST = Framework(
    name="pytest",
    conventions=(loads("conftest.py"),),
    registering_decorators="fixture hookimpl",
    names="pytest?* test_?* setup teardown",
    methods="pytest_?* test*",
)

PYDANTIC = Framework(
    name="Pydantic",
    pure_calls="pydantic.Field pydantic.ConfigDict pydantic.PrivateAttr pydantic.con*",
    passive_calls="pydantic.Field pydantic.PrivateAttr",
    method_decorators="pydantic.*",
    inert_bases="pydantic.BaseModel pydantic.BaseSettings pydantic_settings.BaseSettings",
    registering_decorators="""
        validator root_validator field_validator model_validator field_serializer model_serializer
        computed_field
    """,
    methods="""
        model_* dict json copy schema schema_json parse_obj parse_raw parse_file validate construct
        from_orm update_forward_refs settings_customise_sources _settings_* _build_values _iter
        _calculate_keys _copy_and_set_values _get_value _init_private_attributes _decompose_class
        _enforce_dict_if_root _check_frozen _setattr_handler
    """,
)

SQLALCHEMY = Framework(
    name="SQLAlchemy",
    passive_calls="sqlalchemy.select sqlalchemy.insert sqlalchemy.update sqlalchemy.delete",
    method_decorators="sqlalchemy.orm.validates sqlalchemy.ext.hybrid.* sqlalchemy.*.declared_attr",
    registering_decorators="listens_for validates reconstructor declared_attr compiles",
)

ALEMBIC = Framework(
    name="Alembic",
    packages="alembic flask_migrate",
    conventions=(
        loads("env.py"),
        loads("**/versions/**/*.py", "*revision branch_labels depends_on upgrade* downgrade*"),
    ),
)

CELERY = Framework(
    name="Celery",
    packages="celery",
    conventions=(runs("tasks.py **/tasks/__init__.py"), loads("celery{,_}config.py")),
    applications="celery.Celery",
    registering_decorators="task shared_task periodic_task",
)

CLICK = Framework(
    name="click",
    pure_calls="click.Choice click.Path click.File click.*Range typer.Option typer.Argument",
    registering_decorators="command group callback result_callback",
)

SCRAPY = Framework(
    name="Scrapy",
    packages="scrapy",
    conventions=(loads("**/spiders/**/*.py"),),
    methods="open_spider close_spider from_crawler",
)

HOME_ASSISTANT = Framework(
    name="Home Assistant",
    packages="homeassistant",
    conventions=(loads("**/custom_components/*/*.py"),),
)

OTHER_TOOLS = Framework(
    name="other tools",
    conventions=(
        loads("{setup,conf,noxfile,fabfile,dodo,locustfile,hatch_build,__manifest__}.py /tasks.py"),
        loads("*settings.py *settings_*.py **/settings/**/*.py"),
        loads("jupyter_*_config.py hook-*.py"),
    ),
    applications="""
        airflow.DAG airflow.*.DAG dagster.Definitions modal.App aws_cdk.App marimo.App
        fastmcp.FastMCP mcp.server.*FastMCP
    """,
    pure_calls="attr.ib attr*.field structlog.get_logger",
    plain_decorators="attr.s attr*.define attr*.frozen",
    hooks="*load_ipython_extension _jupyter_* *load_jupyter_* bl_info root_agent",
    methods="""
        fit transform fit_transform inverse_transform predict predict_proba score get_params
        set_params forward state_dict load_state_dict keyframes on_?*
    """,
)
