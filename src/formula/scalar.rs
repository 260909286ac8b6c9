//! A number of a resolved scenario.

use std::fmt;
use std::sync::Arc;

type Derivation = Arc<dyn Fn(&[f64]) -> f64 + Send + Sync>;

/// A number that is the same for all agents of a world. It follows the world's slots, which a run may write.
#[derive(Clone)]
pub(crate) enum Scalar {
    Fixed(f64),
    /// A param, or a key that can be set.
    Slot(usize),
    Derived(Derivation),
}

impl Scalar {
    pub fn derived(of: impl Fn(&[f64]) -> f64 + Send + Sync + 'static) -> Self {
        Self::Derived(Arc::new(of))
    }

    pub fn value(&self, slots: &[f64]) -> f64 {
        match self {
            Self::Fixed(number) => *number,
            Self::Slot(slot) => slots[*slot],
            Self::Derived(of) => of(slots),
        }
    }

    #[must_use]
    pub fn map(&self, change: impl Fn(f64) -> f64 + Send + Sync + 'static) -> Self {
        match self.clone() {
            Self::Fixed(number) => Self::Fixed(change(number)),
            inner => Self::derived(move |slots| change(inner.value(slots))),
        }
    }

    #[must_use]
    pub fn combine(&self, other: &Self, how: impl Fn(f64, f64) -> f64 + Send + Sync + 'static) -> Self {
        let (one, other) = (self.clone(), other.clone());
        Self::derived(move |slots| how(one.value(slots), other.value(slots)))
    }
}

impl From<f64> for Scalar {
    fn from(number: f64) -> Self {
        Self::Fixed(number)
    }
}

impl From<&Self> for Scalar {
    fn from(scalar: &Self) -> Self {
        scalar.clone()
    }
}

impl fmt::Debug for Scalar {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Fixed(number) => write!(f, "{number}"),
            Self::Slot(slot) => write!(f, "slot {slot}"),
            Self::Derived(_) => f.write_str("derived"),
        }
    }
}
