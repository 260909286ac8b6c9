//! Defaults, and the values that a file spells differently from their Rust types.

use serde::{Serialize, Serializer};

pub(super) fn one<T: From<u8>>() -> T {
    1.into()
}

pub(super) fn sixty() -> f64 {
    60.0
}

pub(super) fn default_budget() -> u32 {
    2048
}

pub(super) fn shown() -> bool {
    true
}

pub(super) fn is_shown(shown: &bool) -> bool {
    *shown
}

pub(super) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

pub(super) fn one_or_list<T: Serialize, S: Serializer>(list: &[T], serializer: S) -> Result<S::Ok, S::Error> {
    match list {
        [only] => only.serialize(serializer),
        _ => list.serialize(serializer),
    }
}

/// Colors, as `"#rrggbb"`.
pub(super) mod color {
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    /// Also takes the short form `#rgb`.
    pub fn parse(text: &str) -> Option<[u8; 3]> {
        let digits = text.trim().strip_prefix('#')?.chars().map(|digit| Some(digit.to_digit(16)? as u8));
        match *digits.collect::<Option<Vec<u8>>>()? {
            [r, g, b] => Some([r * 17, g * 17, b * 17]),
            [r, r_low, g, g_low, b, b_low] => Some([r * 16 + r_low, g * 16 + g_low, b * 16 + b_low]),
            _ => None,
        }
    }

    pub fn serialize<S: Serializer>(color: &Option<[u8; 3]>, serializer: S) -> Result<S::Ok, S::Error> {
        color.map(|[r, g, b]| format!("#{r:02x}{g:02x}{b:02x}")).serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<[u8; 3]>, D::Error> {
        let color = parse(&String::deserialize(deserializer)?);
        color.map(Some).ok_or_else(|| serde::de::Error::custom("a color is written \"#rrggbb\""))
    }
}
