"""The editor's initialization options and the user's preferences."""

from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from deburr.core.errors import DeburrError
from deburr.server.remedies import Names


class Preferences(Struct, frozen=True, rename="camel"):
    """These can change while the server runs."""

    code_lens: bool = False
    # The most findings that are published for files which are not open.
    max_unopened: Annotated[int, Meta(ge=0)] = 2000


class ModelOptions(Struct, frozen=True, rename="camel"):
    name: str = ""
    small_name: str = ""
    base_url: str = ""


class Options(Preferences, frozen=True):
    """The initialization options."""

    # The user does not trust the workspace: diagnostics only.
    restricted: bool = False
    # The editor does not reload a changed file by itself.
    announce_writes: bool = False
    announce_status: bool = False
    # The editor answers `deburr/input` and `deburr/showChanges`.
    dialogs: bool = False
    # If set, a run's summary ends with this text instead of buttons, which would steal focus.
    summary_hint: str = ""
    # The editor draws what `deburr/showSheet` sends.
    sheets: bool = False
    names: Names = Names()
    # Not a preference, since some editors let a repository change those.
    model: ModelOptions = ModelOptions()
    # The editor reports every change on disk, not just its own.
    watches_disk: bool = False
    # The editor gives up on a slow request, so a long command must not keep it waiting.
    answer_at_once: bool = False
    # The editor answers `window/showDocument`, although it does not declare so.
    shows_documents: bool = False


# By `clientInfo.name`: what no capability says.
KNOWN_CLIENTS = {
    "Eglot": Options(answer_at_once=True),
    "helix": Options(answer_at_once=True, shows_documents=True),
}


def updated(options: Options, given: object, kind: type[Preferences]) -> Options:
    """Takes over the keys of `kind` that are given."""
    if not isinstance(given, dict):
        return options
    keys = {field.encode_name for field in msgspec.structs.fields(kind)}
    merged = msgspec.to_builtins(options) | {key: given[key] for key in keys & given.keys()}
    try:
        return msgspec.convert(merged, Options)
    except msgspec.ValidationError as error:
        raise DeburrError(f"bad setting: {error}".replace("`$.", "`")) from error
