"""Each framework's table: what it reaches is alive, and what lies beside that is still found."""

import pytest

from support.annotated import check, snapshot_of, split_files

CASES = {
    "Django": """
        #- manage.py
        import os
        from django.core.management import execute_from_command_line
        os.environ.setdefault("DJANGO_SETTINGS_MODULE", "site_config.live")
        execute_from_command_line()
        #- site_config/common.py
        INSTALLED_APPS = ["shop"]
        TIME_ZONE = "UTC"
        #- site_config/live.py
        from .common import *
        MIDDLEWARE = ["shop.middleware.Timing"]
        #- site_config/urls.py
        from django.urls import path
        from shop import views
        from shop.views import missing as handler404
        urlpatterns = [path("", views.home)]
        #- shop/__init__.py
        #- shop/apps.py
        from django.apps import AppConfig
        class ShopConfig(AppConfig):
            def ready(self):
                from . import signals
        #- shop/signals.py
        from django.dispatch import receiver
        @receiver(None)
        def on_save(): ...
        #- shop/middleware.py
        class Timing:
            def process_view(self): ...
        #- shop/models.py
        from django.db import models
        def cover_path(): ...
        def spare(): ...  # <- dead-code spare
        class Book(models.Model):
            def get_absolute_url(self): ...
        #- shop/migrations/0001_initial.py
        import shop.models
        operations = [shop.models.cover_path]
        #- shop/views.py
        def home(): ...
        def missing(): ...
        def unrouted(): ...  # <- dead-code unrouted
        #- shop/templatetags/money.py
        from django import template
        register = template.Library()
        @register.filter
        def euros(): ...
        def cents(): ...  # <- dead-code cents
        #- shop/management/commands/restock.py
        from shop.restocking import Command
        LIMIT = 3  # <- dead-code LIMIT
        #- shop/restocking.py
        from django.core.management import BaseCommand
        class Command(BaseCommand):
            def add_arguments(self): ...
        #- shop/wagtail_hooks.py
        MENU = dict()  # <- dead-code MENU
        #- shop/tests_checkout.py
        def helper(): ...
        #- shop/leftover.py
        def old(): ...  # <- orphan-file leftover.py ?
    """,
    "Django REST framework": """
        #- manage.py
        print("up")
        #- api/urls.py
        from api.views import Books
        urlpatterns = [Books]
        #- api/views.py
        from rest_framework import decorators, serializers, viewsets
        from api.prices import Price
        class Owner:
            def has_object_permission(self): ...
        class PriceSerializer(serializers.Serializer):
            gross = serializers.IntegerField()
            def get_label(self): ...
        class Books(viewsets.ViewSet):
            permission_classes = [Owner]
            @decorators.action(detail=True)
            def price(self):
                return PriceSerializer(Price()).data
        #- api/prices.py
        class Price:
            @property
            def gross(self): ...
            def _net(self): ...  # <- dead-code Price._net
    """,
    "Flask": """
        #- blog/__init__.py
        from flask import Flask
        from .posts import pages
        def create_app():
            app = Flask(__name__)
            app.config.from_object("blog.config")
            app.register_blueprint(pages)
            @app.errorhandler(404)
            def missing(error): ...
            return app
        #- blog/config.py
        PER_PAGE = 20
        #- blog/posts.py
        from flask import Blueprint
        pages = Blueprint("posts", __name__)
        class Post:
            def teaser(self): ...
            def _spare(self): ...  # <- dead-code Post._spare
        @pages.route("/")
        def index(): return Post()
        @pages.app_template_filter()
        def shout(): ...
        def unrouted(): ...  # <- dead-code unrouted
        #- blog/templates/index.html
        {{ post.teaser() }}
    """,
    "FastAPI": """
        #- web.py
        from fastapi import Depends, FastAPI
        from store import Store
        api = FastAPI()
        api.state.store = Store()
        def user(): ...
        def admin(who=Depends(user)): ...  # <- dead-code admin
        @api.get("/")
        def index(who=Depends(user), store=Depends(Store)): return store.count()
        @api.exception_handler(KeyError)
        def missing(): ...
        #- store.py
        class Store:
            def count(self): ...
            def purge(self): ...  # <- dead-code Store.purge ?
    """,
    "pytest": """
        import store
        store.Store()
        #- store.py
        class Store:
            def purge(self): ...  # <- dead-code Store.purge ?
        import requests as requests
        def tested(): ...
        #- conftest.py
        pytest_plugins = ["qa.plugin"]
        #- qa/plugin.py
        import pytest
        def pytest_addoption(parser): ...
        @pytest.fixture(autouse=True)
        def clock(): ...
        #- qa/check_store.py
        import pytest, store
        from unittest.mock import Mock
        @pytest.mark.slow
        def test_store(): store.tested(Mock(spec=store.Store))
    """,
    "Pydantic": """
        from pydantic import BaseModel, Field, field_validator
        class Row:
            @property
            def initials(self): ...
        class Person(BaseModel):
            initials: str
            @field_validator("initials")
            def upper(cls, value): ...
            def model_post_init(self, context): ...
            def _spare(self): ...  # <- dead-code Person._spare
        class Spare(BaseModel):  # <- dead-code Spare
            age: int = Field(gt=0)
            @field_validator("age")
            def adult(cls, value): ...
        def rows(): yield Row()
        Person.model_validate(next(rows()))
    """,
    "SQLAlchemy": """
        from db import Base
        import tables
        Base.metadata.create_all()
        #- db.py
        from sqlalchemy.orm import DeclarativeBase
        class Base(DeclarativeBase): ...
        #- tables.py
        from sqlalchemy import event, orm
        from db import Base
        class Order(Base):
            @orm.validates("total")
            def positive(self): ...
        @event.listens_for(Order, "before_insert")
        def stamp(): ...
        def spare(): ...  # <- dead-code spare
    """,
    "Alembic": """
        #- main.py
        #- schema/env.py
        from alembic import context
        from tables import metadata
        from orders import Order
        target_metadata = metadata
        context.configure(target_metadata)
        #- orders.py
        import sqlmodel
        class Order(sqlmodel.SQLModel, table=True): ...
        #- schema/versions/a1_first.py
        from tables import seed
        revision = "a1"
        down_revision = None
        def upgrade(): seed()
        def downgrade(): ...
        #- tables.py
        metadata = {}
        def seed(): ...
        def spare(): ...  # <- dead-code spare
    """,
    "Celery": """
        #- jobs/celery.py
        from celery import Celery
        queue = Celery(include=["jobs.nightly"])
        queue.autodiscover_tasks(related_name="chores")
        #- jobs/nightly.py
        from jobs.celery import queue
        @queue.task
        def sweep(): ...
        #- celeryconfig.py
        broker_url = "memory://"
        #- mail/__init__.py
        #- mail/chores.py
        def tidy(): ...
        #- mail/tasks.py
        from celery import shared_task
        @shared_task
        def send_all(): ...
        def spare(): ...  # <- dead-code spare
    """,
    "click": """
        import click
        @click.group()
        def cli(): ...
        @cli.command()
        @click.option("--level", callback=lambda: level())
        def build(): ...
        @cli.result_callback()
        def done(): ...
        def level(): ...
        def spare(): ...  # <- dead-code spare
        FORMATS = click.Choice(["a"])  # <- dead-code FORMATS
        cli()
    """,
    "files that a host finds by what they define": """
        #- main.py
        #- magic.py
        def load_ipython_extension(shell): ...
        def spare(): ...  # <- dead-code spare
        #- resize.py
        def main(event: dict, context): ...
        #- tools.py
        from fastmcp import FastMCP
        server = FastMCP()
        @server.tool()
        def search(): ...
    """,
    "an unknown decorator or base is a doubt": """
        import mystery
        @mystery.mark
        def marked(): return helper()
        def helper(): ...
        class Plugin(mystery.Base):
            def _any(self): ...
        def spare(): ...  # <- dead-code spare ?
    """,
    "a framework that is not in use loads nothing": """
        #- main.py
        #- shop/admin.py
        def a(): ...  # <- orphan-file admin.py ?
        #- shop/env.py
        def b(): ...  # <- orphan-file env.py ?
    """,
}


@pytest.mark.parametrize("name", CASES)
def test_framework(name):
    check(CASES[name])


def test_what_a_table_names_is_alive_and_not_merely_doubted():
    snapshot = snapshot_of(split_files(CASES["Django"]))
    known = {"ShopConfig", "urlpatterns", "register", "Command", "on_save", "home", "missing"}
    assert [f.symbol for f in snapshot.findings if f.symbol in known] == []
