"""A fault of the set-up stops the run and blocks nothing. A fault of one request does not."""

import json
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from deburr.ledger.ledger import read_ledger
from deburr.model import client
from deburr.model.client import Model
from deburr.model.errors import UnavailableError
from deburr.model.goal.reader import ConditionSpec
from deburr.model.structured import schema_of
from deburr.system.stopping import Stopper
from support.goals import run
from support.model_server import Reply, approve, code
from support.projects import TANGLE, UNTANGLED

REJECTED = Reply("unknown field cache_control", status=400)


@pytest.fixture
def claude(model, monkeypatch):
    monkeypatch.setattr(client, "FIRST_PAUSE_SECONDS", 0)
    return Model.configured(10**6)


@pytest.mark.parametrize(
    ("fixer", "judge", "says"),
    [
        (REJECTED, approve(), "unknown field"),
        (Reply(page="<html>Sign in</html>"), approve(), "proxy"),
        (code(UNTANGLED), Reply("Looks fine to me."), "structured output"),
    ],
)
def test_a_constant_fault_stops_the_run_and_fails_doctor(project, model, fixer, judge, says):
    model.is_set_up = False
    model.replies, model.verdicts, model.small_replies = [fixer], [judge], [judge]
    ran = run(project.write(TANGLE))
    assert ran.outcome == "blocked" and says in ran.reason
    assert not read_ledger(project.root).plan.blocked
    done = project.run("doctor", status=None)
    assert done.returncode and says in done.stdout


def test_a_missing_proxy_package_stops_the_run(project, model, monkeypatch):
    monkeypatch.setitem(sys.modules, "socksio", None)
    monkeypatch.setenv("all_proxy", model.url.replace("http", "socks5"))
    ran = run(project.write(TANGLE))
    assert ran.outcome == "blocked" and "socks" in ran.reason


def test_one_rejected_request_is_only_an_attempt(project, model):
    model.replies = [REJECTED, code(UNTANGLED)]
    assert run(project.write(TANGLE)).outcome == "met" and len(model.probes) == 1


def test_a_judge_that_is_cut_off_is_asked_again_and_blocks_nothing(project, model):
    cut_off = replace(approve(), stop_reason="max_tokens")
    model.replies, model.verdicts = [code(UNTANGLED)], [cut_off]
    run(project.write(TANGLE))
    assert not read_ledger(project.root).plan.blocked
    model.requests.clear(), model.judged.clear()
    model.verdicts = [cut_off, approve()]
    assert run(project).outcome == "met" and len(model.requests) == 1
    assert model.judged[0]["max_tokens"] >= 16_000


def test_the_server_decides_on_a_retry(model, claude):
    model.replies = [replace(REJECTED, headers={"x-should-retry": "true"}), Reply("done")]
    assert claude.ask("s", "p", Stopper()) == "done"
    model.replies = [Reply(status=500, headers={"x-should-retry": "false"})]
    with pytest.raises(UnavailableError):
        claude.ask("s", "p", Stopper())
    assert len(model.requests) == 3


def test_thinking_counts_in_a_broken_stream(model, claude):
    model.replies = [Reply("hm " * 3000, is_thought=True, error="overloaded_error"), Reply()]
    claude.ask("s", "p", Stopper())
    assert claude.tokens >= 3000


def test_every_field_of_a_structured_reply_is_required():
    schema = schema_of(ConditionSpec)
    inner = schema["properties"]["findings"]["items"]
    assert "protect" in schema["required"]
    assert all(one["required"] == list(one["properties"]) for one in (schema, inner))


def test_the_sdk_finds_a_profile(model, monkeypatch):
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    assert Model.configured(10**6) is None
    files = {
        "configs": {"authentication": {"type": "user_oauth"}},
        "credentials": {"type": "oauth_token", "access_token": "of-the-profile"},
    }
    for folder, content in files.items():
        file = Path.home() / ".config/anthropic" / folder / "default.json"
        file.parent.mkdir(parents=True)
        file.write_text(json.dumps(content))
        file.chmod(0o600)
    Model.configured(10**6).ask("s", "p", Stopper())
    assert model.keys == ["of-the-profile"]
