"""The client and each fault, through the real SDK."""

import threading
from concurrent.futures import ThreadPoolExecutor
from typing import Annotated, Literal

import pytest
from msgspec import Meta, Struct

from deburr.core.errors import DeburrError, RefusedError
from deburr.model import client
from deburr.model.client import Model
from deburr.model.errors import (
    CutOffError,
    ModelBlockedError,
    OutOfTokensError,
    ProtocolError,
    TooLongError,
    UnavailableError,
)
from deburr.model.settings import ModelSettings
from deburr.model.tools import reading_tools
from deburr.system.stopping import CancelledError, OutOfTimeError, Stopper
from support.annotated import snapshot_of
from support.model_server import Reply, answer, tool_call

KEY = "a-key-4711"


class Note(Struct):
    kind: Literal["name", "shape"]
    line: Annotated[int, Meta(ge=1)]


class Notes(Struct):
    notes: list[Note]
    summary: str | None = None


@pytest.fixture
def claude(model, monkeypatch):
    monkeypatch.setattr(client, "FIRST_PAUSE_SECONDS", 0)
    return Model.configured(10**6, ModelSettings(api_key=KEY))


def test_both_models_share_the_budget_and_have_their_own_price(model, claude):
    model.replies, model.small_replies = [Reply("large")], [Reply("small")]
    asked = [claude.ask("s", "p", Stopper(), small=small) for small in (False, True)]
    assert (asked, claude.tokens, model.keys) == (["large", "small"], 300, [KEY, KEY])
    assert claude.cost == pytest.approx((200 + 500 + 10 + 25) / 1e6)
    assert model.requests[0]["system"][0]["cache_control"] == {"type": "ephemeral"}
    assert KEY not in repr(claude.settings)


@pytest.mark.parametrize(("prices", "cost"), [("", None), ("a=1/1, mine = 10/20", 0.002)])
def test_the_price_of_another_model_is_a_setting(model, prices, cost):
    claude = Model.configured(10**6, ModelSettings(model="mine", prices=prices))
    claude.ask("s", "p", Stopper())
    assert (model.requests[0]["model"], claude.cost) == ("mine", cost)


def test_a_malformed_price_is_named():
    with pytest.raises(DeburrError, match="mine=cheap"):
        Model.configured(1, ModelSettings(prices="mine=cheap"))


def test_threads_stay_within_the_budget_together(model):
    claude = Model.configured(1200)

    def spend(_):
        with pytest.raises(OutOfTokensError):
            while True:
                claude.ask("s", "p", Stopper())

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(spend, range(4)))
    assert 750 <= claude.tokens == 150 * len(model.requests) <= 1200


def test_a_structured_answer_is_validated(model, claude):
    model.replies = [answer(notes=[{"kind": "name", "line": line}]) for line in (3, 0)]
    assert claude.ask_for(Notes, "s", "p", Stopper()) == Notes([Note("name", 3)])
    note = model.requests[0]["output_config"]["format"]["schema"]["properties"]["notes"]["items"]
    assert note["additionalProperties"] is False and "minimum" not in note["properties"]["line"]
    with pytest.raises(RefusedError, match="not the JSON"):
        claude.ask_for(Notes, "s", "p", Stopper())


def test_tools_read_source_files_alone_for_a_bounded_number_of_steps(model, claude):
    files = {"main.py": "print(1)\n", "private/a.py": "print(2)\n"}
    tools = reading_tools(snapshot_of(files, exclude=("private/",)))
    model.replies = [
        tool_call("read_file", path="main.py"),
        tool_call("read_file", path="private/a.py"),
        tool_call("search", text="print"),
        tool_call("list_files"),
    ]
    with pytest.raises(RefusedError, match="tool_use"):
        claude.ask_for(Notes, "s", "p", Stopper(), tools=tools, steps=4)
    last = model.requests[-1]
    assert (len(model.requests), last["tool_choice"]) == (5, {"type": "none"})
    assert [turn["content"][0]["content"] for turn in last["messages"][2::2]] == [
        "1: print(1)\n2: ",
        "private/a.py is not a source file that may be read",
        "main.py:1: print(1)",
        "main.py",
    ]


@pytest.mark.parametrize(
    ("reply", "fault", "says"),
    [
        (Reply(f"bad key {KEY}", status=401), ModelBlockedError, "ANTHROPIC_API_KEY"),
        (Reply(status=402), ModelBlockedError, "billing"),
        (Reply(status=403), ModelBlockedError, "permissions"),
        (Reply(status=404), ModelBlockedError, "DEBURR_MODEL"),
        (Reply("You have reached your API usage limits", status=400), ModelBlockedError, "limit"),
        (Reply(status=429, error_code="enforced_spend_limit_reached"), ModelBlockedError, "limit"),
        (Reply(error="billing_error"), ModelBlockedError, "credit"),
        (Reply(error="authentication_error"), ModelBlockedError, "ANTHROPIC_API_KEY"),
        (Reply("prompt is too long: 9 > 8", status=400), TooLongError, "too long"),
        (Reply(status=413), TooLongError, "too long"),
        (Reply(stop_reason="model_context_window_exceeded"), TooLongError, "too long"),
        (Reply(f"no use for {KEY}", status=400), ProtocolError, r"400: no use for \[key\]"),
        (Reply(stop_reason="max_tokens"), CutOffError, "length limit"),
        (Reply(stop_reason="refusal"), RefusedError, "declined"),
        (Reply(stop_reason="pause_turn"), RefusedError, "not complete"),
        (Reply("half", stop_reason=None), RefusedError, "not complete"),
        (Reply("on " * 1_400_000), RefusedError, "exceeded the requested length"),
        (Reply(page="<html>Sign in</html>"), ProtocolError, "proxy"),
    ],
)
def test_a_fault_that_no_retry_mends_is_not_retried(model, claude, reply, fault, says):
    model.replies = [reply]
    with pytest.raises(fault, match=says) as raised:
        claude.ask("s", "p", Stopper())
    assert len(model.requests) == 1 and raised.type is fault
    assert KEY not in str(raised.value) and raised.value.__context__ is None


@pytest.mark.parametrize(
    "reply",
    [
        *(Reply(status=status) for status in (429, 500, 529)),
        Reply(error="overloaded_error"),
        Reply("long " * 500, cut=True),
    ],
)
def test_a_passing_fault_is_retried(model, claude, reply):
    model.replies = [reply, reply, Reply("done")]
    assert claude.ask("s", "p", Stopper()) == "done"


def test_an_outage_that_lasts_needs_a_person(model, claude):
    model.replies = [Reply(status=503)]
    for fault in [UnavailableError] * 3 + [ModelBlockedError]:
        with pytest.raises(fault, match="503"):
            claude.ask("s", "p", Stopper())


def test_the_time_bound_ends_a_long_retry_after(model, claude):
    model.replies = [Reply(), Reply(status=429, headers={"retry-after": "3600"})]
    claude.ask("s", "p", Stopper())
    with pytest.raises(OutOfTimeError):
        claude.ask("s", "p", Stopper(0.5))
    assert len(model.requests) <= 2


def test_a_cancel_interrupts_a_call(model, claude):
    stop, never = Stopper(), Reply(held=threading.Event())
    model.replies = [lambda prompt: stop.cancel() or never, never]
    with pytest.raises(CancelledError):
        claude.ask("s", "p", stop)


def test_a_broken_stream_is_paid_for(model, claude):
    model.replies = [Reply("x" * 3000, stop_reason=None)]
    with pytest.raises(RefusedError):
        claude.ask("s", "p", Stopper())
    assert claude.tokens == 1100
