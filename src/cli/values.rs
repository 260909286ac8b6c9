//! Parsers for the values of options. Clap puts the option's name before their errors.

use std::str::FromStr;

use glam::Vec3;

use crate::run::parse_count;

/// The longest side of a picture. An adapter may allow less.
const MAX_SIDE: u32 = 16_384;

/// A count of at least 1.
pub(super) fn positive(text: &str) -> Result<u64, String> {
    Some(parse_count(text)?).filter(|&count| count > 0).ok_or_else(|| "it takes 1 or more".to_owned())
}

/// A number from `low` to `high`.
pub(super) fn within(low: f64, high: f64) -> impl Fn(&str) -> Result<f64, String> + Clone {
    move |text| {
        let number = text.trim().parse().ok().filter(|number| (low..=high).contains(number));
        number.ok_or_else(|| format!("it takes a number from {low} to {high}"))
    }
}

/// `WxH`.
pub(super) fn size(text: &str) -> Result<[u32; 2], String> {
    let sides: [u64; 2] = list(text, &['x', 'X', '×']).ok_or("it takes a width and a height, such as 1920x1080")?;
    if sides.iter().any(|side| !(1..=MAX_SIDE.into()).contains(side)) {
        return Err(format!("each side may be from 1 to {MAX_SIDE} pixels"));
    }
    Ok(sides.map(|side| side as u32))
}

/// `X,Y,Z`.
pub(super) fn point(text: &str) -> Result<Vec3, String> {
    let point = list(text.trim_matches(['[', ']', '(', ')']), &[',']).map(Vec3::from_array);
    let point = point.filter(|point| point.length_squared().is_finite());
    point.ok_or_else(|| "it takes three numbers, such as 0,120,-300, with y up".to_owned())
}

/// Exactly `N` values between separators.
fn list<T: FromStr, const N: usize>(text: &str, separators: &[char]) -> Option<[T; N]> {
    let values: Option<Vec<T>> = text.split(separators).map(|value| value.trim().parse().ok()).collect();
    values?.try_into().ok()
}
