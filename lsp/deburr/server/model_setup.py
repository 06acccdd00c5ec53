"""Takes the model's settings from the editor. Workers inherit them through the environment."""

import os

from deburr.core.errors import DeburrError
from deburr.model.settings import ModelSettings
from deburr.server.options import ModelOptions
from deburr.server.sessions import Sessions


def adopt(options: ModelOptions) -> None:
    _export(
        ModelSettings(model=options.name, small_model=options.small_name, base_url=options.base_url)
    )


async def set_key(sessions: Sessions, key: str) -> None:
    """It lasts as long as the server, and is stored nowhere."""
    if not key.strip():
        raise DeburrError("the key is empty, so nothing was changed")
    _export(ModelSettings(api_key=key.strip()))


def _export(settings: ModelSettings) -> None:
    if not all(value.isprintable() for value in settings.variables.values()):
        raise DeburrError("the key or a model setting contains an invalid character")
    os.environ.update(settings.variables)
