"""Every detector, by name."""

from deburr.rules.commented_out_code import COMMENTED_OUT_CODE
from deburr.rules.complexity import COMPLEXITY
from deburr.rules.dead_code import DEAD_CODE
from deburr.rules.dead_files import silenced_in_dead_code
from deburr.rules.debug_leftover import DEBUG_LEFTOVER
from deburr.rules.duplicate_code import DUPLICATE_CODE
from deburr.rules.god_unit import GOD_UNIT
from deburr.rules.hardcoded_secret import HARDCODED_SECRET
from deburr.rules.hollow_test import HOLLOW_TEST
from deburr.rules.import_cycle import IMPORT_CYCLE
from deburr.rules.layer_violation import LAYER_VIOLATION
from deburr.rules.leftover_version import LEFTOVER_VERSION
from deburr.rules.missing_file import MISSING_FILE
from deburr.rules.naming import NAMING
from deburr.rules.needless_wrapper import NEEDLESS_WRAPPER
from deburr.rules.orphan_file import ORPHAN_FILE
from deburr.rules.placeholder import PLACEHOLDER
from deburr.rules.redundant_logic import REDUNDANT_LOGIC
from deburr.rules.repo_clutter import REPO_CLUTTER
from deburr.rules.shadowed_definition import SHADOWED_DEFINITION
from deburr.rules.swallowed_error import SWALLOWED_ERROR
from deburr.rules.syntax_error import SYNTAX_ERROR
from deburr.rules.test_only_code import TEST_ONLY_CODE
from deburr.rules.test_only_file import TEST_ONLY_FILE
from deburr.rules.undefined_name import UNDEFINED_NAME
from deburr.rules.unreachable_code import UNREACHABLE_CODE
from deburr.rules.unreferenced_script import UNREFERENCED_SCRIPT
from deburr.rules.unregistered_route import UNREGISTERED_ROUTE
from deburr.rules.unresolved_import import UNRESOLVED_IMPORT
from deburr.rules.unused_dependency import UNUSED_DEPENDENCY
from deburr.rules.unused_export import UNUSED_EXPORT
from deburr.rules.unused_import import UNUSED_IMPORT
from deburr.rules.unused_member import UNUSED_MEMBER
from deburr.rules.unused_variable import UNUSED_VARIABLE

DETECTORS = {
    detector.name: silenced_in_dead_code(detector)
    for detector in (
        UNUSED_IMPORT,
        UNUSED_VARIABLE,
        UNREACHABLE_CODE,
        DEAD_CODE,
        UNUSED_EXPORT,
        UNUSED_MEMBER,
        ORPHAN_FILE,
        TEST_ONLY_FILE,
        UNREFERENCED_SCRIPT,
        COMPLEXITY,
        IMPORT_CYCLE,
        SYNTAX_ERROR,
        MISSING_FILE,
        UNREGISTERED_ROUTE,
        UNDEFINED_NAME,
        UNRESOLVED_IMPORT,
        SHADOWED_DEFINITION,
        TEST_ONLY_CODE,
        UNUSED_DEPENDENCY,
        LAYER_VIOLATION,
        GOD_UNIT,
        DEBUG_LEFTOVER,
        COMMENTED_OUT_CODE,
        REDUNDANT_LOGIC,
        NEEDLESS_WRAPPER,
        NAMING,
        SWALLOWED_ERROR,
        PLACEHOLDER,
        HOLLOW_TEST,
        HARDCODED_SECRET,
        DUPLICATE_CODE,
        LEFTOVER_VERSION,
        REPO_CLUTTER,
    )
}

ANALYSES = tuple(kind for detector in DETECTORS.values() for kind in detector.analyses)
INDEXES = tuple(detector.index for detector in DETECTORS.values() if detector.index)
