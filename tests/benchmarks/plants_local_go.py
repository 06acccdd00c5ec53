"""Go faults for the detectors that read one file."""

from benchmarks.plant import Where, plants_from

TOP = """
--- commented-out-code
// func NAMETotal(rows []int) int {
// \treturn len(rows)
// }
--- commented-out-code
// var NAMELimits = map[string]int{"soft": 10}
--- redundant-logic
func NameEmpty(rows []int) bool {
\tif len(rows) == 0 {
\t\treturn true
\t} else {
\t\treturn false
\t}
}
--- redundant-logic
func NameFee(express bool, weight int) int {
\tif express {
\t\treturn weight * 2
\t} else {
\t\treturn weight * 2
\t}
}
--- needless-wrapper
func NameSum(a, b int) int { return a + b }

func NAMESum(a, b int) int {
\treturn NameSum(a, b)
}

var NameTotal = NAMESum(1, 2)
--- needless-wrapper
func NAMEQuote(text string) string { return strconv.Quote(text) }

var NameLabel = NAMEQuote("a")
--- naming
func Load_NAME() int { return 1 }
--- naming
type NAME_reader struct{}
--- swallowed-error
func NameSave(write func() error) error {
\terr := write()
\tif err != nil {
\t\treturn nil
\t}
\treturn write()
}
--- swallowed-error
func NamePush(send func() error) {
\tif err := send(); err != nil {
\t}
}
--- swallowed-error
func NameRun(job func()) {
\tdefer func() {
\t\trecover()
\t}()
\tjob()
}
--- placeholder
func NameExport(path string) error {
\tpanic("not implemented")
}
--- placeholder
func NameRate(currency string) (float64, error) {
\t// TODO: fetch the real rate
\treturn 1.0, nil
}
--- hardcoded-secret
const NAMEToken = "NOISE"
--- hardcoded-secret
var NameDSN = "postgres://app:Name31z@db.internal:5432/shop"
"""
BODY = """
--- debug-leftover
runtime.Breakpoint() // NAME
--- debug-leftover
if len("NAME") > 3 {
\truntime.Breakpoint()
}
--- commented-out-code
// fmt.Printf("NAME %v", value)
--- commented-out-code
// if err := NAME.Flush(); err != nil {
// \treturn err
// }
--- naming
NAME_count := 3
_ = NAME_count
"""
TEST = """
--- hollow-test
func TestNameSorts(t *testing.T) {
\tgot := len("NAME")
\tt.Logf("got %d", got)
}
--- hollow-test
func TestNameLater(t *testing.T) {
}
"""
PLANTS = plants_from("go", {Where.TOP: TOP, Where.BODY: BODY, Where.TEST: TEST})
