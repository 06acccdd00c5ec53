import pytest

from support.annotated import check_only, fixed, snapshot_of

LATE = """#- web.py
from flask import Flask
app = Flask(__name__)
@app.route("/")
def home(): ...
if __name__ == "__main__":
    app.run()
@app.route("/tides")
def tides(): ...%s
"""
ROUTER = """#- orders.py
from fastapi import APIRouter
router = APIRouter()%s
@router.get("/orders")
def orders(): ...
#- main.py
from fastapi import FastAPI
import orders
app = FastAPI()
%s
"""


def test_a_route_below_the_start_of_the_server():
    check_only("unregistered-route", LATE % "  # <- unregistered-route tides")


def test_a_server_that_imports_the_file_sees_every_route():
    check_only("unregistered-route", LATE % "" + "#- Procfile\nweb: gunicorn web:app\n")


def test_a_late_route_is_not_deleted():
    assert b"def tides" in fixed((LATE % "").partition("\n")[2])


def test_a_router_that_nothing_includes():
    expected = "  # <- unregistered-route router ?"
    check_only("unregistered-route", ROUTER % (expected, "# app.include_router(orders.router)"))


@pytest.mark.parametrize(
    "use",
    [
        "app.include_router(orders.router)",
        "for module in (orders,): app.include_router(module.router)",
        "from orders import router as r\napp.include_router(r)",
    ],
)
def test_a_router_that_may_be_included(use):
    check_only("unregistered-route", ROUTER % ("", use))


def test_an_express_router():
    check_only(
        "unregistered-route",
        """
        #- package.json
        {"dependencies": {"express": "5"}, "scripts": {"start": "node server.js"}}
        #- server.js
        import express from "express";
        import { users } from "./routes.js";
        import "./routes.js";
        express().use(users).listen(80);
        #- routes.js
        import express, { Router } from "express";
        export const users = express.Router();
        export const orders = Router();  // <- unregistered-route orders ?
        users.get("/", () => {});
        orders.get("/", () => {});
    """,
    )


def test_a_start_that_a_docstring_shows_is_none():
    text = LATE.replace('if __name__ == "__main__":\n    app.run()', '"""\napp.run()\n"""')
    check_only("unregistered-route", text % "")


@pytest.mark.parametrize(
    ("use", "found"),
    [
        ("", ["router"]),
        ('const orders = require("./orders");', ["router"]),
        ('const orders = require("./orders");\napp.use(orders);', []),
        ('app.use("/orders", require("./orders"));', []),
        ('const orders = require("./orders");\nmodule.exports = { orders };', []),
        ('const orders = require("./orders");\napp.use((q, s) => orders.handle(q, s));', []),
    ],
)
def test_a_commonjs_router(use, found):
    files = {
        "package.json": '{"private": true, "main": "server.js", "dependencies": {"express": "4"}}',
        "server.js": f'const app = require("express")();\n{use}\napp.listen(1);\n',
        "orders.js": 'const express = require("express");\nconst router = express.Router();\n'
        'router.get("/", show);\nmodule.exports = router;\n',
    }
    findings = snapshot_of(files, ["unregistered-route"]).findings
    assert [one.symbol for one in findings if one.detector == "unregistered-route"] == found


def test_a_stand_in_for_a_router_that_fails_to_import():
    check_only(
        "unregistered-route",
        """
        import api
        #- api.py
        from flask import Blueprint
        try:
            from shop_routes import routes
        except ImportError:
            routes = Blueprint("api", __name__)
            @routes.route("/")
            def broken(): ...
        """,
    )
