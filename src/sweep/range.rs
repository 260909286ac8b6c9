//! The values of `A:B:STEP`.

/// With this many on each side of the point, the numbers fit an `i128`.
const MAX_DIGITS: usize = 18;

/// The numbers of a range, at most `room` of them, or `None` if the text is not numbers between colons.
///
/// They are worked out in decimal, so that `0:1:0.1` holds 0.3 and ends at 1.
pub(super) fn expand(text: &str, room: usize) -> Option<Result<Vec<String>, String>> {
    let parts = text.split(':').map(|part| part.trim().replace('\u{2212}', "-").parse::<f64>().ok());
    let numbers = parts.collect::<Option<Vec<f64>>>().filter(|numbers| numbers.len() > 1)?;
    Some(values(&numbers, room).map_err(|cause| format!("the range {} {cause}", text.trim())))
}

fn values(numbers: &[f64], room: usize) -> Result<Vec<String>, String> {
    let scaled: Option<Vec<i128>> = numbers.iter().map(|&number| to_scaled(number)).collect();
    let scaled = scaled.ok_or(format!("takes numbers of up to {MAX_DIGITS} digits on each side of the point"))?;
    let [first, last, step] = scaled[..] else { return Err("must have the form A:B:STEP".to_owned()) };
    let Some(steps) = (last - first).checked_div(step) else { return Err("has a step of 0".to_owned()) };
    if first != last && steps < 1 {
        let cause = if (last > first) == (step > 0) { "is longer than the range" } else { "leads away from its end" };
        return Err(format!("has a step that {cause}; the form is A:B:STEP"));
    }
    if steps >= room as i128 {
        return Err(format!("has {} values, and a sweep has room for {room} more", steps + 1));
    }
    Ok((0..=steps).map(|index| from_scaled(first + index * step)).collect())
}

/// The number in units of its last possible decimal place.
fn to_scaled(number: f64) -> Option<i128> {
    // `Display` gives the shortest digits that mean this number, and no exponent.
    let text = number.to_string();
    let (whole, fraction) = text.split_once('.').unwrap_or((&text, ""));
    let fits = whole.trim_start_matches('-').len().max(fraction.len()) <= MAX_DIGITS;
    format!("{whole}{fraction:0<MAX_DIGITS$}").parse().ok().filter(|_| fits)
}

fn from_scaled(scaled: i128) -> String {
    let (one, size) = (10i128.pow(MAX_DIGITS as u32), scaled.abs());
    let text = format!("{}{}.{:0MAX_DIGITS$}", if scaled < 0 { "-" } else { "" }, size / one, size % one);
    text.trim_end_matches('0').trim_end_matches('.').to_owned()
}
