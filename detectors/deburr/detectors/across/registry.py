"""The detectors of this folder."""

from deburr.detectors.across.duplicate_code import DUPLICATE_CODE
from deburr.detectors.across.leftover_version import LEFTOVER_VERSION
from deburr.detectors.across.repo_clutter import REPO_CLUTTER
from deburr.detectors.detector import Detector

ACROSS: tuple[Detector, ...] = (DUPLICATE_CODE, LEFTOVER_VERSION, REPO_CLUTTER)
