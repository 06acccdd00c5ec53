"""`hardcoded-secret`: a credential in the source."""

from deburr.core.finding import Fix, RawFinding
from deburr.core.settings import Settings
from deburr.core.sightings import Sighting, Sign
from deburr.core.span import Span
from deburr.core.zone import Zone
from deburr.rules.detector import EVERY_LOUD_ZONE, Detector, Example, FileData
from deburr.rules.reporting import finding, sighted

_RULES = r"[SB]10[567]|G101|gosec|nosec|allowlist|gitleaks|(?i:secret|hardcoded)\w*\s*(?:$|[,*\])])"


def detect_hardcoded_secret(data: FileData, config: Settings) -> list[RawFinding]:
    # Tests and examples are full of passwords that open nothing.
    signs = {Sign.ISSUED_SECRET, *([Sign.SECRET] if data.zone is Zone.PRODUCTION else [])}
    return [_finding(one) for one in sighted(data, signs, _RULES)]


def _finding(one: Sighting) -> RawFinding:
    issued = one.sign is Sign.ISSUED_SECRET
    message = f"`{one.symbol}` holds {one.detail}"
    raw = finding(one, message, Fix.MANUAL, 0.9 if issued else 0.7, 0.95 if issued else 0.85)
    # A fingerprint is stored, and a short password could be found again from its hash.
    raw["content"] = Span(one.span.start, one.span.start)
    return raw


HARDCODED_SECRET = Detector(
    name="hardcoded-secret",
    tier=3,
    category="bug",
    why="Whoever can read the repository, or any old commit of it, can use it.",
    how="Revoke it, and read the new one from the environment or a secret store.",
    detect=detect_hardcoded_secret,
    zones=EVERY_LOUD_ZONE,
    finds="A string in a known credential format, a private key, a password in a URL, and a key, "
    "token or password that is given to a name of that kind, also as a setting's default.",
    spares="Stand-ins such as `your-key-here`, labels, the names of variables, and keys that are "
    "meant to be public. In tests, all but the known formats.",
    fixed_by="A person, since it must be revoked. No message shows it, and no model is sent it.",
    example=Example(
        before='DB_PASSWORD = "plum-Tree-41"\nprint(DB_PASSWORD)\n',
        after='import os\n\nDB_PASSWORD = os.environ["DB_PASSWORD"]\nprint(DB_PASSWORD)\n',
    ),
    secret=True,
)
