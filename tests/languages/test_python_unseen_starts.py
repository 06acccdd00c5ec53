import pytest

from support.annotated import check

CASES = {
    "started by a README's command, by .flaskenv, or by a host that knows the file's name": """
        #- tools/run.py
        import web
        web.ping()
        #- web.py
        def ping(): ...
        def for_uvicorn(): ...
        def for_flask(): ...
        #- README.md
        Run `uvicorn --factory web:for_uvicorn`.
        #- .flaskenv
        FLASK_APP=web:for_flask
        #- main.py
        #- resize/main.py
        def resize(request): ...
    """,
    "a module that only gathers models for their base to see": """
        import every_table
        print(every_table.Base)
        #- every_table.py
        from base import Base
        from orders import Order
        #- base.py
        from sqlalchemy.orm import declarative_base
        Base = declarative_base()
        #- orders.py
        from base import Base
        class Order(Base): ...
    """,
}


@pytest.mark.parametrize("name", CASES)
def test_nothing_is_reported(name):
    check(CASES[name])
