"""Rust faults for the detectors that read one file."""

from benchmarks.plant import Where, plants_from

TOP = """
--- commented-out-code
// fn NAME_total(rows: &[u32]) -> u32 {
//     rows.iter().sum()
// }
--- commented-out-code
// use std::collections::NameMap;
--- redundant-logic
pub fn NAME_empty(rows: &[u8]) -> bool {
    if rows.len() == 0 {
        true
    } else {
        false
    }
}
--- redundant-logic
pub fn NAME_fee(express: bool, weight: u32) -> u32 {
    let fee = if express { weight * 2 } else { weight * 2 };
    fee + 1
}
--- needless-wrapper
fn NAME_min(a: u32, b: u32) -> u32 {
    std::cmp::min(a, b)
}

pub fn NAME_low() -> u32 {
    NAME_min(1, 2)
}
--- naming
pub fn loadName() -> u8 {
    1
}
--- naming
pub struct NAME_reader;
--- naming
pub const NAME_limit: usize = 4;
--- swallowed-error
pub fn NAME_save(path: &str) -> Result<(), String> {
    match std::fs::write(path, "NAME") {
        Ok(()) => Ok(()),
        Err(_) => Ok(()),
    }
}
--- swallowed-error
pub fn NAME_copy(from: &str, to: &str) {
    if let Err(_e) = std::fs::copy(from, to) {}
}
--- placeholder
pub fn NAME_export(path: &str) -> String {
    todo!("write {}", path)
}
--- placeholder
pub fn NAME_rate(_currency: &str) -> f64 {
    // FIXME: placeholder value
    1.0
}
--- hardcoded-secret
pub static NAME_API_KEY: &str = "NOISE";
--- hardcoded-secret
pub fn NAME_login() -> String {
    let password = String::from("Name!77");
    password
}
"""
BODY = """
--- debug-leftover
dbg!("NAME");
--- debug-leftover
let _NAME = std::dbg!(1 + 1);
--- commented-out-code
// println!("NAME {:?}", value);
--- commented-out-code
// let NAME = items.iter().count();
--- naming
let NAMECount = 3;
"""
TEST = """
--- hollow-test
#[test]
fn NAME_sorts() {
    let mut rows = vec![2, 1];
    rows.sort();
    println!("{:?}", rows);
}
--- hollow-test
#[test]
fn NAME_works() {
    assert!(true);
}
"""
PLANTS = plants_from("rust", {Where.TOP: TOP, Where.BODY: BODY, Where.TEST: TEST})
