"""The models, endpoint, key and prices. A repository can set none of them."""

import math
import os
import re
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct, structs

from deburr.core.errors import DeburrError

DEFAULT_MODEL = "claude-sonnet-5-6"
DEFAULT_SMALL_MODEL = "claude-haiku-5-5"
DEFAULT_ENDPOINT = "https://api.anthropic.com"

_VARIABLES = {
    "api_key": "ANTHROPIC_API_KEY",
    "auth_token": "ANTHROPIC_AUTH_TOKEN",
    "base_url": "ANTHROPIC_BASE_URL",
    "model": "DEBURR_MODEL",
    "small_model": "DEBURR_SMALL_MODEL",
    "prices": "DEBURR_PRICES",
}
_CREDENTIAL_VARIABLES = (
    "ANTHROPIC_PROFILE",
    "ANTHROPIC_CONFIG_DIR",
    "ANTHROPIC_FEDERATION_RULE_ID",
)


class Price(NamedTuple):
    """Dollars for a million tokens."""

    input: float
    output: float


_KNOWN_PRICES = {
    DEFAULT_MODEL: Price(2, 10),
    "claude-opus-5-6": Price(4, 20),
    DEFAULT_SMALL_MODEL: Price(0.1, 0.5),
}
_PRICE = re.compile(r"\s*(\S+?)\s*=\s*(\d*\.?\d+)\s*/\s*(\d*\.?\d+)\s*")


def _sdk_has_credentials() -> bool:
    """A profile, or a federated identity. The SDK is slow to import, so signs of one come first."""
    folders = (Path.home() / ".config/anthropic", Path(os.environ.get("APPDATA", "/"), "Anthropic"))
    if not (any(map(os.environ.get, _CREDENTIAL_VARIABLES)) or any(map(os.path.isdir, folders))):
        return False
    import anthropic

    try:
        return anthropic.default_credentials() is not None
    except anthropic.AnthropicError:
        # The first request says what is wrong with it.
        return True


class ModelSettings(Struct, frozen=True, kw_only=True, rename="camel"):
    """An empty field is not set."""

    api_key: str = ""
    auth_token: str = ""
    base_url: str = ""
    model: str = ""
    small_model: str = ""
    # `NAME=IN/OUT`, with commas between.
    prices: str = ""

    def __repr__(self) -> str:
        """Without the key."""
        return f"ModelSettings(model={self.model!r}, small_model={self.small_model!r})"

    def over_environment(self) -> "ModelSettings":
        """What is not set here comes from the user's environment."""
        values = {name: value.strip() for name, value in structs.asdict(self).items()}
        own_key = values["api_key"] or values["auth_token"]
        for name, variable in _VARIABLES.items():
            if not (own_key and name in ("api_key", "auth_token")):
                values[name] = values[name] or os.environ.get(variable, "").strip()
        return ModelSettings(**values)

    @property
    def variables(self) -> dict[str, str]:
        """The environment that hands these settings to a child process."""
        return {_VARIABLES[name]: value for name, value in structs.asdict(self).items() if value}

    @property
    def key(self) -> str:
        return self.api_key or self.auth_token

    @property
    def has_credentials(self) -> bool:
        return bool(self.key) or _sdk_has_credentials()

    def name(self, *, small: bool) -> str:
        return self.small_model or DEFAULT_SMALL_MODEL if small else self.model or DEFAULT_MODEL

    def price_list(self) -> dict[str, Price]:
        prices = dict(_KNOWN_PRICES)
        for entry in filter(str.strip, self.prices.split(",")):
            match = _PRICE.fullmatch(entry)
            if not match or not all(math.isfinite(float(match[group])) for group in (2, 3)):
                raise DeburrError(f"DEBURR_PRICES: write `NAME=IN/OUT`, not `{entry.strip()}`")
            prices[match[1]] = Price(float(match[2]), float(match[3]))
        return prices
