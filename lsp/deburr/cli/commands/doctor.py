"""`deburr doctor`."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

from deburr.cli.exit_status import ExitStatus
from deburr.cli.terminal import printable
from deburr.core.errors import RefusedError
from deburr.core.stop import Stop
from deburr.fix.checks.suggestions import suggested_checks
from deburr.model.client import Model
from deburr.model.conventions import conventions
from deburr.model.errors import ModelBlockedError
from deburr.model.settings import DEFAULT_ENDPOINT, ModelSettings
from deburr.system.stopping import OutOfTimeError, Stopper
from deburr.workspace import trust
from deburr.workspace.config import find_root, read_settings
from deburr.workspace.resolved_config import ResolvedConfig

DESCRIPTION = """\
Shows the checks, API key, endpoint and models that deburr would use, and sends
each model a one-word question. It sends no code, and exits 1 if a model does
not answer.
"""
EXAMPLES = """\
deburr doctor
"""


_TIMEOUT_SECONDS = 30
_TOKENS = 40_000


class _Line(NamedTuple):
    topic: str
    text: str
    failed: bool = False


def add_arguments(parser: ArgumentParser) -> None:
    """It takes no arguments."""


def run(arguments: Namespace) -> int:
    status = ExitStatus.OK
    for topic, text, failed in _diagnose(find_root(arguments.folder), Stopper()):
        if failed:
            text = f"FAILS: {text}"
            status = ExitStatus.FAILED
        print(printable(f"{topic:<13}{text}"))
    return status


def _diagnose(root: Path, stop: Stop) -> Iterator[_Line]:
    yield _Line("workspace", str(root))
    yield from _project(root)
    settings = ModelSettings().over_environment()
    variable = "ANTHROPIC_API_KEY" if settings.api_key else "ANTHROPIC_AUTH_TOKEN"
    none = "none, so only mechanical fixes are made; set ANTHROPIC_API_KEY in your environment"
    source = variable if settings.key else "the Anthropic SDK's profile or federated identity"
    has_credentials = settings.has_credentials
    yield _Line("key", f"from {source}" if has_credentials else none)
    yield _Line("endpoint", _without_login(settings.base_url or DEFAULT_ENDPOINT))
    for role, small in [("fixer", False), ("judge", True)]:
        name = settings.name(small=small)
        price = settings.price_list().get(name)
        cost = f"${price.input:g} in and ${price.output:g} out a million tokens" if price else ""
        yield _Line(role, f"{name}, {cost or 'of unknown price (set DEBURR_PRICES)'}")
        if has_credentials:
            error = _try_model(Model(settings, _TOKENS), stop, small=small)
            yield _Line("", error or "it answers", bool(error))


def _project(root: Path) -> Iterator[_Line]:
    settings = read_settings(root)
    for runnable in trust.configured(settings):
        state = (
            "not trusted; run `deburr trust`" if trust.untrusted(root, [runnable]) else "trusted"
        )
        yield _Line(runnable.kind, f"{runnable.describe().partition(' ')[2]}: {state}")
    if not trust.configured(settings, "check"):
        listed = ", ".join(f'"{command}"' for command in suggested_checks(root))
        example = f"; try checks = [{listed}]" if listed else ""
        yield _Line(
            "check", f"none, so the model makes only refactorings that deburr can verify{example}"
        )
    yield _Line(
        "conventions", ", ".join(conventions(root, ResolvedConfig(settings), (), 1000)) or "none"
    )


def _without_login(url: str) -> str:
    try:
        parts = urlsplit(url)
    except ValueError:
        return "not a URL"
    return parts._replace(netloc=parts.netloc.rpartition("@")[2], query="").geturl()


def _try_model(model: Model, stop: Stop, *, small: bool) -> str:
    try:
        # The judge's answers are always structured.
        model.check_set_up(Stopper(_TIMEOUT_SECONDS, stop), small=small, structured=small)
    except OutOfTimeError:
        return f"no complete answer arrived within {_TIMEOUT_SECONDS} seconds"
    except (RefusedError, ModelBlockedError) as error:
        return str(error)
    return ""
