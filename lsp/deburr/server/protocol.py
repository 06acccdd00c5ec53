"""Validates JSON-RPC messages, and answers with a proper error where pygls would not."""

import json
import logging
from collections.abc import Callable
from typing import Any

from lsprotocol import types
from pygls.exceptions import (
    JsonRpcException,
    JsonRpcInvalidParams,
    JsonRpcInvalidRequest,
    JsonRpcMethodNotFound,
    JsonRpcParseError,
    JsonRpcServerNotInitialized,
)
from pygls.protocol import LanguageServerProtocol

# These bypass pygls, which would leak a copy of each document and a future for each keystroke, and
# can't cancel a command.
_HANDLED_HERE = (
    types.TEXT_DOCUMENT_DID_OPEN,
    types.TEXT_DOCUMENT_DID_CHANGE,
    types.TEXT_DOCUMENT_DID_CLOSE,
    types.WORKSPACE_EXECUTE_COMMAND,
    types.EXIT,
)
_log = logging.getLogger(__name__)


class StrictProtocol(LanguageServerProtocol):
    initialized = False

    @property
    def shut_down(self) -> bool:
        return self._shutdown

    def _get_handler(self, feature_name: str) -> Callable[[Any], Any]:
        if feature_name in _HANDLED_HERE:
            handler: Callable[[Any], Any] = self.fm.features[feature_name]
            return handler
        return super()._get_handler(feature_name)

    def receive(self, body: bytes) -> None:
        try:
            data = json.loads(body)
        except (ValueError, RecursionError) as error:
            self._refuse(None, JsonRpcParseError(f"not JSON: {error}"))
            return
        if not _is_message(data):
            identifier = data.get("id") if isinstance(data, dict) else None
            self._refuse(identifier, JsonRpcInvalidRequest("not a JSON-RPC 2.0 message"))
        elif "method" not in data:
            self._take_answer(data)
        else:
            try:
                self._check_turn(data["method"])
                self.handle_message(self._structured(data))
            except JsonRpcException as error:
                if "id" in data:
                    self._refuse(data["id"], error)
                elif not isinstance(error, JsonRpcMethodNotFound):
                    _log.warning("%s was ignored: %s", data["method"], error)

    def _check_turn(self, method: str) -> None:
        if method == types.EXIT:
            return
        if self.shut_down:
            raise JsonRpcInvalidRequest("the server has been shut down")
        if method == types.INITIALIZE and self.initialized:
            raise JsonRpcInvalidRequest("the server is already initialized")
        if method != types.INITIALIZE and not self.initialized:
            raise JsonRpcServerNotInitialized("`initialize` must come first")

    def _structured(self, data: dict[str, Any]) -> Any:  # noqa: ANN401
        method = data["method"]
        if method not in (*self.fm.features, *self.fm.builtin_features, types.CANCEL_REQUEST):
            raise JsonRpcMethodNotFound.of(method)
        if ("id" in data) != (self.get_result_type(method) is not None):
            raise JsonRpcInvalidRequest(f"{method} takes {'no' if 'id' in data else 'an'} id")
        try:
            return self._converter.structure(data, self.get_message_type(method) or dict)
        except Exception as error:
            raise JsonRpcInvalidParams(f"bad parameters for {method}") from error

    def _take_answer(self, data: dict[str, Any]) -> None:
        try:
            self.handle_message(self.structure_message(data))
        except JsonRpcException as error:
            # Fail the pending request, or its sender would wait for ever.
            self._handle_response(data["id"], None, error.to_response_error())

    def _refuse(self, identifier: object, error: JsonRpcException) -> None:
        known = identifier if _is_id(identifier) else None
        answer = {"code": error.code, "message": error.message}
        self._send_data({"jsonrpc": "2.0", "id": known, "error": answer})


def _is_id(value: object) -> bool:
    return type(value) in (int, str)


def _is_message(data: object) -> bool:
    match data:
        case {"jsonrpc": "2.0", "method": str(), **rest}:
            return _is_id(rest.get("id", 0))
        case {"jsonrpc": "2.0", "id": identifier, **rest} if "method" not in rest:
            # An error may have no id, and must get no answer.
            return ("error" in rest and identifier is None) or (
                _is_id(identifier) and ("result" in rest or "error" in rest)
            )
    return False
