from support.annotated import snapshot_of

LIB = "def _used(): ...\ndef _spare(): ...\n"


def test_a_long_operator_chain_does_not_overflow():
    snapshot = snapshot_of({"a.py": f"import os, re\nprint({' + '.join(['os'] * 5000)})\n"})
    assert [finding.symbol for finding in snapshot.findings if finding.shown] == ["re"]


def test_a_file_nested_too_deeply_is_skipped_and_keeps_its_words_alive():
    snapshot = snapshot_of({"a.py": "x = " + "lambda: " * 3000 + "_used\n", "lib.py": LIB})
    assert snapshot.facts["a.py"].problem == "nested too deeply"
    assert [finding.symbol for finding in snapshot.findings if finding.shown] == ["_spare"]


def test_a_file_too_large_to_parse_keeps_its_words_alive():
    snapshot = snapshot_of({"a.py": "_used()\n" * 300_000, "lib.py": LIB})
    assert snapshot.facts["a.py"].problem == "larger than 2 MB"
    assert [finding.symbol for finding in snapshot.findings if finding.shown] == ["_spare"]
