"""Go's mechanical fixes compile and are formatted; and a model's function is put in its place."""

import re
import textwrap

import pytest

from deburr.core.errors import RefusedError
from deburr.core.source import Source
from deburr.core.span import Span, apply_edits
from deburr.languages.common.editing import rewrite_function
from deburr.languages.go.spec import GO
from support.annotated import check_fixes


def program(text):
    """Four spaces at the start of a line stand for a tab."""
    code = re.sub(r"(?m)^(?: {4})+", lambda m: "\t" * (len(m[0]) // 4), textwrap.dedent(text))
    return f"package main\n{code}"


def check_fix(before, after):
    check_fixes(
        f"#- go.mod\nmodule app\n#- main.go\n{program(before)}", f"#- main.go\n{program(after)}"
    )


def test_a_definition_takes_its_comments_and_the_imports_that_it_orphans():
    check_fix(
        """
        import (
            "fmt"
            "time"

            "gopkg.in/yaml.v3"
        )

        import "os"

        //go:generate echo

        // lost does nothing, as in:
        //
        //\tx = 2
        //
        //go:noinline
        func lost() {}

        // stamp is a time.
        //
        //\tx := 1
        type stamp struct{ at time.Time }

        func main() { fmt.Println(struct{ time int }{time: 1}) }

        // String shows it.
        func (stamp) String() string { return yaml.Name + os.Args[0] }
        """,
        """
        import (
            "fmt"
        )

        //go:generate echo

        func main() { fmt.Println(struct{ time int }{time: 1}) }
        """,
    )


def test_groups_of_imports_stay_apart():
    check_fix(
        """
        import (
            "strings"
            "time"

            "golang.org/x/a"
            "example.com/b"
        )

        func main() { println(strings.Title, b.B) }
        """,
        """
        import (
            "strings"

            "example.com/b"
        )

        func main() { println(strings.Title, b.B) }
        """,
    )


def test_embedding_keeps_its_import():
    check_fix(
        """
        import "embed"

        //go:embed static

        var files embed.FS

        //go:embed version.txt
        var version string

        func main() { println(version) }
        """,
        """
        import _ "embed"

        //go:embed version.txt
        var version string

        func main() { println(version) }
        """,
    )


def test_columns_are_lined_up_again():
    check_fix(
        """
        const (
            a              = 1     // one
            muchLonger     = 22222 // two
            bb             = 3     // three
            typed      int = 4
        )

        const (
            _ = iota
            first
            second
        )

        type (
            t        int
            lostType string
        )

        func (t) one() int          { return a }
        func (t) quiteUnused() bool { return true }
        func (t) three() int        { return bb }

        func main() { println(t(0).one(), t(0).three()) }
        """,
        """
        const (
            a  = 1 // one
            bb = 3 // three
        )

        type (
            t int
        )

        func (t) one() int   { return a }
        func (t) three() int { return bb }

        func main() { println(t(0).one(), t(0).three()) }
        """,
    )


def test_locals_go_and_their_effects_stay():
    check_fix(
        """
        func pair() (int, error) { return 0, nil }

        func main() {
            pure := 1 // why
            pure = 2
            var idle, wanted int
            var made = cap(ch()) + len("")
            a, err := pair()
            b, err := pair()
            c, d := 1, 2
            e, f := pair()
            for i := range "" {
            }
            for j, v := range "" {
                println(j)
            }
            select {
            case got := <-ch():
            }
            switch kind := err.(type) {
            }
            println(wanted, d)
        }

        func ch() chan int { return nil }
        """,
        """
        func pair() (int, error) { return 0, nil }

        func main() {
            var wanted int
            var _ = cap(ch()) + len("")
            _, err := pair()
            _, err = pair()
            d := 2
            _, _ = pair()
            for range "" {
            }
            for j := range "" {
                println(j)
            }
            select {
            case <-ch():
            }
            switch err.(type) {
            }
            println(wanted, d)
        }

        func ch() chan int { return nil }
        """,
    )


def test_unreachable_code_takes_what_only_it_used():
    check_fix(
        """
        import (
            "fmt"
            "os"
        )

        func main() {
            name := "a"
            home := os.TempDir()
            return
            // It was the plan.
            fmt.Println(name, home)
        }
        """,
        """
        import (
            "os"
        )

        func main() {
            _ = os.TempDir()
            return
        }
        """,
    )


SOURCE = program("""
    import "fmt"

    // run runs.
    // It is long.
    func (s *server) run() {
        fmt.Println()
    }
""")


def rewritten(reply, newline="\n"):
    source = Source(SOURCE.replace("\n", newline).encode())
    start = source.data.index(b"run()")
    name = Span(start, start + 3)
    return apply_edits(source.data, rewrite_function(GO, source, name, reply)).decode()


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_rewrite_may_add_helpers_and_imports(newline):
    code = "func (s *server) run() {\n\tstop()\n}\n\nfunc stop() {\n\tfmt.Println(os.Args)\n}\n"
    reply = f'package main\n\nimport (\n\t"fmt"\n\t"os"\n)\n\n// run runs.\n// It is long.\n{code}'
    head = 'package main\n\nimport "fmt"\nimport "os"\n\n// run runs.\n// It is long.\n'
    assert rewritten(reply, newline) == (head + code).replace("\n", newline)


def test_a_rewrite_must_define_its_function():
    with pytest.raises(RefusedError, match="does not define"):
        rewritten("func other() {}")
