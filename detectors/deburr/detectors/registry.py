"""Every detector, by name."""

from deburr.detectors.across.registry import ACROSS
from deburr.detectors.complexity import COMPLEXITY
from deburr.detectors.dead_code import DEAD_CODE
from deburr.detectors.dead_files import covered_by_dead_files
from deburr.detectors.import_cycle import IMPORT_CYCLE
from deburr.detectors.local.registry import LOCAL
from deburr.detectors.only_tested import TEST_ONLY_FILE
from deburr.detectors.orphan_file import ORPHAN_FILE
from deburr.detectors.unreachable_code import UNREACHABLE_CODE
from deburr.detectors.unreferenced_script import UNREFERENCED_SCRIPT
from deburr.detectors.unused_export import UNUSED_EXPORT
from deburr.detectors.unused_import import UNUSED_IMPORT
from deburr.detectors.unused_variable import UNUSED_VARIABLE

DETECTORS = {
    detector.name: covered_by_dead_files(detector)
    for detector in (
        UNUSED_IMPORT,
        UNUSED_VARIABLE,
        UNREACHABLE_CODE,
        DEAD_CODE,
        UNUSED_EXPORT,
        ORPHAN_FILE,
        TEST_ONLY_FILE,
        UNREFERENCED_SCRIPT,
        COMPLEXITY,
        IMPORT_CYCLE,
        *LOCAL,
        *ACROSS,
    )
}
