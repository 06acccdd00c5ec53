"""Rust projects for the precision benchmark, from Debian 12's packages of crates."""

import shutil

from benchmarks.subject import Subject, run, unpack_debian

_CRATES = "usr/share/cargo/registry"
_ONLY_DEPENDS = [
    f"--no-{kind}"
    for kind in ("recommends", "suggests", "conflicts", "breaks", "replaces", "enhances")
]
_CHECK = "cargo test --offline --quiet --jobs 1"
# Nothing here is `pub`: a published crate's public items are alive.
_PLANTS = (
    "fn NAME(count: usize) -> usize {\n    count * 2\n}",
    '/// Greets.\n#[inline]\npub(crate) fn NAME(who: &str) -> String {\n    format!("hi {who}")\n}',
    "fn NAME(depth: u32) -> u32 {\n    if depth == 0 { 0 } else { NAME(depth - 1) }\n}",
    "fn NAME_even(n: u32) -> bool {\n    n == 0 || NAME_odd(n - 1)\n}\n\n"
    "fn NAME_odd(n: u32) -> bool {\n    n != 0 && NAME_even(n - 1)\n}",
    "const LIMIT_NAME: usize = 64;",
    'static TABLE_NAME: [&str; 2] = ["on", "off"];',
    "#[derive(Debug, Clone)]\nstruct HolderNAME {\n    size: usize,\n}\n\n"
    "impl Default for HolderNAME {\n    fn default() -> Self {\n        Self { size: 1 }\n    }\n}",
    "enum ModeNAME {\n    Fast,\n    Careful(u8),\n}",
    "type PairNAME<T> = (T, T);",
    "trait VisitNAME {\n    fn visit(&self) -> u8;\n}",
    "macro_rules! NAME {\n    ($value:expr) => {\n        $value + 1\n    };\n}",
    "#[cfg(unix)]\nfn NAME() -> u8 {\n    1\n}\n\n#[cfg(not(unix))]\nfn NAME() -> u8 {\n    2\n}",
)


def _debian_crate(crate, version):
    def fetch(folder):
        package = f"librust-{crate}-dev"
        listed = run("apt-cache", "depends", "--recurse", *_ONLY_DEPENDS, package).splitlines()
        needed = {line for line in listed if line.startswith("librust-")} - {package}
        crates = unpack_debian(folder / "debian", f"{package}={version}", *sorted(needed)) / _CRATES
        # Cargo finds its config above the project, where no scan sees it.
        (folder / ".cargo").mkdir()
        (folder / ".cargo/config.toml").write_text(
            '[source.crates-io]\nreplace-with = "debian"\n'
            f'[source.debian]\ndirectory = "{crates.resolve()}"\n'
            f'[build]\ntarget-dir = "{folder.resolve()}/target"\n'
        )
        source = crates / f"{crate}-{version.partition('-')[0]}"
        ignored = shutil.ignore_patterns("Cargo.lock", ".cargo-checksum.json")
        return shutil.copytree(source, folder / crate, ignore=ignored)

    return fetch


SUBJECTS = (
    Subject(
        name="hexyl",
        language="rust",
        kind="application",
        fetch=_debian_crate("hexyl", "0.8.0-2+b5"),
        check=_CHECK,
        sources=("src/**/*.rs",),
        plants=_PLANTS,
    ),
    Subject(
        name="regex-syntax",
        language="rust",
        kind="library",
        fetch=_debian_crate("regex-syntax", "0.6.27-1"),
        check=f"{_CHECK} --lib",
        sources=("src/*.rs", "src/ast/*.rs", "src/hir/**/*.rs"),
        plants=_PLANTS,
    ),
)
