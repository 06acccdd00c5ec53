import pytest

from support.annotated import check


def in_function(body):
    lines = "".join(f"    {line}\n" for line in body.split("\n"))
    return f"def f(x):\n{lines}f(1)\n"


@pytest.mark.parametrize(
    "exit_",
    [
        "return x",
        "raise x",
        "if x:\n  return\nelif x > 1:\n  raise x\nelse:\n  return",
        "try:\n  return x()\nexcept OSError:\n  raise",
        "try:\n  x()\nexcept OSError:\n  raise\nelse:\n  return",
        "try:\n  x()\nfinally:\n  return",
        "while True:\n  for y in x:\n    break",
        "match x:\n  case 1:\n    return\n  case _:\n    raise x",
    ],
)
def test_code_after_a_dead_end(exit_):
    check(in_function(f"{exit_}\nprint(x)  # <- unreachable-code f\nprint(x)"))


@pytest.mark.parametrize(
    "statement",
    [
        "if x:\n  return",
        "if x:\n  return\nelif x > 1:\n  return",
        "if x:\n  pass\nelse:\n  return",
        "try:\n  return x()\nexcept OSError:\n  pass",
        "try:\n  return x()\nexcept* OSError:\n  pass",
        "with x:\n  return",
        "for y in x:\n  return",
        "while x:\n  return",
        "while True:\n  for y in x:\n    pass\n  else:\n    break",
        "while True:\n  match x:\n    case 1:\n      break",
        "match x:\n  case _ if x:\n    return",
        "match x:\n  case None:\n    return",
    ],
)
def test_code_that_control_can_reach(statement):
    check(in_function(f"{statement}\nprint(x)"))


@pytest.mark.parametrize("rest", ["yield", "raise AssertionError('unreachable')", "# a comment"])
def test_deliberate(rest):
    check(in_function(f"return\n{rest}"))


def test_in_a_loop():
    check(in_function("for y in x:\n  continue\n  print(y)  # <- unreachable-code f"))


def test_exits_that_may_be_stubbed_or_may_switch_a_file_off_are_for_a_person():
    check("import sys\n" + in_function("sys.exit(1)\nprint(x)  # <- unreachable-code f ?"))
    check("raise SystemExit\nprint()  # <- unreachable-code <module> ?\n")
