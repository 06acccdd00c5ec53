"""The detectors of this folder."""

from deburr.detectors.local.commented_out_code import COMMENTED_OUT_CODE
from deburr.detectors.local.debug_leftover import DEBUG_LEFTOVER
from deburr.detectors.local.hardcoded_secret import HARDCODED_SECRET
from deburr.detectors.local.hollow_test import HOLLOW_TEST
from deburr.detectors.local.naming import NAMING
from deburr.detectors.local.needless_wrapper import NEEDLESS_WRAPPER
from deburr.detectors.local.placeholder import PLACEHOLDER
from deburr.detectors.local.redundant_logic import REDUNDANT_LOGIC
from deburr.detectors.local.swallowed_error import SWALLOWED_ERROR

LOCAL = (
    DEBUG_LEFTOVER,
    COMMENTED_OUT_CODE,
    REDUNDANT_LOGIC,
    NEEDLESS_WRAPPER,
    NAMING,
    SWALLOWED_ERROR,
    PLACEHOLDER,
    HOLLOW_TEST,
    HARDCODED_SECRET,
)
