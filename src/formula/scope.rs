//! The names that a formula can use.

use super::lexer::{Kind, Mistake, Token};
use super::scalar::Scalar;
use super::tree::{Expression, Function, Input};
use super::written::Params;
use crate::messages::{printable, suggest};

const BUILT_IN: [(&str, Input); 12] = [
    ("time", Input::Time),
    ("dt", Input::StepLength),
    ("id", Input::Id),
    ("age", Input::Age),
    ("speed", Input::Speed),
    ("x", Input::Position(0)),
    ("y", Input::Position(1)),
    ("z", Input::Position(2)),
    ("vx", Input::Velocity(0)),
    ("vy", Input::Velocity(1)),
    ("vz", Input::Velocity(2)),
    ("catches", Input::Catches),
];

/// Each function, with the arguments that it takes. `min` and `max` also take more.
const FUNCTIONS: [(&str, Function, usize); 15] = [
    ("if", Function::If, 3),
    ("min", Function::Min, 2),
    ("max", Function::Max, 2),
    ("abs", Function::Abs, 1),
    ("clamp", Function::Clamp, 3),
    ("floor", Function::Floor, 1),
    ("sqrt", Function::Sqrt, 1),
    ("exp", Function::Exp, 1),
    ("log", Function::Log, 1),
    ("pow", Function::Pow, 2),
    ("sin", Function::Sin, 1),
    ("cos", Function::Cos, 1),
    ("every", Function::Every, 1),
    ("random", Function::Random, 0),
    ("random_normal", Function::RandomNormal, 0),
];

pub(crate) fn is_built_in(name: &str) -> bool {
    BUILT_IN.iter().any(|(known, _)| *known == name)
}

/// Whom a formula is about.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Subject {
    Agent,
    Neighbor,
    Actor,
}

pub(crate) struct Scope<'a> {
    pub subject: Subject,
    pub variables: Vec<&'a str>,
    pub params: &'a Params,
    pub scents: Vec<&'a str>,
}

impl Scope<'_> {
    /// The param that the whole text names, if any. That works for any name, also one that a formula cannot spell.
    ///
    /// The params have a world's first slots, in their order.
    pub fn param(&self, text: &str) -> Option<Scalar> {
        self.params.keys().position(|name| name == text).filter(|_| !self.variables.contains(&text)).map(Scalar::Slot)
    }

    fn built_in(&self) -> impl Iterator<Item = (&'static str, Input)> {
        // `step` and `distance` are not in `BUILT_IN`, because stored scenarios may have variables with those names.
        let all = BUILT_IN.into_iter().chain([("step", Input::Step), ("distance", Input::Distance)]);
        all.filter(|(_, input)| match input {
            Input::Distance => self.subject == Subject::Neighbor,
            Input::Catches => self.subject == Subject::Agent,
            Input::Id => self.subject != Subject::Actor,
            _ => true,
        })
    }

    pub(super) fn value(&self, name: Token<'_>) -> Result<Expression, Mistake> {
        if let Some(index) = self.variables.iter().position(|known| *known == name.text) {
            return Ok(Expression::Input(Input::Variable(index)));
        }
        if let Some(value) = self.param(name.text) {
            return Ok(Expression::Number(value));
        }
        if let Some((_, input)) = self.built_in().find(|(known, _)| *known == name.text) {
            return Ok(Expression::Input(input));
        }
        let advice = match name.text {
            "true" | "false" => "write 1 or 0".to_owned(),
            text if self.scents.contains(&text) => format!("a scent is read as `scent({text})`"),
            text if FUNCTIONS.iter().any(|(known, ..)| *known == text) => {
                format!("a function is called as `{text}(…)`")
            }
            text => {
                let own = self.variables.iter().copied().chain(self.params.keys().map(String::as_str));
                suggest(text, own.chain(self.built_in().map(|(name, _)| name)))
            }
        };
        let whose = if self.subject == Subject::Neighbor { "neighbor's variable" } else { "variable" };
        name.mistake(format!("no {whose} or param is named `{}`; {advice}", printable(name.text)))
    }

    pub(super) fn variable(&self, name: Token<'_>) -> Result<usize, Mistake> {
        self.variables.iter().position(|known| *known == name.text).map_or_else(
            || {
                let advice = suggest(name.text, self.variables.iter().copied());
                name.mistake(format!(
                    "`{}` cannot be assigned, because it is not in `vars`; {advice}",
                    printable(name.text)
                ))
            },
            Ok,
        )
    }

    pub(super) fn scent(&self, name: Token<'_>) -> Result<Expression, Mistake> {
        let text = match name.kind {
            Kind::Name => name.text,
            Kind::Quoted => &name.text[1..name.text.len() - 1],
            _ => return name.mistake("`scent` takes the name of a scent"),
        };
        match self.scents.iter().position(|known| *known == text) {
            Some(index) => Ok(Expression::Input(Input::Scent(index))),
            None => {
                let advice = suggest(text, self.scents.iter().copied());
                name.mistake(format!("no scent is named `{}`; {advice}", printable(text)))
            }
        }
    }
}

/// The function of that name, and how many arguments it takes.
pub(super) fn function(name: Token<'_>) -> Result<(Function, usize), Mistake> {
    match FUNCTIONS.iter().find(|(known, ..)| *known == name.text) {
        Some(&(_, function, arguments)) => Ok((function, arguments)),
        None => {
            let advice = suggest(name.text, FUNCTIONS.iter().map(|(known, ..)| *known).chain(["scent"]));
            name.mistake(format!("no function is named `{}`; {advice}", printable(name.text)))
        }
    }
}
