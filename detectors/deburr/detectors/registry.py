"""Every detector, by name."""

from deburr.detectors.complexity import COMPLEXITY
from deburr.detectors.dead_code import DEAD_CODE
from deburr.detectors.import_cycle import IMPORT_CYCLE
from deburr.detectors.orphan_file import ORPHAN_FILE
from deburr.detectors.unreachable_code import UNREACHABLE_CODE
from deburr.detectors.unused_export import UNUSED_EXPORT
from deburr.detectors.unused_import import UNUSED_IMPORT
from deburr.detectors.unused_variable import UNUSED_VARIABLE

DETECTORS = {
    detector.name: detector
    for detector in (
        UNUSED_IMPORT,
        UNUSED_VARIABLE,
        UNREACHABLE_CODE,
        DEAD_CODE,
        UNUSED_EXPORT,
        ORPHAN_FILE,
        COMPLEXITY,
        IMPORT_CYCLE,
    )
}
