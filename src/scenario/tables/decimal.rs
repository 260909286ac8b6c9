//! Numbers in any locale. The other cells of a file decide how an ambiguous one, such as `1,234`, is read.

use std::borrow::Cow;
use std::str::FromStr;

/// A file's decimal mark.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Mark {
    Point,
    Comma,
}

impl Mark {
    /// The decimal mark and the mark that would group thousands beside it.
    pub fn signs(self) -> (char, char) {
        match self {
            Self::Point => ('.', ','),
            Self::Comma => (',', '.'),
        }
    }

    /// The mark that a cell proves, because it is a number with that mark and none with the other.
    pub fn proven_by(cell: &str) -> Option<Self> {
        match (Self::Point.parse::<f32>(cell), Self::Comma.parse::<f32>(cell)) {
            (Some(_), None) => Some(Self::Point),
            (None, Some(_)) => Some(Self::Comma),
            _ => None,
        }
    }

    pub fn parse<T: FromStr>(self, cell: &str) -> Option<T> {
        if self == Self::Point
            && let Ok(number) = cell.parse()
        {
            return Some(number);
        }
        let (decimal, grouping) = self.signs();
        let cell = cell.strip_prefix('\'').unwrap_or(cell);
        let cell = match cell.strip_prefix('(').and_then(|inside| inside.strip_suffix(')')) {
            Some(magnitude) => Cow::from(format!("-{magnitude}")),
            None => cell.replace(['\u{2212}', '\u{2013}'], "-").into(),
        };
        let (whole, fraction) = cell.split_at(cell.find([decimal, 'e', 'E']).unwrap_or(cell.len()));
        let digits = whole.trim_start_matches(['-', '+']);
        let groups: Vec<&str> = digits.split([grouping, ' ', '\u{a0}', '\u{202f}', '\u{2009}', '\'', '’']).collect();
        let leads = (1..=3).contains(&groups[0].len()) && !groups[0].starts_with('0');
        let grouped = leads && groups[1..].iter().all(|group| group.len() == 3) && !fraction.starts_with(['e', 'E']);
        if (groups.len() > 1 && !grouped) || fraction.contains(grouping) {
            return None;
        }
        let sign = &whole[..whole.len() - digits.len()];
        format!("{sign}{}{}", groups.concat(), fraction.replace(decimal, ".")).parse().ok()
    }
}
