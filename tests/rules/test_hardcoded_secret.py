import random
import string

import msgspec
import pytest

from support.annotated import check, check_only, snapshot_of

ON = ("hardcoded-secret",)
# Made at run time, so that no scanner takes this file for a leak.
NOISE = "".join(random.Random(1).choices(string.ascii_letters + string.digits, k=36))
WORD = "plum" + "Tree41"


@pytest.mark.parametrize(
    ("line", "symbol", "value"),
    [
        ('x = API_KEY = "%s"', "API_KEY", NOISE),
        ('x = connect(user="ann", password="%s")', "password", WORD),
        ('x = {"client_secret": "%s"}', "client_secret", NOISE),
        ('x = os.getenv("JWT_SECRET", "%s")', "x", NOISE),
        ('x = "postgres://ann:%s@db.shop.io/orders"', "x", WORD),
        ('x = {"Authorization": "Bearer %s"}', "Authorization", NOISE),
        ('x = Client("%s")', "x", f"ghp_{NOISE}"),
        ('x = 1\n# API_KEY = "%s"', "API_KEY", NOISE),
        ('def x(password="%s"): ...', "password", WORD),
        ('x = 1\n# x = login(password="%s")\nx = Client(token="%s")', "token", NOISE),
    ],
)
def test_a_secret_is_found_and_kept_nowhere(line, symbol, value):
    snapshot = snapshot_of({"main.py": line.replace("%s", value) + "\nprint(x)\n"}, ON)
    [found] = [f for f in snapshot.findings if f.detector in ON]
    assert (found.symbol, found.shown) == (symbol, True)
    assert value.encode() not in msgspec.json.encode((snapshot.findings, snapshot.facts))


def test_stand_ins_and_labels_are_spared():
    check(
        f"""
        import os
        x = dict(
            api_key="your-api-key-here",
            password="Password",
            secret_key=os.environ["SECRET_KEY"],
            token="access_token",
            cache_key="{NOISE}",
            public_key="{NOISE}",
            password_label="Enter-pass-2",
            url="postgres://user:password@localhost/db",
            routes={{"/hooks/:secret": "hooks#handle_request"}},
            example={{"password": "{WORD}"}},
        )
        y = dict(password="{WORD}")  # noqa: S106
        print(x, y)
        """,
        also=ON,
    )


def test_tests_are_held_to_known_formats_only():
    check(f"""
        #- test_login.py
        print(dict(password="{WORD}"))
        print(dict(key="ghp_{NOISE}"))  # <- hardcoded-secret key
    """)


def test_other_languages():
    check(f"""
        #- main.ts
        export const apiKey: string = env.KEY || "{NOISE}";  // <- hardcoded-secret apiKey ?
        #- go.mod
        module m
        #- main.go
        package main
        const dbPassword = "{WORD}"  // <- hardcoded-secret dbPassword ?
        func main() {{ println(dbPassword) }}
        #- src/lib.rs
        pub const API_TOKEN: &str = "{NOISE}";  // <- hardcoded-secret API_TOKEN ?
    """)


def test_a_token_that_is_named_as_a_mock_is_spared_only_in_tests():
    check(f"""
        print(dict(mock_token="ghp_{NOISE}"))  # <- hardcoded-secret mock_token
        #- test_login.py
        print(dict(mock_token="ghp_{NOISE}"))
    """)


@pytest.mark.parametrize(("end", "count"), [("...", 0), ("\n" + "Qk2w" * 16, 1)])
def test_a_private_key_that_is_cut_short_is_a_hint(end, count):
    edge = "-----%s PRIVATE " + "KEY-----"
    text = f"show(`{edge % 'BEGIN'}\n{'MIIx' * 12}{end}\n{edge % 'END'}`);\n"
    findings = snapshot_of({"form.js": text}, ["hardcoded-secret"]).findings
    assert sum(finding.detector == "hardcoded-secret" for finding in findings) == count


def test_sample_users_and_a_server_s_stock_password_are_no_secrets():
    check_only(
        "hardcoded-secret",
        """
        #- seed_demo.py
        PASSWORD = "plum-Tree-41"
        URL = "postgresql://me:plum-Tree-41@db.shop.io/a"  # <- hardcoded-secret URL ?
        #- settings.py
        USDT_TOKEN = "TR7NHqjeKQxGTCi8q8ZY4pL8otSzgjLj6t"
        MINIO_SECRET_KEY = "minioadmin123"
        PASSWORD = "plum-Tree-41"  # <- hardcoded-secret PASSWORD ?
        """,
    )


def test_a_file_of_mocks_holds_no_password():
    check_only(
        "hardcoded-secret",
        """
        #- shop_mock.py
        PASSWORD = "plum-Tree-41"
        #- shop.py
        PASSWORD = "plum-Tree-41"  # <- hardcoded-secret PASSWORD ?
        """,
    )


def test_a_check_for_the_default_signing_key():
    check_only(
        "hardcoded-secret",
        """
        if settings.SECRET_KEY == "plum-tree-in-bloom":
            warn()
        SECRET_KEY = "plum-tree-in-bloom"  # <- hardcoded-secret SECRET_KEY ?
        """,
    )
