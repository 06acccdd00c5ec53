"""Unreachable statements and unread locals, and their removal."""

import pytest

from support.annotated import check, check_fixes

FOUND = r"""
#- A.java
class A {
    int f(int a) {
        int count = 0; // <- unused-variable count
        String name = lookUp(a); // <- unused-variable name
        int first = 1, second = 2;
        int shown = 1;
        for (int i = 0; a > 0; a--) { }
        return shown;
        log(a); // <- unreachable-code A.f
    }
}
#- A.kt
fun f(imported: List<Int>): Int {
    val unread = 1 // <- unused-variable unread
    val shown = 2
    val later by lazy { 3 }
    for (i in imported) {
        continue
        log("$shown") // <- unreachable-code f
    }
    return imported.first()
}
#- A.cs
class A {
    int F() {
        var result = Compute(); // <- unused-variable result
        var warmed = Lazy; // <- unused-variable warmed ?
        var version = reader.ReadByte();
        using var scope = Open();
        return Local();
        int Local() => 1;
    }
    IEnumerable<int> G() {
        throw new E();
        yield break;
    }
    int H() {
#if DEBUG
        return 1;
#endif
        Log();
        return 2;
        Log(); // <- unreachable-code A.H
    }
}
#- a.c
int f(int a) {
    int spare; // <- unused-variable spare ?
    switch (a) {
    case 1:
        return 1;
        break;
    case 2:
        goto out;
        a++; // <- unreachable-code f ?
    }
    return 0;
out:
    return 1;
}
int g(void) {
    int context = 1;
    return READ_CONTEXT();
    UNREACHABLE();
}
#- a.cpp
void f() {
    Guard guard = lock();
    throw Error();
    log(); // <- unreachable-code f
}
#- a.rb
def f(a)
  spare = 1 # <- unused-variable spare
  return if a
  raise Error
  log # <- unreachable-code f ?
rescue Error
  return 1
ensure
  last = 1
end
def g
  title = "a"
  render(binding)
  return <<~TEXT
    a
  TEXT
end
#- a.php
<?php
function f() {
    $spare = []; // <- unused-variable spare
    $lock = acquire(); // <- unused-variable lock ?
    die("stop");
    log(); // <- unreachable-code f ?
}
function g() {
    $title = 'a';
    include 'page.php';
    return;
    yield;
}
#- A.swift
func f() -> Int {
    let spare = 1 // <- unused-variable spare
    return helper()
    func helper() -> Int { 1 }
}
func g() {
    return
    log()
}
func h() throws {
    throw Failure.bad
    log() // <- unreachable-code h ?
}
#- A.scala
object A {
  def f(): Int = {
    val spare = 1 // <- unused-variable spare
    implicit val context = make()
    return 1
    log() // <- unreachable-code A.f
  }
}
#- a.lua
local function f()
  local spare = {} -- <- unused-variable spare
  for i = 1, 2 do
    goto continue
    log() -- <- unreachable-code f
    ::continue::
  end
  error("bad")
  return nil
end
#- own.lua
local error = health.error
function check()
  error("bad")
  log()
end
#- a.sh
f() {
  local seen_by_callees=1
  check || return 1
  exit 1 &
  if return 0; then
    log
  fi
  if check; then
    return 1
  else
    log
  fi
  return 0
  log # <- unreachable-code f
}
exit 0
Notes may follow.
"""


@pytest.mark.parametrize("case", FOUND.split("\n#- ")[1:], ids=lambda case: case.split()[0])
def test_findings(case):
    check(f"#- {case}\n")


def test_removal_keeps_calls_and_their_comments():
    check_fixes(
        """
        #- A.java
        class A {
            void f() {
                int count = 0;

                String name = lookUp(); // Warms the cache.
                return;

                // Once needed.
                log(1); // First.
                log(2);
            }
        }
        #- a.rb
        def f
          spare = 1
          result = fetch(1)
          return 1
          log 1 # Why.
          log 2
        end
        #- a.sh
        f() { start; return 0; log; }
        g() {
          case $1 in
            a) return 1; log ;;
          esac
        }
        """,
        """
        #- A.java
        class A {
            void f() {
                lookUp(); // Warms the cache.
                return;
            }
        }
        #- a.rb
        def f
          fetch(1)
          return 1
        end
        #- a.sh
        f() { start; return 0; }
        g() {
          case $1 in
            a) return 1 ;;
          esac
        }
        """,
    )
