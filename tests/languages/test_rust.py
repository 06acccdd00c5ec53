"""What is alive in Rust code, within one crate."""

import pytest

from support.annotated import check, snapshot_of

MANIFEST = '#- Cargo.toml\n[package]\nname = "app"\nversion = "1.0.0"\nedition = "2021"\n'

PROGRAMS = {
    "items of every kind": """
fn main() { used(); }
fn used() {}
fn idle(n: u8) { idle(n); helper() } // <- dead-code idle
fn helper() {} // <- dead-code helper
const LIMIT: u8 = 1; // <- dead-code LIMIT
static NAME: &str = "a"; // <- dead-code NAME
type Pair = (u8, u8); // <- dead-code Pair
trait Shape { fn area(&self); } // <- dead-code Shape
enum Mode { Fast } // <- dead-code Mode
macro_rules! twice { ($e:expr) => { $e * 2 }; } // <- dead-code twice
""",
    "impls live with their type": """
struct Kept;
impl Kept {
    const SIZE: u8 = 1;
    const SPARE: u8 = 2; // <- dead-code Kept.SPARE
    fn new() -> Self { Self::check(); Kept }
    fn check() {}
    fn run(&self) -> u8 { Self::SIZE }
    fn idle(&self) {} // <- dead-code Kept.idle
}
impl Drop for Kept { fn drop(&mut self) { cleanup() } }
fn cleanup() {}
struct Lost; // <- dead-code Lost
impl Drop for Lost { fn drop(&mut self) { farewell() } }
fn farewell() {} // <- dead-code farewell
impl<T> Marker for Vec<T> { fn mark() { marked() } }
trait Marker { fn mark(); }
fn marked() {}
fn main() { Kept::new().run(); }
""",
    "a local hides a function only in its scope": """
fn hidden() {} // <- dead-code hidden
fn before() -> u8 { 1 }
fn otherwise() {}
fn from_inner() {}
mod config { pub(crate) fn load() {} }
fn main() {
    let before = before();
    let hidden = before;
    if let Some(otherwise) = Some(hidden) { drop(otherwise) } else { otherwise() }
    let (from_inner, config) = (1, 2);
    fn inner() { from_inner() }
    fn never() {} // <- dead-code main.never
    config::load();
    drop((from_inner, config, inner));
}
""",
    "patterns name constants": """
const LOW: u8 = 1;
const HIGH: u8 = 9;
const odd: u8 = 3;
struct Point { x: u8 }
fn main() { match 1 { LOW..=HIGH => {}, odd => {}, _ => { let Point { x } = todo!(); } } }
""",
    "macro arguments and format strings": """
use std::collections::HashMap;
const WIDTH: usize = 1;
const UNIT: &str = "kg";
struct Scale;
impl Scale { fn read(&self) {} fn tare() {} }
fn last() -> u8 { 1 }
fn main() {
    let weight = 1;
    println!("{weight:WIDTH$} {UNIT} {:?}", vec![Scale.read(), <Scale>::tare(), 0..last()]);
    assert!(HashMap::<u8, u8>::new().is_empty());
}
""",
    "a macro's body names things where it is called": """
#[macro_use]
mod macros;
mod steps;
use std::collections::BTreeMap;
fn at_call_site() {}
fn main() { run!(first); }
#- src/macros.rs
macro_rules! run { ($step:ident) => { at_call_site(); BTreeMap::new(); $crate::steps::$step() }; }
#- src/steps.rs
pub(crate) fn first() {}
pub(crate) fn second() {} // <- dead-code second
""",
    "pasted names": """
macro_rules! call { ($n:ident) => { paste::paste! { [<handle_ $n>]() } }; }
fn handle_get() {}
fn other() {} // <- dead-code other
fn main() { call!(get); }
""",
    "attributes": """
use crate::model::{Query, Start};
mod model;
mod seconds;
#[no_mangle] extern "C" fn hook() {}
#[unsafe(export_name = "x")] fn exported() {}
#[used] static KEEP: u8 = 1;
#[cfg_attr(unix, ctor::ctor)] fn early() {}
#[allow(dead_code)] fn spare() {}
#[inline] #[must_use] fn plain() {} // <- dead-code plain
#[derive(Debug, Clone)] struct Plain; // <- dead-code Plain
#[derive(Component)] struct Registered;
#[utoipa::path(get, params(Query))] fn documented() {}
#[enum_dispatch] enum Action { Start }
#[derive(Deserialize)]
struct Config { #[serde(with = "seconds", default = "one", rename = "label")] wait: u8 }
fn one() {}
fn label() {} // <- dead-code label ?
options! { #[serde(default = "two")] retries: u8 }
fn two() {}
const _: () = checked();
const fn checked() {}
#[cfg(doctest)] struct Readme;
fn main() { let _: Config; }
#- src/model.rs
pub struct Query;
pub struct Start;
#- src/seconds.rs
pub(crate) fn deserialize() {}
""",
    "whatever uses a method unseen uses its type": """
struct Plugin;
#[typetag::serde]
impl Step for Plugin { fn run(&self) {} }
struct Counter;
impl Counter { #[no_mangle] fn count() {} }
fn main() {}
""",
    "a blanket allow holds, in child modules too": """
#![allow(dead_code, unused_imports)]
mod child;
fn main() {}
#- src/child.rs
use std::fs::File;
fn idle() {} // <- dead-code idle ?
""",
    "tests keep what they use": """
fn tested() {}
fn main() {}
#[cfg(test)]
mod tests {
    use super::*;
    use std::rc::Rc; // <- unused-import Rc
    #[test] fn works() { tested(); super::also() }
    #[tokio::test] async fn later() {}
    fn helper(n: u8) {} // <- dead-code helper
    fn forgotten() { assert!(true) } // <- dead-code forgotten ?
}
fn also() {}
""",
    "documentation": """
use std::path::PathBuf;
/// Like [`sibling`], with a [`PathBuf`].
///
/// ```
/// app::shown();
/// ```
/// It is no prose.
fn main() {}
fn sibling() {}
fn shown() {}
fn prose() {} // <- dead-code prose
// switched_off();
fn switched_off() {} // <- dead-code switched_off ?
""",
    "imports that may be traits": """
use std::io::{Read, Write}; // <- unused-import Read
use std::os::unix::fs::PermissionsExt;
use std::{fs, sync::Arc}; // <- unused-import fs, unused-import Arc
use rayon::iter::ParallelIterator;
use rand::Rng as _;
use serde_json::Value; // <- unused-import Value
use local::Greet;
use openssl_sys;
mod local { pub trait Greet {} }
fn main() { writeln!(out(), "a"); }
""",
    "a child module takes its parent's imports": """
use std::io::Write;
use std::path::Path;
use std::rc::Rc; // <- unused-import Rc
mod child;
fn main() { child::run() }
#- src/child.rs
use super::*;
pub fn run() { out(Path::new("")).flush() }
""",
    "an outside macro may need its neighbours": """
use html5ever::{namespace_url, ns};
mod errors;
fn main() { ns!(html); }
#- src/errors.rs
use std::fmt;
error_chain! {}
""",
    "an unknown macro may read types from its strings": """
use chrono::{DateTime, Local, Utc}; // <- unused-import Local
mod kinds { pub(crate) enum Priority {} }
fn main() { sqlx::query!(r#"SELECT at AS "at!: DateTime<Utc>", p AS "p: kinds::Priority""#); }
""",
    "unread locals": """
fn main() {
    let guard = lock(); // <- unused-variable guard
    let _meant = 1;
    let (kept, lost) = (1, 2); // <- unused-variable lost
    let twice = 1; // <- unused-variable twice ?
    let twice = kept;
    #[cfg(unix)] let twice = 2;
    let callback: fn(twice: u8) = drop;
    callback(Point { twice });
}
#[test]
fn quoted() {
    let name = 1;
    let other = 2; // <- unused-variable other ?
    shell!("echo $name");
}
#[test]
#[allow(unused_variables)]
fn allowed() { let spare = 1; }
""",
    "unreachable code": """
fn main() {
    for _ in 0..1 {
        continue;
        step(); // <- unreachable-code main
    }
    if step() {
        todo!();
        step(); // <- unreachable-code main ?
    }
    if step() {
        #[cfg(unix)]
        return;
        step();
    }
    let _ = async { return Ok(()); Ok::<(), u8>(()) };
    return;
    fn step() -> bool { true }
}
""",
    "exports": """
mod util;
fn main() { util::shared(); util::renamed(); }
#- src/util.rs
pub struct Returned;
pub fn shared() -> Returned { local(); Returned }
pub(crate) fn local() {} // <- unused-export local
pub fn original() {}
pub use self::original as renamed;
pub use std::fs::File; // <- unused-export File
""",
    "templates": """
use std::fs;
#[derive(Template)]
#[template(path = "page.html")]
struct Page;
mod user;
fn main() { user::User; }
#- src/user.rs
pub struct User;
impl User {
    pub fn initials(&self) {}
    pub fn idle(&self) {} // <- dead-code User.idle
}
#- templates/page.html
{{ user.initials() }}
""",
}


@pytest.mark.parametrize("name", PROGRAMS)
def test_program(name):
    check(f"{MANIFEST}#- src/main.rs{PROGRAMS[name]}")


def test_measures():
    code = """
    impl Shop {
        fn f(&self) {
            for a in b {
                if a && c { } else if d { match a { 1 => {}, 2 => {}, _ => {} } } else { }
            }
        }
    }
    #[test] fn unmeasured() {}
    """
    (function,) = snapshot_of({"main.rs": code}).facts["main.rs"].functions
    measures = function.symbol, function.cyclomatic, function.cognitive, function.nesting
    assert measures == ("Shop.f", 6, 9, 3)
