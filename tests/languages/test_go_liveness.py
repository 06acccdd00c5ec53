"""What is alive in a Go program, what is held, and what is dead."""

import textwrap

import pytest

from support.annotated import check


def check_program(text, **settings):
    check("#- go.mod\nmodule app\n#- main.go\npackage main\n" + textwrap.dedent(text), **settings)


def test_the_files_of_a_package_share_their_names():
    check_program("""
        func main() { helper() }
        #- other.go
        package main
        func helper() { _ = limit }
        const limit = 1
        const spare = 2 // <- dead-code spare
        func Exported() { onlyFromDead() } // <- dead-code Exported
        func onlyFromDead() { onlyFromDead() } // <- dead-code onlyFromDead
        func init() { fromInit() }
        func init() {}
        func fromInit() {}
    """)


def test_locals_shadow_only_where_they_are_in_scope():
    check_program("""
        import "net/url"
        func main() { run(url.URL{}, 1) }
        func run[T any](url url.URL, param T) (result int) {
            before := before()
            if inner := 1; inner > 0 {
                hidden := 1
                _ = hidden
            }
            switch kind := kind().(type) {
            case int:
                _ = kind
            }
            for item := range item() {
                _ = item
            }
            type local struct{ field local2 }
        label:
            for {
                break label
            }
            _, _, _, _ = before, param, local{}, inner
            return result
        }
        func before() int { return 0 }
        func kind() any { return 0 }
        func item() []int { return nil }
        var inner int
        type local2 int
        var hidden int // <- dead-code hidden
        var param int // <- dead-code param
        var result int // <- dead-code result
        var field int // <- dead-code field
        var label int // <- dead-code label ?
        type T int // <- dead-code T ?
        type local int // <- dead-code local
    """)


def test_keys_and_assignments_use_package_level_names():
    check_program("""
        type table map[int]string
        const key = 1
        var written int
        func main() {
            written = len(table{key: "a"})
        }
    """)


def test_methods_live_by_calls_and_by_interfaces():
    check_program("""
        type shape interface{ area() int; sealed() }
        type square[T any] struct{ base }
        type base struct{}
        var _ shape = (*square[int])(nil)
        func main() { new(square[int]).promoted(); _ = base.asValue }
        #- methods.go
        package main
        func (s *square[T]) area() int { return 1 }
        func (s *square[T]) sealed() {}
        func (base) promoted() {}
        func (base) asValue() {}
        func (base) String() string { return "" }
        func (base) spare() {} // <- dead-code base.spare
        func (base) Spare() {} // <- dead-code base.Spare
        func (lost) String() string { return "" }
        #- lost.go
        package main
        type lost struct{} // <- dead-code lost
        type lostFace interface{ wanted() } // <- dead-code lostFace
        func (base) wanted() {} // <- dead-code base.wanted
    """)


def test_methods_that_an_outside_package_may_call():
    check_program("""
        import ("github.com/acme/ui"; "sync"; "testing")
        type bound struct{}
        type quiet struct{ testing.TB }
        type model struct{}
        type option struct{}
        type widget struct{ ui.Base }
        type plain struct{ sync.Mutex }
        type asserted struct{}
        var _ ui.Drawer = asserted{}
        func newModel() *model { return &model{} }
        func main() {
            m := newModel()
            ui.Run(m, ui.Options{Log: option{}, Bind: []any{&bound{}}})
            _, _, _ = widget{}, plain{}, quiet{}
        }
        func (model) View() string { return "" }
        func (model) spare() {} // <- dead-code model.spare
        func (option) Logf() {}
        func (bound) Greet() {}
        func (quiet) Helper() {}
        func (widget) Focus() {}
        func (asserted) Paint() {}
        func (plain) Update(ui.Event) {}
        func (plain) Spare() {} // <- dead-code plain.Spare ?
    """)


@pytest.mark.parametrize(
    ("package", "call", "spare"),
    [
        ("reflect", 'reflect.ValueOf(api{}).MethodByName("Named")', "// <- dead-code api.Spare"),
        ("reflect", "reflect.ValueOf(api{}).MethodByName(name)", ""),
        ("reflect", "println(reflect.TypeOf(api{}).NumMethod())", ""),
        ("net/rpc", "rpc.Register(new(api))", ""),
        ("text/template", 'template.New("").Parse("{{.A.Named}}")', "// <- dead-code api.Spare ?"),
        ("text/template", 'template.New("").Parse(name)', ""),
    ],
)
def test_methods_that_reflection_may_call(package, call, spare):
    check_program(f"""
        import "{package}"
        type api struct{{}}
        func (api) Named() {{}}
        func (api) Spare() {{}} {spare}
        func main() {{ run("", api{{}}) }}
        func run(name string, _ api) {{ {call} }}
    """)


