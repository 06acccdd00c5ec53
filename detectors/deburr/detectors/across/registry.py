"""The detectors of this folder."""

from deburr.detectors.detector import Detector

ACROSS: tuple[Detector, ...] = ()
