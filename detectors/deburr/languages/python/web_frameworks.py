"""The tables of web frameworks, and of the hosts that run them."""

from deburr.languages.python.framework import Framework, loads, runs

DJANGO = Framework(
    name="Django",
    packages="django rest_framework",
    markers="manage.py apps.py",
    conventions=(
        runs("{admin,models}.py **/{admin,models}/__init__.py"),
        loads("apps.py **/apps/__init__.py", "*Config *Config.ready"),
        loads("urls.py **/urls/__init__.py", "urlpatterns app_name handler[45]0[0-9]"),
        loads("**/management/commands/[!_]*.py", "Command"),
        loads("**/templatetags/*.py", "register"),
        loads("**/migrations/[0-9]*.py", "Migration"),
        loads("**/formats/*/formats.py"),
        # Well-known apps import these from every other app.
        runs("{tasks,wagtail_hooks,search_indexes,translation,documents,lookups,rules}.py"),
        loads("cms_{apps,config,menus,plugins,toolbars,wizards}.py"),
        loads("dynamic_preferences_registry.py"),
    ),
    applications="django.core.?sgi.get_?sgi_application",
    pure_calls="django.utils.translation.*gettext_lazy django.urls.reverse_lazy",
    registering_decorators="receiver register simple_tag inclusion_tag",
    names="urlpatterns app_name handler[0-9][0-9][0-9] default_app_config",
    methods="""
        authenticate aauthenticate get_user has_perm has_module_perms get_all_permissions
        get_user_permissions get_group_permissions with_perm to_python to_url deconstruct
        db_for_read db_for_write allow_relation allow_migrate process_* get_help_text
        password_changed resolve_expression contribute_to_class as_sql
    """,
)

REST_FRAMEWORK = Framework(
    name="Django REST framework",
    packages="rest_framework",
    registering_decorators="action",
    methods="""
        authenticate_header has_permission has_object_permission filter_queryset allow_request
        get_schema_* get_paginated_response* paginate_queryset
    """,
)

FLASK = Framework(
    name="Flask",
    packages="flask quart",
    applications="flask.Flask quart.Quart",
    registering_decorators="""
        route get post put patch delete errorhandler app_errorhandler before_request after_request
        before_app_request after_app_request teardown_request teardown_appcontext context_processor
        app_context_processor shell_context_processor template_filter template_global template_test
        app_template_filter app_template_global url_defaults url_value_preprocessor user_loader
    """,
    factories="create_app make_app",
    names="app application",
    methods="get_id is_active is_anonymous is_authenticated",
)

FASTAPI = Framework(
    name="FastAPI",
    packages="fastapi starlette",
    applications="fastapi.FastAPI starlette.applications.Starlette",
    pure_calls="""
        fastapi.Depends fastapi.Security fastapi.Query fastapi.Path fastapi.Body fastapi.Header
        fastapi.Cookie fastapi.Form fastapi.File fastapi.HTTPException fastapi.security.*
    """,
    passive_calls="fastapi.Depends fastapi.Security",
    registering_decorators="""
        get post put patch delete head options websocket api_route middleware on_event
        exception_handler
    """,
    factories="create_app make_app get_app create_application get_application",
    names="app",
)

OTHER_SERVERS = Framework(
    name="WSGI and ASGI servers",
    main_files="*[aw]sgi.py",
    conventions=(loads("*[aw]sgi.py gunicorn*.py"),),
    applications="""
        sanic.Sanic litestar.Litestar chalice.Chalice azure.functions.FunctionApp bottle.Bottle
        falcon.App falcon.asgi.App aiohttp.web.Application dash.Dash reflex.App mangum.Mangum
    """,
    names="app application handler lambda_handler includeme",
)

VERCEL = Framework(
    name="Vercel",
    markers="vercel.json",
    main_files="/api/**/[!_]*.py",
    conventions=(loads("/api/**/[!_]*.py", "app handler Handler"),),
)

STREAMLIT = Framework(
    name="Streamlit",
    packages="streamlit",
    main_files="streamlit_app.py Home.py",
    conventions=(runs("**/pages/*.py"),),
)
