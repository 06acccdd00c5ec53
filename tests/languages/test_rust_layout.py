"""How Rust files form crates, and crates a workspace."""

import pytest

from support.annotated import check, content, snapshot_of


def package(name, *lines, edition="2021"):
    return "\n".join(["[package]", f'name = "{name}"', f'edition = "{edition}"', *lines])


WORKSPACES = {
    "a library's surface": f"""
#- Cargo.toml
{package("shop")}
#- src/lib.rs
pub mod open;
mod closed;
mod globbed;
pub(crate) mod internal;
pub use closed::Cart as Basket;
pub use globbed::*;
#[macro_export]
macro_rules! offered {{ () => {{}}; }}
#- src/open.rs
pub fn api() {{}}
pub(crate) fn leftover() {{}} // <- dead-code leftover
#- src/closed.rs
pub struct Cart;
impl Cart {{
    pub fn total(&self) {{}}
    pub(crate) fn audit(&self) {{}} // <- dead-code Cart.audit
}}
pub fn unreachable_outside() {{}} // <- dead-code unreachable_outside
#- src/globbed/mod.rs
pub fn through_glob() {{}}
#- src/internal.rs
pub fn idle() {{}} // <- dead-code idle
#- src/stray.rs
pub fn lost() {{}} // <- orphan-file stray.rs ?
""",
    "a private crate of a workspace, renamed": f"""
#- Cargo.toml
[workspace]
members = ["app", "engine"]
package.publish = false
dependencies.motor = {{ package = "the-engine", path = "engine" }}
#- app/Cargo.toml
{package("app", "[dependencies]", "motor.workspace = true")}
#- app/src/main.rs
use motor::parts::motor;
fn main() {{ motor(); ::motor::start() }}
#- engine/Cargo.toml
{package("the-engine", "publish.workspace = true")}
#- engine/src/lib.rs
pub mod parts;
pub fn start() {{}}
pub fn idle() {{}} // <- dead-code idle
#- engine/src/parts.rs
pub fn motor() {{}}
""",
    "every kind of target": f"""
#- Cargo.toml
{package("my-app", "publish = false", 'build = "make/go.rs"', "[lib]", 'path = "core.rs"')}
#- make/go.rs
fn main() {{ write(env!("OUT_DIR"), "fn made() {{ for_generated() }}") }}
#- core.rs
pub fn for_bin() {{}}
pub fn for_test() {{}}
pub fn for_example() {{}}
pub fn for_generated() {{}}
pub fn idle() {{}} // <- dead-code idle
#- src/bin/tool/main.rs
mod args;
fn main() {{ args::read() }}
#- src/bin/tool/args.rs
pub fn read() {{ my_app::for_bin() }}
#- tests/api.rs
mod common;
#[test] fn works() {{ common::setup() }}
#- tests/common/mod.rs
use std::rc::Rc; // <- unused-import Rc
pub fn setup() {{ my_app::for_test() }}
#- tests/ui/warns.rs
use std::rc::Rc;
fn main() {{ let unread = 1; }}
#- examples/demo.rs
fn main() {{ my_app::for_example() }}
""",
    "paths, macros and inline modules declare files": f"""
#- Cargo.toml
{package("app")}
#- src/main.rs
#[cfg_attr(unix, path = "sys/unix.rs")]
mod os;
cfg_if::cfg_if! {{ if #[cfg(unix)] {{ mod fast; pub(crate) use fast::*; }} }}
mod outer {{ pub mod nested; }}
mod r#type;
fn at_root() {{}}
fn main() {{ os::name(); speed(); outer::nested::go(); r#type::of() }}
#- src/os.rs
pub fn name() {{}}
#- src/sys/unix.rs
mod detail;
pub fn name() {{ detail::uname() }}
#- src/sys/detail.rs
pub fn uname() {{}}
pub fn idle() {{}} // <- dead-code idle
#- src/fast.rs
pub(crate) fn speed() {{}}
#- src/outer/nested.rs
pub fn go() {{ super::super::at_root() }}
#- src/type.rs
pub fn of() {{}}
""",
    "included code shares its names": f"""
#- Cargo.toml
{package("app")}
#- src/main.rs
use std::fs::File;
use util::*;
mod util;
include!("table.rs");
fn main() {{ lookup() }}
#- src/table.rs
use std::rc::Rc;
fn lookup() {{ File::open(helper()) }}
#- src/util.rs
pub fn helper() {{}}
""",
    "a macro declares modules by their names": f"""
#- Cargo.toml
{package("app")}
#- src/main.rs
macro_rules! days {{ ($($day:ident),*) => {{ $(mod $day;)* }}; }}
days!(monday);
fn shared() {{}}
fn main() {{}}
#- src/monday.rs
pub fn solve() {{ crate::shared() }}
""",
    "the first edition imports from the root": f"""
#- Cargo.toml
{package("app", "publish = false", edition="2015")}
#- src/lib.rs
pub fn offered() {{}}
#- src/main.rs
extern crate app as library;
mod core;
mod user;
fn top() {{}}
fn main() {{ user::run() }}
#- src/core.rs
pub fn work() {{}}
pub fn idle() {{}} // <- dead-code idle
#- src/user.rs
use core::work;
use library::offered;
pub fn run() {{ work(); offered(); ::top() }}
""",
    "an impl for an outside type outlives a namesake": f"""
#- Cargo.toml
{package("app")}
#- src/main.rs
use own::*;
use std::io::Error;
mod own;
trait Retry {{ fn retry() {{}} }}
impl Retry for Error {{ fn retry() {{ wait() }} }}
fn wait() {{}}
fn main() {{}}
#- src/own.rs
pub struct Error;
""",
    "a syntax error loses no module": f"""
#- Cargo.toml
{package("shop")}
#- src/lib.rs
fn broken( {{
pub mod open;
#- src/open.rs
pub fn api() {{}}
""",
    "a half-typed manifest": """
#- Cargo.toml
[package
#- src/lib.rs
pub fn api() {}
fn idle() {} // <- dead-code idle ?
""",
    "no manifest": """
#- main.rs
mod util;
fn main() {}
#- util.rs
pub fn idle() {} // <- dead-code idle
#- script.rs
fn main() {}
""",
}


@pytest.mark.parametrize("name", WORKSPACES)
def test_workspace(name):
    check(WORKSPACES[name])


@pytest.mark.timeout(30)
def test_modules_that_all_glob_each_other():
    names = [f"m{number}" for number in range(40)]
    root = "".join(f"mod {name};\npub use crate::{name}::*;\n" for name in names)
    files = {f"{name}.rs": f"use crate::*;\npub fn {name}_work() {{}}\n" for name in names}
    calls = "".join(f"{name}_work();" for name in names[2:])
    files["m0.rs"] += f"pub fn run() {{ m0_work(); {calls} }}"
    snapshot = snapshot_of({**files, "main.rs": root + "fn main() { run() }"})
    assert [f.symbol for f in snapshot.findings if f.detector == "dead-code"] == ["m1_work"]


def test_an_edit_to_the_module_tree_gives_what_a_cold_scan_does():
    files = {
        "main.rs": "mod a;\nfn main() { a::f() }\n",
        "a.rs": "pub fn f() { super::b::g() }\n",
        "b.rs": "pub fn g() {}\npub fn idle() {}\n",
    }
    edited = "mod b;\n" + files["main.rs"]
    before = snapshot_of(files)
    after = before.changed({"main.rs": content("main.rs", edited)})
    assert after.findings == snapshot_of({**files, "main.rs": edited}).findings
    assert [[f.symbol for f in s.findings if f.shown] for s in (before, after)] == [[], ["idle"]]
