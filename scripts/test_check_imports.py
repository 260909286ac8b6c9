"""Runs the import check on small made-up crates."""

import tempfile
import unittest
from pathlib import Path
from unittest import mock

from check_imports import INNER_LAYERS, faults

SOUND = {
    "lib.rs": "mod low; mod high; pub use low::A; pub use high::Top;",
    "low/mod.rs": "mod a; mod b; mod c; pub use a::A; pub(crate) use c::{C as Renamed};",
    "low/a.rs": "use super::b::{self, B}; pub struct A(B);",
    "low/b.rs": "pub struct B; fn make() { super::c::C::new(); }",
    "low/c.rs": "pub struct C;",
    "high.rs": "use crate::{A, low::Renamed}; use std::fmt; pub struct Top;",
}


def check(changes: dict[str, str]) -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        for name, source in (SOUND | changes).items():
            Path(folder, name).parent.mkdir(exist_ok=True)
            Path(folder, name).write_text(source)
        return faults(Path(folder), ["low", "high"])


class CheckImports(unittest.TestCase):
    def test_one_way_imports_pass(self) -> None:
        self.assertEqual(check({}), [])

    def test_a_circle_is_found_however_it_is_spelled(self) -> None:
        for closing in ["use super::a::A;", "use crate::A;", "use super::a::*;", "fn f() { crate::low::a::A::new() }"]:
            found = check({"low/c.rs": f"pub struct C; {closing}"})
            self.assertEqual(found, ["a circle: low/a.rs -> low/b.rs -> low/c.rs -> low/a.rs"], closing)

    def test_a_child_may_not_import_from_its_parent(self) -> None:
        defined = {"low/mod.rs": SOUND["low/mod.rs"] + "struct P;", "low/c.rs": "use super::P; pub struct C;"}
        self.assertIn("a circle: low/a.rs -> low/b.rs -> low/c.rs -> low/mod.rs -> low/a.rs", check(defined))
        self.assertEqual(
            check({"low/a.rs": "use super::Renamed;"}),
            ["low/a.rs: imports super::Renamed through low/mod.rs; import it from low/c.rs"],
        )

    def test_a_folder_may_not_import_a_later_one(self) -> None:
        found = check({"high.rs": "pub struct Top;", "low/c.rs": "use crate::Top;"})
        self.assertEqual(found, ["low/c.rs: imports high.rs, but high comes after low"])

    def test_the_same_holds_inside_a_folder(self) -> None:
        with mock.patch.dict(INNER_LAYERS, low=["c", "b", "a"]):
            self.assertEqual(check({}), [])
        with mock.patch.dict(INNER_LAYERS, low=["b", "c", "a"]):
            self.assertEqual(check({}), ["low/b.rs: imports low/c.rs, but c comes after b"])

    def test_a_new_folder_needs_a_place_in_the_order(self) -> None:
        self.assertEqual(check({"new.rs": ""}), ["new: add it to LAYERS"])

    def test_comments_strings_macros_and_tests_import_nothing(self) -> None:
        source = """// use crate::A;
            const QUOTE: char = '"'; const TEXT: &str = r#"" crate::A "#;
            macro_rules! make { () => { $crate::low::A::new() } }
            #[cfg(test)] mod tests { use crate::{A, Top}; }"""
        self.assertEqual(check({"low/c.rs": source}), [])


if __name__ == "__main__":
    unittest.main()
