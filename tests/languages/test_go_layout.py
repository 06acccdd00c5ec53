"""Go's packages and modules: what imports mean, and what is public."""

import pytest

from deburr.languages.go.spec import GO
from deburr.rules.extractor import new_extractor
from deburr.workspace.extraction import Content
from support.annotated import check, content, snapshot_of, split_files


def test_a_library_keeps_its_public_api():
    check("""
        #- go.mod
        module example.com/lib // the path
        #- lib.go
        package lib
        import "example.com/lib/internal/core"
        type Client = core.Client
        func New() *client { core.Used(); return nil }
        type client struct{}
        func (client) Send() {}
        func (client) spare() {} // <- dead-code client.spare
        #- internal/core/core.go
        package core
        type Client struct{}
        func (Client) Leaked() {}
        func Used() { Local(); NewClient() }
        func NewClient() {}
        func Local() {} // <- unused-export Local
        func Spare() {} // <- dead-code Spare
        #- internal/lost/lost.go
        package lost // <- orphan-file lost.go ?
        func Lost() {}
    """)


@pytest.mark.parametrize(
    ("module", "main", "more", "verdict"),
    [
        ("app", "cmd/app/main.go", "", "// <- dead-code Spare"),
        ("example.com/app", "cmd/app/main.go", "", ""),
        ("example.com/app", "main.go", "", "// <- dead-code Spare ?"),
        ("example.com/app", "cmd/app/main.go", "RUN go build ./cmd/app", "// <- dead-code Spare ?"),
        ("app", "examples/main.go", "", ""),
    ],
)
def test_who_could_import_a_package(module, main, more, verdict):
    check(f"""
        #- go.mod
        module {module}
        #- Dockerfile
        {more}
        #- {main}
        package main
        import "{module}/util"
        func main() {{ util.Used() }}
        #- util/util.go
        package util
        func Used() {{}}
        func Spare() {{}} {verdict}
    """)


def test_the_config_says_what_a_module_is():
    files = """
        #- go.mod
        module example.com/app
        #- cmd/main.go
        package main
        import _ "example.com/app/util"
        func main() {}
        #- util/util.go
        package util
        func Kept() {}
        func Spare() {} // <- dead-code Spare
    """
    check(files, kind="application", entry_points=("util/util.go:Kept",))


def test_nested_modules_and_replacements():
    check("""
        #- api/go.mod
        module api
        replace (
            example.com/old v1.0.0 => ../shared
        )
        #- api/main.go
        package main
        import ("example.com/old/internal/text"; "api/tools/internal/gen")
        func main() { text.Trim(); gen.Run() }
        #- api/tools/go.mod
        module api/tools
        #- api/tools/internal/gen/gen.go
        package gen
        func Run() {}
        #- shared/go.mod
        module example.com/shared
        #- shared/shared.go
        package shared
        #- shared/internal/text/text.go
        package text
        func Trim() {}
        func Run() {} // <- dead-code Run
    """)


def test_without_a_manifest_the_end_of_a_path_decides():
    check("""
        #- main.go
        package main
        import "example.com/app/internal/text"
        func main() { text.Trim() }
        #- internal/text/text.go
        package text
        func Trim() {}
        func Spare() {} // <- dead-code Spare
    """)


def test_tests_tools_and_plugins_use_code():
    check("""
        #- go.mod
        module app
        #- main.go
        package main
        import "app/internal/core"
        func main() { core.Used() }
        #- internal/core/core.go
        package core
        func Used() {}
        func ByExternalTest() {}
        func byTest() {}
        func byGenerator() {} // <- dead-code byGenerator
        #- internal/core/core_test.go
        package core
        var ByTest = byTest
        #- internal/core/api_test.go
        package core_test
        import "app/internal/core"
        func ExampleUsed() { core.ByExternalTest(); core.ByTest() }
        #- internal/core/gen.go
        //go:build ignore

        package main
        func main() { byGenerator() }
        func byGenerator() {}
        #- internal/core/testdata/input.go
        package input
        func spare() {}
        #- magefile.go
        //go:build mage

        package main
        func Build() {}
        #- internal/tools/tools.go
        //go:build tools

        package tools
        import _ "example.com/linter"
        #- plugin/plugin.go
        package main
        func Greet() {}
        func spare() {} // <- dead-code spare
    """)


