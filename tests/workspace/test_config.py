import tomllib

import msgspec
import pytest

from deburr.core.errors import DeburrError
from deburr.core.settings import Settings, Thresholds
from deburr.core.zone import Zone
from deburr.fix.fixer import context_for
from deburr.model.prompts import prompt
from deburr.workspace.config import read_settings
from deburr.workspace.resolved_config import ResolvedConfig
from support.annotated import check, snapshot_of, split_files
from support.projects import REPOSITORY, TANGLE

LAYERS = """
disable = ["import-cycle"]
[thresholds]
lines = 10
nesting = 2
[tiers]
complexity = 4
[[overrides]]
paths = ["old/"]
thresholds = { lines = 30 }
disable = ["dead-code"]
[[overrides]]
paths = ["old/{core,base}.py"]
tiers = { complexity = 2 }
enable = ["dead-code", "import-cycle"]
[languages.python]
thresholds = { lines = 20, cognitive = 7 }
"""


def config(text):
    return msgspec.structs.asdict(msgspec.convert(tomllib.loads(text), Settings))


@pytest.mark.parametrize(
    ("path", "lines", "tier", "disabled"),
    [
        ("new.py", 20, 4, ("import-cycle",)),
        ("old/a.py", 30, 4, ("import-cycle", "dead-code")),
        ("old/core.py", 30, 2, ()),
    ],
)
def test_later_and_narrower_tables_win_and_the_rest_is_inherited(path, lines, tier, disabled):
    settings = ResolvedConfig(Settings(**config(LAYERS))).for_file(path)
    assert settings.thresholds == Thresholds(cognitive=7, nesting=2, lines=lines)
    assert (settings.tiers, settings.disable) == ({"complexity": tier}, disabled)


def test_findings_follow_the_rules_of_their_file():
    code = "def _f(a):\n if a:\n  if a:\n   if a: print()\n"
    snapshot = snapshot_of(dict.fromkeys(["old/a.py", "old/core.py"], code), **config(LAYERS))
    assert {(f.file, f.detector, f.tier) for f in snapshot.findings if f.symbol == "_f"} == {
        ("old/a.py", "complexity", 4),
        ("old/core.py", "complexity", 2),
        ("old/core.py", "dead-code", 2),
    }


def test_the_model_is_told_the_limits_of_the_file():
    snapshot = snapshot_of(split_files(TANGLE), **config(LAYERS))
    told = prompt(context_for(snapshot, snapshot.findings[:1]))
    assert "cognitive complexity 7, cyclomatic complexity 15, nesting 2, 20 lines" in told


def test_zones():
    zones = {
        "qa/a.py": Zone.TEST,
        "qa/made.py": Zone.GENERATED,
        "qa/kept/a.py": Zone.EXAMPLE,
        "vendor/ours/a.py": Zone.PRODUCTION,
        "vendor/ours/not.py": Zone.EXCLUDED,
        "vendor/theirs.py": Zone.VENDORED,
    }
    text = """
        exclude = ["not.py"]
        zones = { test = ["qa/"], generated = ["made.py"], production = ["vendor/ours/"] }
        overrides = [{ paths = ["kept/"], zones = { example = ["*"] } }]
    """
    snapshot = snapshot_of(dict.fromkeys(zones, "import os\n"), **config(text))
    assert {path: snapshot.zone(path) for path in zones} == zones
    assert {f.file for f in snapshot.findings if f.symbol == "os"} == {
        "qa/a.py",
        "qa/kept/a.py",
        "vendor/ours/a.py",
    }


@pytest.mark.parametrize(
    "text",
    [
        'entry-points = ["a/jobs/*.py:run"]',
        'entry-points = ["a/**/{nightly,weekly}.py:run"]',
        'entry-points = ["a.jobs.nightly:run"]',
        'languages.python.entry-points = ["a/jobs/:run"]',
        'overrides = [{ paths = ["a/"], entry-points = ["nightly.py:run"] }]',
    ],
)
def test_entry_points(text):
    code = """
        #- a/jobs/nightly.py
        def run(): ...
        def spare(): ...  # <- dead-code spare
        #- b/jobs/nightly.py
        def run(): ...  # <- orphan-file nightly.py ?
    """
    check(code, **config(text))


def test_a_glob_with_no_name_keeps_all_of_its_files():
    code = """
        #- jobs/nightly.py
        from lib import used
        def run(): used()
        #- lib.py
        def used(): ...
        def spare(): ...  # <- dead-code spare
    """
    check(code, entry_points=("jobs/*.py",))


