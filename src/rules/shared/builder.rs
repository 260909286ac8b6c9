//! The methods that the typed builders share.

/// Declares a kind's builder, and as its `NAMED` a `Kind` that has only the name and the summary.
macro_rules! kind {
    ($builder:ident, $name:literal, $summary:literal) => {
        $crate::rules::shared::builder! {
            #[doc = concat!("The rule `", $name, "`. ", $summary)]
            $builder
        }

        impl $builder {
            const NAMED: $crate::rules::shared::Kind = $crate::rules::shared::Kind::new($name, $summary);
        }
    };
}

/// Declares a builder, with the keys that every rule has.
macro_rules! builder {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Debug, PartialEq)]
        #[must_use]
        pub struct $name($crate::rules::shared::Rule);

        impl $name {
            /// Sets what its vector is multiplied by. The default is 1.
            pub fn weight(self, weight: impl Into<$crate::formula::Formula>) -> Self {
                Self(self.0.weight(weight))
            }

            /// Makes it silent while this formula is false.
            pub fn condition(self, formula: impl Into<$crate::formula::Formula>) -> Self {
                Self(self.0.condition(formula))
            }

            /// Makes it ask for the speed that this formula gives.
            pub fn speed(self, formula: impl Into<$crate::formula::Formula>) -> Self {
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
                Self($crate::rules::shared::Rule { name: Some(name.into()), ..self.0 })
            }
        }

        impl From<$name> for $crate::rules::shared::Rule {
            fn from(builder: $name) -> Self {
                builder.0
            }
        }
    };
}

/// Declares a method that sets a numeric key.
macro_rules! number_setter {
    ($(#[$doc:meta])* $method:ident = $key:expr) => {
        $(#[$doc])*
        pub fn $method(self, $method: impl Into<$crate::formula::Number>) -> Self {
            Self(self.0.with_number(&$key, $method))
        }
    };
}

macro_rules! view_setter {
    () => {
        $crate::rules::shared::number_setter! {
            /// Sets the full angle of the cone of sight, in degrees. The default is 360.
            view = $crate::rules::shared::VIEW
        }
    };
}

/// Declares the methods that select neighbors.
macro_rules! neighbor_setters {
    () => {
        $crate::rules::shared::view_setter!();

        $crate::rules::shared::number_setter! {
            /// Keeps only this many of the closest neighbors, from 1 to 16.
            nearest = $crate::rules::shared::NEAREST
        }

        /// Sets the species that count as neighbors. The default is the agent's own.
        pub fn of(self, species: impl IntoIterator<Item = impl Into<String>>) -> Self {
            let names = $crate::rules::shared::Value::Names(species.into_iter().map(Into::into).collect());
            Self(self.0.with_value(&$crate::rules::shared::OF, names))
        }
    };
}

pub(in crate::rules) use {builder, kind, neighbor_setters, number_setter, view_setter};
