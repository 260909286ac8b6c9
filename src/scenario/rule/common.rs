//! The methods and argument types that the builders share.

use crate::rules::{Number, Value};

/// A whole number, or the name of one in `[params]`. It is made from a `u32` or a `&str`.
#[derive(Clone, Debug, PartialEq)]
pub struct Count(pub(super) Number);

impl From<u32> for Count {
    fn from(count: u32) -> Self {
        Self(f64::from(count).into())
    }
}

impl From<&str> for Count {
    fn from(name: &str) -> Self {
        Self(name.into())
    }
}

pub(super) fn number(number: impl Into<Number>) -> Value {
    match number.into() {
        Number::Fixed(number) => Value::Number(number),
        Number::Param(name) => Value::Text(name),
    }
}

pub(super) fn text(text: impl Into<String>) -> Value {
    Value::Text(text.into())
}

/// Declares a builder, with the keys that every rule has. The caller imports `Number` and `Rule`.
macro_rules! builder {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Debug, PartialEq)]
        #[must_use]
        pub struct $name(Rule);

        impl $name {
            /// Sets what its vector is multiplied by. The default is 1.
            pub fn weight(self, weight: impl Into<Number>) -> Self {
                Self(self.0.weight(weight))
            }

            /// Makes it silent while this formula is false.
            pub fn condition(self, formula: impl Into<String>) -> Self {
                Self(self.0.condition(formula))
            }

            /// Makes it ask for the speed that this formula gives.
            pub fn speed(self, formula: impl Into<String>) -> Self {
                Self(self.0.speed(formula))
            }

            /// Makes it skip the rules below it whenever its vector is not zero.
            pub fn priority(self) -> Self {
                Self(self.0.priority())
            }

            /// Switches it on or off. A rule that is off acts as if it were absent.
            pub fn enabled(self, enabled: bool) -> Self {
                Self(self.0.enabled(enabled))
            }

            /// Sets its name in keys and sliders. The default is its kind.
            pub fn name(self, name: impl Into<String>) -> Self {
                Self(Rule { name: Some(name.into()), ..self.0 })
            }
        }

        impl From<$name> for Rule {
            fn from(builder: $name) -> Self {
                builder.0
            }
        }
    };
}

/// Declares a method that sets the numeric key of the same name.
macro_rules! number_setter {
    ($(#[$doc:meta])* $key:ident) => {
        $(#[$doc])*
        pub fn $key(self, $key: impl Into<Number>) -> Self {
            Self(self.0.with(stringify!($key), super::common::number($key)))
        }
    };
}

macro_rules! view_setter {
    () => {
        super::common::number_setter! {
            /// Sets the full angle of the cone of sight, in degrees. The default is 360.
            view
        }
    };
}

/// Declares the methods that select neighbors.
macro_rules! neighbor_setters {
    () => {
        super::common::view_setter!();

        /// Keeps only this many of the closest neighbors, from 1 to 16.
        pub fn nearest(self, count: impl Into<super::common::Count>) -> Self {
            Self(self.0.with("nearest", super::common::number(count.into().0)))
        }

        /// Sets the species that count as neighbors. The default is the agent's own.
        pub fn of(self, species: impl IntoIterator<Item = impl Into<String>>) -> Self {
            Self(self.0.with("of", crate::rules::Value::Names(species.into_iter().map(Into::into).collect())))
        }
    };
}

pub(super) use {builder, neighbor_setters, number_setter, view_setter};
