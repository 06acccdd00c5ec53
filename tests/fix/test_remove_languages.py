"""The same removal in each family of languages. `old` is in the path of all that must go."""

import pytest

from deburr.fix.file_removal import plan_file_removal
from support.annotated import snapshot_of, split_files

TYPESCRIPT = """
    #- package.json
    {"private": true, "scripts": {"start": "tsx src/main.ts"}, "devDependencies": {"vitest": "1"}}
    #- src/main.ts
    import { cents } from "./money";
    console.log(cents(1));
    #- src/money.ts
    export const cents = (n: number) => n * 100;
    #- src/money.test.ts
    import { cents } from "./money";
    test("cents", () => cents(1));
    #- src/old/index.ts
    export * from "./Refund";
    #- src/old/Refund.tsx
    import { cents } from "../money";
    import type { Reason } from "./reasons";
    export const Refund = (p: { why: Reason }) => <b>{cents(1)}{p.why}</b>;
    #- src/old/reasons.ts
    export type Reason = "late";
    #- src/old/__tests__/Refund.test.tsx
    import { Refund } from "../Refund";
    vi.mock("../reasons");
    test("it renders", () => <Refund why="late" />);
"""
GO = """
    #- go.mod
    module shop
    #- main.go
    package main
    func main() {}
    #- internal/old/refund.go
    package old
    import "shop/internal/oldrules"
    type Refund struct{}
    func New() Refund { oldrules.Check(); return Refund{} }
    #- internal/old/methods.go
    package old
    func (r Refund) String() string { return "" }
    #- internal/old/refund_test.go
    package old
    import "testing"
    func TestNew(t *testing.T) { New() }
    #- internal/oldrules/rules.go
    package oldrules
    func Check() {}
"""
RUST = """
    #- Cargo.toml
    [package]
    name = "shop"
    #- src/main.rs
    fn main() {}
    #- src/old/mod.rs
    mod rules;
    pub fn refund() { rules::check() }
    #- src/old/rules.rs
    pub fn check() {}
    #[test]
    fn it_checks() { check() }
"""


@pytest.mark.parametrize("text", [TYPESCRIPT, GO, RUST], ids=["typescript", "go", "rust"])
def test_a_feature_goes_whole(text):
    files = split_files(text)
    snapshot = snapshot_of(files)
    [cluster] = {finding.cluster for finding in snapshot.findings if finding.actionable}
    removal = plan_file_removal(snapshot, snapshot.findings, cluster, {})
    assert set(removal.lines) == {path for path in files if "old" in path}
    assert removal.proposal.after.findings == []
