"""What the fixers make of Rust code."""

import textwrap

import pytest

from deburr.core.errors import RefusedError
from deburr.core.source import Source
from deburr.core.span import Span, apply_edits
from deburr.languages.common.editing import rewrite_function
from deburr.languages.rust.spec import RUST
from support.annotated import check_fixes

FIXES = {
    "use trees": (
        """
        use std::collections::{BTreeMap, BTreeSet};
        use std::fmt::{self, Formatter};
        #[cfg(unix)]
        use std::rc::Rc;
        use std::{
            cell::RefCell,
            path::{Path, PathBuf},
            time::Duration,
        };
        use std::{
            fs::File,
            sync::{Arc, Mutex, RwLock},
        };
        use std::net::{
            IpAddr, // either kind
            Ipv4Addr,
            TcpStream,
        };

        fn main() {
            f(BTreeMap, fmt::Error, Path, PathBuf, Duration, Arc, Mutex, IpAddr, TcpStream);
        }
        """,
        """
        use std::collections::BTreeMap;
        use std::fmt;
        use std::{
            path::{Path, PathBuf},
            time::Duration,
        };
        use std::sync::{Arc, Mutex};
        use std::net::{
            IpAddr, // either kind
            TcpStream,
        };

        fn main() {
            f(BTreeMap, fmt::Error, Path, PathBuf, Duration, Arc, Mutex, IpAddr, TcpStream);
        }
        """,
    ),
    "a definition takes its attributes, documentation and impls": (
        """
        //! The program.

        use std::fmt;

        // ---- Types ----

        /// Under the same license.
        #[derive(Debug)]
        /// More.
        struct Lost;

        impl Lost {
            fn new() {}
        }

        impl fmt::Display for Lost {
            fn fmt(&self) {}
        }

        /// Stays.
        struct Kept;

        impl Kept {
            /// Goes.
            fn only(&self) {}
        }

        impl Kept {
            fn idle(&self) {}

            fn run(&self) {}
        }

        #[cfg(unix)]
        fn twin() {}

        #[cfg(not(unix))]
        fn twin() {}

        fn main() {
            Kept.run();
        }
        """,
        """
        //! The program.

        // ---- Types ----

        /// Stays.
        struct Kept;

        impl Kept {
            fn run(&self) {}
        }

        fn main() {
            Kept.run();
        }
        """,
    ),
    "a local keeps its effects and its lifetime": (
        """
        fn main() {
            // Why.
            let count = 1 + 2;
            let mut guard = lock();
            let _file = open();
            let file = open();
            let (kept, mut lost) = pair();
            drop((kept, _file));
        }
        """,
        """
        fn main() {
            // Why.
            let _guard = lock();
            let _file = open();
            let __file = open();
            let (kept, _lost) = pair();
            drop((kept, _file));
        }
        """,
    ),
    "unreachable statements take their comments": (
        """
        pub(crate) fn step() -> u8 {
            return 1;
            // Once the answer.
            work();
            2
        }

        fn main() {
            step();
        }
        """,
        """
        fn step() -> u8 {
            return 1;
        }

        fn main() {
            step();
        }
        """,
    ),
    "where warnings are errors, a deletion leaves none": (
        """
        #![deny(warnings)]
        use std::fs::File;
        use std::io::Read;

        fn idle(file: File) {
            file.read(&mut []);
        }

        fn main() {}
        """,
        """
        #![deny(warnings)]

        fn main() {}
        """,
    ),
}


@pytest.mark.parametrize("name", FIXES)
def test_fix(name):
    check_fixes(*(f"#- main.rs{textwrap.dedent(text)}" for text in FIXES[name]))


def test_an_import_goes_with_what_it_names():
    check_fixes(
        """
        #- main.rs
        mod shapes;
        mod draw;
        fn main() {}
        #- shapes.rs
        pub struct Circle;
        #- draw.rs
        use crate::shapes::Circle;

        impl Circle {
            pub fn draw(&self) {}
        }
        """,
        "#- shapes.rs\n#- draw.rs\n",
    )


SHOP = Source(b"use std::fs;\n\nimpl Shop {\n    #[inline]\n    fn total(&self) {\n    }\n}\n")
TOTAL = Span(SHOP.data.index(b"total"), SHOP.data.index(b"(&self"))


def test_a_model_rewrites_a_method_in_place():
    reply = "use std::io;\nfn total(&self) {\n    self.part()\n}\n\nfn part(&self) {}\n"
    assert apply_edits(SHOP.data, rewrite_function(RUST, SHOP, TOTAL, reply)).decode() == (
        "use std::fs;\nuse std::io;\n\nimpl Shop {\n    #[inline]\n"
        "    fn total(&self) {\n        self.part()\n    }\n\n    fn part(&self) {}\n}\n"
    )


def test_a_reply_must_keep_the_method():
    with pytest.raises(RefusedError, match="does not define"):
        rewrite_function(RUST, SHOP, TOTAL, "fn other(&self) {}")