def test_constants_that_count_live_and_die_together():
    check_program("""
        type level int
        const (
            low level = iota
            _
            high
        )
        const (
            first = iota // <- dead-code first
            second // <- dead-code second
        )
        const (
            on level = 1
            off level = 2 // <- dead-code off ?
        )
        const (
            width = 1
            height = 2 // <- dead-code height
        )
        var left, right = 1, 2
        func main() { println(high, on, width, left) }
    """)


def test_an_initialiser_with_effects_stays():
    check_program("""
        import ("errors"; "flag")
        var verbose = flag.Bool("v", false, usage)
        var registered = register[int](1)
        var _ = register(2)
        var errLost = errors.New("lost") // <- dead-code errLost
        var later = func() { register(3) } // <- dead-code later
        const usage = ""
        func register[T any](T) bool { return true }
        func main() {}
    """)


def test_directives_and_other_languages_use_names():
    check_program("""
        // #include <stdio.h>
        import "C"
        import _ "unsafe"

        //go:generate stringer -type=colour
        func main() {}
        type colour int

        //export fromC
        func fromC() {}

        //go:linkname pushed other.pulled
        func pushed() {}

        //go:linkname pulled app/internal/far.hidden
        func pulled()

        func fromAssembly() {}
        const blockSize = 1

        //nolint:unused
        func meant() {}

        // @Success 200 {object} reply
        func init() {}
        type reply struct{}

        //go:noinline
        func spare() {} // <- dead-code spare
        #- sum_amd64.s
        CALL ·fromAssembly(SB)
        MOVQ $const_blockSize, AX
    """)


def test_generated_code_keeps_names_and_gets_no_findings():
    check_program(f"""
        func main() {{}}
        func usedByGenerated() {{}}
        #- table.go
        {"// A long licence. " * 100}

        // Code generated by tablegen. DO NOT EDIT.

        package main
        func spare() {{ usedByGenerated() }}
    """)


def test_switched_off_code_is_for_a_person():
    check_program("""
        func main() {
            // trace()
        }
        func trace() {} // <- dead-code trace ?
    """)


def test_a_file_with_a_syntax_error_keeps_its_words():
    check_program("""
        func main() {}
        func wanted() {}
        func spare() {} // <- dead-code spare
        #- typing.go
        package main
        func half( { wanted(
    """)


def test_a_last_line_needs_no_end():
    check_program("func main() {}\ntype spare int // <- dead-code spare")


def test_new_takes_values_as_well_as_types():
    check_program("""
        func main() { println(new(1), new(size() + 1), new(struct{}), new(chan *int)) }
        func size() int { return 0 }
        func spare() {} // <- dead-code spare
    """)


def test_unread_locals():
    check_program("""
        func pair() (int, error) { return 0, nil }
        func main() {
            written := 1 // <- unused-variable written
            written = 2
            n, err := pair() // <- unused-variable n
            m, err := pair()
            var counted int
            counted++
            captured := 1
            func() { println(captured, m, err) }()
            for i, v := range "" { // <- unused-variable v
                println(i)
            }
        }
    """)


def test_unreachable_code():
    check_program("""
        import "os"
        func main() { exits(); jumps(); labelled(); shadows(nil); panics() }
        func exits() int {
            os.Exit(1)
            return 0
        }
        func jumps() {
            goto end
            println() // <- unreachable-code jumps
        end:
            println()
        }
        func labelled() {
        again:
            return
            goto again
        }
        func shadows(panic func()) {
            panic()
            println()
        }
        func panics() {
            panic("no")
            println() // <- unreachable-code panics
        }
    """)


def test_complexity_is_measured_for_methods():
    branches = "if a && a { println() }\n" * 16
    check_program(
        "type t int\nfunc main() { t(0).tangled(true) }\n"
        f"func (t) tangled(a bool) {{ // <- complexity t.tangled\n{branches}}}\n"
    )