def test_the_compiler_calls_the_standard_library_s_runtime():
    check("""
        #- src/go.mod
        module std
        #- src/runtime/string.go
        package runtime
        func concatstrings() {}
        #- src/strings/strings.go
        package strings
        import "internal/bytealg"
        var Index = bytealg.Index
        func spare() {} // <- dead-code spare
        #- src/internal/bytealg/index.go
        package bytealg
        func Index() {}
    """)


def test_twins_for_platforms_live_and_die_together():
    check("""
        #- go.mod
        module app
        #- main.go
        package main
        func main() { handle{}.close() }
        func (handle) close() { release() }
        #- os_linux.go
        package main
        type handle struct{}
        func release() {}
        func spare() {} // <- dead-code spare
        #- os_windows.go
        package main
        type handle struct{}
        func release() {}
        func spare() {} // <- dead-code spare
    """)


def test_names_of_imports():
    check("""
        #- go.mod
        module app
        #- main.go
        package main
        import (
            "os" // <- unused-import os
            "time" // <- unused-import time
            "github.com/acme/spare" // <- unused-import spare ?
            "github.com/acme/go-isatty"
            "github.com/acme/nats.go"
            "gopkg.in/yaml.v3"
            "k8s.io/api/core/v1"
            "github.com/acme/vendored"
            "app/internal/folder"
            . "app/internal/dotted"
        )
        type event struct{ time int }
        func main() {
            os := event{time: 1}
            println(os.time, isatty.A, nats.A, yaml.A, v1.A, other.A, named.A, Dotted, state.time)
        }
        #- state.go
        package main
        import "github.com/acme/json-iterator"
        var state = event{jsoniter.A}
        #- internal/folder/a.go
        package named
        const A = 1
        #- internal/dotted/a.go
        package dotted
        const Dotted = 1
        #- vendor/github.com/acme/vendored/a.go
        package other
    """)


def test_the_last_user_of_an_import_with_effects_is_held():
    check("""
        #- go.mod
        module app
        #- main.go
        package main
        import (
            "app/internal/codec"
            "fmt"
            "image/png"
            . "math"
        )
        func main() {
            // fmt.Println("off")
        }
        func save() { png.Encode(nil, nil) } // <- dead-code save ?
        func name() string { return codec.Name } // <- dead-code name ?
        func area() float64 { return Pi } // <- dead-code area ?
        func show() { fmt.Print() } // <- dead-code show
        #- internal/codec/codec.go
        package codec
        var Name string
        func init() { Name = "a" }
    """)


def test_typing_gives_what_a_cold_scan_does():
    files = split_files("""
        #- go.mod
        module app
        #- main.go
        package main
        import ("app/internal/a"; "example.com/b")
        func main() { a.A(); state.run(); b.B() }
        #- state.go
        package main
        type t struct{}
        func (t) run() {}
        var state t
        #- internal/a/a.go
        package a
        func A() {}
    """)
    snapshot, seen = snapshot_of(files), set()
    extractors = {path: new_extractor(GO) for path in files}
    for path, old, new in [
        ("main.go", "b.B()", "other.B()"),
        ("state.go", "var state t", "var state, other t"),
        ("main.go", "state.run()", "_ = t{state: 1}"),
        ("internal/a/a.go", "package a", "package renamed"),
        ("state.go", "type t struct{}", "type t struct{"),
        ("state.go", "type t struct{", "\n\ntype t struct{}"),
        ("main.go", "a.A()", "renamed.A()"),
    ]:
        files[path] = files[path].replace(old, new)
        source = content(path, files[path]).source
        snapshot = snapshot.changed({path: Content(source, extractors[path](source))})
        assert snapshot.findings == snapshot_of(files).findings
        seen.add(frozenset(finding.message for finding in snapshot.findings))
    assert len(seen) > 3
