import pytest

from deburr.model.secrets import Secrets
from support.annotated import snapshot_of


@pytest.mark.parametrize("comment", ["", "  # nosec", "  # noqa: S105", "  # noqa"])
def test_a_secret_is_withheld_whatever_comment_waives_its_finding(comment):
    value = "".join(["q7Lm", "Zx92", "Tr4b", "Wk81"])
    code = f'DB_PASSWORD = "{value}"{comment}\n'
    assert value not in Secrets(snapshot_of({"main.py": code})).hidden(code)
