"""The Go projects of the precision benchmark: Debian's source packages, which its release pins."""

from functools import partial

from benchmarks.subject import Subject, unpack_debian

# A library's exported names are alive, so these are not exported. None needs an import.
PLANTS = (
    "func NAMETwice(value int) []int {\n\treturn []int{value, value}\n}\n",
    "// NAMEDepth counts down.\nfunc NAMEDepth(n int) int {\n"
    "\tif n == 0 {\n\t\treturn 0\n\t}\n\treturn 1 + NAMEDepth(n-1)\n}\n",
    "func NAMEEven(n int) bool { return n == 0 || NAMEOdd(n-1) }\n\n"
    "func NAMEOdd(n int) bool { return n != 0 && NAMEEven(n-1) }\n",
    "func NAMEFirst[T any](items []T) T { return items[0] }\n",
    "const NAMELimit = 3 * 1024\n",
    "const (\n\tNAMELow = iota\n\tNAMEHigh\n)\n",
    'var NAMETable = map[string][]int{"low": {1, 2}, "high": {3, 4}}\n',
    "var NAMESeen = make(map[string]bool)\n",
    "var NAMEKey = func(pair [2]int) int { return pair[0] }\n",
    "const NAMEStep = 2\n\nfunc NAMENext(value int) int { return value + NAMEStep }\n",
    "type NAMEList = []string\n",
    'type NAMEError struct{}\n\nfunc (NAMEError) Error() string { return "lost" }\n',
    "type NAMEBox struct {\n\titems []int\n}\n\n"
    "func (b *NAMEBox) size() int { return len(b.items) }\n",
    "type NAMEShape interface {\n\tArea() int\n}\n\n"
    "func NAMETotal(shape NAMEShape) int { return shape.Area() }\n",
)


def fetch_package(import_path, packages, folder):
    """The project and its dependencies, laid out as a GOPATH."""
    return unpack_debian(folder, *packages) / "usr/share/gocode/src" / import_path


_IN_GOPATH = 'export GO111MODULE=off GOPATH="${PWD%/src/*}" CGO_ENABLED=0'

SUBJECTS = (
    Subject(
        name="gojq",
        language="go",
        kind="application",
        fetch=partial(
            fetch_package,
            "github.com/itchyny/gojq",
            (
                "golang-github-itchyny-gojq-dev",
                "golang-github-google-go-cmp-dev",
                "golang-github-itchyny-timefmt-go-dev",
                "golang-github-mattn-go-isatty-dev",
                "golang-github-mattn-go-runewidth-dev",
                "golang-github-rivo-uniseg-dev",
                "golang-golang-x-sys-dev",
                "golang-gopkg-yaml.v3-dev",
            ),
        ),
        check=f"{_IN_GOPATH} && go test -vet=off ./...",
        sources=("cli/*.go", "compiler.go", "execute.go", "func.go", "operator.go", "query.go"),
        plants=PLANTS,
    ),
    Subject(
        name="starlark-go",
        language="go",
        kind="library",
        fetch=partial(
            fetch_package,
            "go.starlark.net",
            ("golang-starlark-dev", "golang-github-chzyer-readline-dev", "golang-golang-x-sys-dev"),
        ),
        check=f"{_IN_GOPATH} && go test -vet=off ./...",
        sources=("starlark/*.go", "syntax/*.go", "resolve/*.go", "internal/compile/*.go"),
        plants=PLANTS,
    ),
)