def test_each_project_has_its_kind():
    projects = {
        "./packages/web/": "application",
        "packages/*": "library",
        "packages/sdk/demo": "application",
    }
    settings = Settings(projects=projects)
    folders = ["", "packages", "packages/sdk/src", "packages/sdk/demo/x"]
    assert list(map(settings.kind_of, folders)) == [None, None, "library", "application"]
    code = """
        #- sdk/requirements.txt
        #- sdk/Dockerfile
        CMD ["python", "serve.py"]
        #- sdk/serve.py
        #- sdk/api.py
        def public(): ...
        #- web/main.py
        def spare(): ...  # <- dead-code spare
        print("up")
    """
    check(code, kind="application", projects={"sdk": "library"})


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("entry_points = []", "unknown key `entry_points`; did you mean `entry-points`?"),
        ("nesting = 3", "`nesting` belongs in `[thresholds]`"),
        ("cyclomatik = 3", "did you mean `cyclomatic`, in `[thresholds]`?"),
        ("[python]", "`python` belongs in `[languages]`"),
        ("[thresholds]\ncheck_minutes = 1", "`check-minutes` belongs at the top level"),
        ("[tiers]\ndead_code = 1", "detector `dead_code` in `tiers`; did you mean `dead-code`?"),
        ("[tiers]\ndead-code = 5", "<= 4"),
        ("[zones]\ntests = []", "unknown zone `tests` in `zones`; did you mean `test`?"),
        ("[zones]\ntest = ['!']", "bad glob"),
        ("[languages.py]", "unknown language `py` in `languages`; did you mean `python`?"),
        ("[languages.python.thresholds]\nline = 1", "`languages.python.thresholds`; did you"),
        ("[languages.python]\nexclude = []", "`exclude` belongs at the top level"),
        ("[[overrides]]\npath = []", "in `overrides[0]`; did you mean `paths`?"),
        ("[[overrides]]\npaths = ['a']\nenable = ['complex']", "did you mean `complexity`?"),
        ("[[overrides]]\ndisable = []", "missing required field `paths`"),
        ("[overrides]\npaths = ['a']", "Expected `array`"),
        ("[[conventions]]\nname = []", "did you mean `names`?"),
        ("[[conventions]]\nfiles = ['!']", "bad glob"),
        ("[[conventions]]", "needs `files`, `names` or both"),
        ("kind = 'lib'", "did you mean `library`?"),
        ("[projects]\nweb = 'app'", "choose from library, application"),
        ('"a\\nb" = 1', "unknown key `a b`"),
    ],
)
def test_a_mistake_gets_one_line(project, text, message):
    with pytest.raises(DeburrError) as caught:
        read_settings(project.write(f"#- deburr.toml\n{text}\n").root)
    assert message in str(caught.value) and "\n" not in str(caught.value)


def test_the_docs_name_every_key_and_their_examples_are_valid(project):
    page = (REPOSITORY / "docs/configuration.md").read_text()
    keys = (*Settings.__struct_encode_fields__, *Thresholds.__struct_encode_fields__)
    assert [key for key in keys if f"{key}`" not in page and f"{key}]" not in page] == []
    for example in page.split("```toml\n")[1:]:
        project.write(f"#- deburr.toml\n{example.partition('```')[0]}")
        assert read_settings(project.root) != Settings()


def test_vendored_code_gets_every_finding_once_the_config_claims_it():
    code = "def run():\n    breakpoint()\n\n\nif __name__ == '__main__':\n    run()\n"
    files = {"vendor/ours/a.py": code, "ours/a.py": code}
    claimed = config('zones = { production = ["vendor/ours/"] }')

    def detectors(snapshot, path):
        return {finding.detector for finding in snapshot.findings_in(path)}

    plain = snapshot_of(files, ["debug-leftover"])
    snapshot = snapshot_of(files, ["debug-leftover"], **claimed)
    assert not detectors(plain, "vendor/ours/a.py")
    assert (
        "debug-leftover" in detectors(plain, "ours/a.py") <= detectors(snapshot, "vendor/ours/a.py")
    )
    assert plain.under(snapshot.settings).facts == snapshot.facts


@pytest.mark.parametrize(
    ("name", "code"),
    [("a.sh", "greet() {\n  echo hi\n}\n"), ("A.java", "class A { void greet() { run(); } }\n")],
)
def test_vendored_code_in_a_language_with_no_graph_has_its_definitions(name, code):
    facts = snapshot_of({f"vendor/{name}": code}).facts[f"vendor/{name}"]
    assert not facts.problem and "greet" in [one.name for one in facts.outline.definitions]
