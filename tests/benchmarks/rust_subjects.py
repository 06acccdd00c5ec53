"""Rust projects for the precision benchmark, from Debian 12's packages of crates."""

import shutil

from benchmarks.subject import Subject, debian_dependencies, unpack_debian

_CRATES = "usr/share/cargo/registry"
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


def use_debian_crates(folder, *packages):
    """Makes cargo, anywhere under the folder, take its crates from these. Returns their folder."""
    crates = unpack_debian(folder / "debian", *packages) / _CRATES
    crates.mkdir(parents=True, exist_ok=True)
    # Cargo finds its config above the project, where no scan sees it.
    (folder / ".cargo").mkdir()
    (folder / ".cargo/config.toml").write_text(
        '[source.crates-io]\nreplace-with = "debian"\n'
        f'[source.debian]\ndirectory = "{crates.resolve()}"\n'
        f'[build]\ntarget-dir = "{folder.resolve()}/target"\n'
    )
    return crates


def _debian_crate(crate, version):
    def fetch(folder):
        package = f"librust-{crate}-dev"
        needed = debian_dependencies("librust-", package) - {package}
        crates = use_debian_crates(folder, f"{package}={version}", *needed)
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
