//! Values and names as USD's text format spells them.

use std::collections::BTreeSet;
use std::fmt::{self, Display, Formatter, Write};

use glam::{Quat, Vec2, Vec3};

/// A value with a spelling in USD.
pub(super) trait Value {
    fn spell(&self, f: &mut Formatter<'_>) -> fmt::Result;
}

/// Displays a [`Value`].
pub(super) struct Usd<T>(pub T);

impl<T: Value> Display for Usd<T> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.0.spell(f)
    }
}

impl<T: Value + ?Sized> Value for &T {
    fn spell(&self, f: &mut Formatter<'_>) -> fmt::Result {
        (**self).spell(f)
    }
}

impl Value for u64 {
    fn spell(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{self}")
    }
}

impl Value for f32 {
    fn spell(&self, f: &mut Formatter<'_>) -> fmt::Result {
        // The debug form has an exponent where that is shorter.
        if self.is_nan() { f.write_str("nan") } else { write!(f, "{self:?}") }
    }
}

impl Value for Vec2 {
    fn spell(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "({},{})", Usd(self.x), Usd(self.y))
    }
}

impl Value for Vec3 {
    fn spell(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "({},{},{})", Usd(self.x), Usd(self.y), Usd(self.z))
    }
}

impl Value for Quat {
    fn spell(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "({},{},{},{})", Usd(self.w), Usd(self.x), Usd(self.y), Usd(self.z))
    }
}

impl<T: Value> Value for Vec<T> {
    fn spell(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_char('[')?;
        for (index, item) in self.iter().enumerate() {
            f.write_str(if index == 0 { "" } else { "," })?;
            item.spell(f)?;
        }
        f.write_char(']')
    }
}

impl Value for str {
    fn spell(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_char('"')?;
        for character in self.chars() {
            match character {
                '"' | '\\' => write!(f, "\\{character}")?,
                _ if character.is_ascii_control() => write!(f, "\\{:03o}", u32::from(character))?,
                _ => f.write_char(character)?,
            }
        }
        f.write_char('"')
    }
}

/// Keeps four decimals. That is all that a normal, a color or a half-precision number needs, in half the text.
pub(super) fn short<T: std::ops::Mul<f32, Output = T> + std::ops::Div<f32, Output = T>>(
    value: T,
    round: fn(T) -> T,
) -> T {
    round(value * 1e4) / 1e4
}

/// A different identifier for each name. A name that is one already is kept, unless an earlier one has taken it.
///
/// They are ASCII, because USD before 24.03 refuses a whole file for one other letter.
pub(super) fn identifiers(names: &[&str]) -> Vec<String> {
    let identifier = |name: &str| {
        let start = if name.starts_with(|first: char| !first.is_ascii_digit()) { "" } else { "_" };
        start
            .chars()
            .chain(name.chars().map(|it| if it.is_ascii_alphanumeric() { it } else { '_' }))
            .collect::<String>()
    };
    let mut chosen: Vec<String> = names.iter().map(|name| identifier(name)).collect();
    let mut order: Vec<usize> = (0..names.len()).collect();
    order.sort_by_key(|&index| chosen[index] != names[index]);
    let mut taken = BTreeSet::new();
    let clashing: Vec<usize> = order.into_iter().filter(|&index| !taken.insert(chosen[index].clone())).collect();
    for index in clashing {
        let mut numbered = (2..).map(|number| format!("{}_{number}", chosen[index]));
        chosen[index] = numbered.find(|name| taken.insert(name.clone())).unwrap_or_default();
    }
    chosen
}

#[cfg(test)]
mod tests {
    #[test]
    fn names_become_different_identifiers_and_plain_ones_stay() {
        let names = ["a b", "a_b", "2nd", "", "a_b", "a_b_2", "é"];
        assert_eq!(super::identifiers(&names), ["a_b_4", "a_b", "_2nd", "_", "a_b_3", "a_b_2", "__2"]);
    }
}
