"""Every detector, by name."""

from deburr.detectors.across.registry import ACROSS
from deburr.detectors.complexity import COMPLEXITY
from deburr.detectors.dead_code import DEAD_CODE
from deburr.detectors.dead_files import covered_by_dead_files
from deburr.detectors.god_unit import GOD_UNIT
from deburr.detectors.import_cycle import IMPORT_CYCLE
from deburr.detectors.layer_violation import LAYER_VIOLATION
from deburr.detectors.local.registry import LOCAL
from deburr.detectors.only_tested import TEST_ONLY_FILE
from deburr.detectors.only_tested_code import TEST_ONLY_CODE
from deburr.detectors.orphan_file import ORPHAN_FILE
from deburr.detectors.shadowed_definition import SHADOWED_DEFINITION
from deburr.detectors.undefined_name import UNDEFINED_NAME
from deburr.detectors.unreachable_code import UNREACHABLE_CODE
from deburr.detectors.unreferenced_script import UNREFERENCED_SCRIPT
from deburr.detectors.unresolved_import import UNRESOLVED_IMPORT
from deburr.detectors.unused_dependency import UNUSED_DEPENDENCY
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
        UNDEFINED_NAME,
        UNRESOLVED_IMPORT,
        SHADOWED_DEFINITION,
        TEST_ONLY_CODE,
        UNUSED_DEPENDENCY,
        LAYER_VIOLATION,
        GOD_UNIT,
        *LOCAL,
        *ACROSS,
    )
}
