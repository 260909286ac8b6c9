//! Finding a custom rule's uses of `vars.NAME`, `other.vars.NAME` and `me.age`.
//!
//! A rule may have its own `vars`, or a struct with an `age`, and those must keep their meaning. So these hooks are not
//! members of `Agent` and `Neighbor`, but are rewritten where the names can mean nothing else.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use super::source::RuleSource;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum LifeHook<'a> {
    OwnVariable(&'a str),
    NeighborVariable { neighbor: &'a str, name: &'a str },
    Age,
}

impl<'a> RuleSource<'a> {
    /// Each use, with the tokens that it spans.
    pub fn life_hooks(&self) -> Vec<(RangeInclusive<usize>, LifeHook<'a>)> {
        let text = |index: usize| self.tokens.get(index).map_or("", |token| token.text);
        let indices = || 0..self.tokens.len();
        let has_member = |name| self.members.iter().any(|&at| text(at) == name);
        let (has_age, has_vars) = (has_member("age"), has_member("vars"));
        let is_declaration = |at: usize| {
            matches!(text(at.wrapping_sub(1)), "let" | "var" | "const")
                || (text(at.wrapping_sub(1)) == ">" && text(at + 1) == "=" && text(at + 2) != "=")
                || (text(at + 1) == ":" && self.members.binary_search(&at).is_err())
        };
        // For each name that is declared, the type that all its declarations state, or none.
        let mut types = HashMap::new();
        for at in indices().filter(|&at| is_declaration(at)) {
            let stated = (text(at + 1) == ":").then(|| text(at + 2));
            types.entry(text(at)).and_modify(|known| *known = stated.filter(|_| *known == stated)).or_insert(stated);
        }
        let is_a = |name: &str, kind| types.get(name) == Some(&Some(kind));
        let declares_vars = self.declarations.declares("vars") || types.contains_key("vars");
        let is_name = |word: &str| word.starts_with(|first: char| first.is_alphabetic() || first == '_');
        let hook = |at: usize| {
            let (first, is_agent) = (text(at), is_a(text(at), "Agent"));
            match [first, text(at + 1), text(at + 2), text(at + 3)] {
                _ if text(at.wrapping_sub(1)) == "." || !is_name(first) || first == "params" => None,
                ["vars", ".", name, _] if !declares_vars => Some((at..=at + 2, LifeHook::OwnVariable(name))),
                [_, ".", "age", _] if is_agent || !(has_age || is_a(first, "Neighbor")) => {
                    Some((at..=at + 2, LifeHook::Age))
                }
                [_, ".", "vars", "."] if is_agent => Some((at..=at + 4, LifeHook::OwnVariable(text(at + 4)))),
                [_, ".", "vars", "."] if !has_vars || is_a(first, "Neighbor") => {
                    Some((at..=at + 4, LifeHook::NeighborVariable { neighbor: first, name: text(at + 4) }))
                }
                _ => None,
            }
        };
        indices().filter_map(hook).filter(|(span, _)| *span.end() < self.tokens.len()).collect()
    }
}
