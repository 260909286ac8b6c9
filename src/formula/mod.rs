//! The formulas of a scenario: parsed into a tree and checked against the names that exist.
//!
//! Only that tree goes on to a shader, so nothing that a user typed does.

mod lexer;
mod parser;
mod scope;
mod tree;

pub use lexer::LENGTH;
pub(crate) use lexer::{Mistake, is_name};
pub use parser::NESTING;
pub(crate) use scope::{Scope, Subject, is_built_in};
pub(crate) use tree::{Expression, Function, Input, Operator, Statement};
