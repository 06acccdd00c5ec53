"""The detectors of this folder."""

from deburr.detectors.detector import Detector

LOCAL: tuple[Detector, ...] = ()
