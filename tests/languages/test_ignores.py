from deburr.languages.ignores import ignore_verdicts


def test_a_malformed_line_is_passed_over():
    verdict = ignore_verdicts("a\\\r\n!\r\n[z-a]\r\nb/\r\n")
    assert [verdict(path) for path in ("a", "b/", "b/a")] == [None, True, True]
