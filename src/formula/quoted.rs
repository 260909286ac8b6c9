//! Writes a key that takes only formulas. Files have that in quotes, also when it is a number, and a sweep's name
//! follows from the text.

use serde::{Serialize, Serializer};

use super::written::Formula;

pub fn serialize<S: Serializer>(formula: &Formula, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(formula)
}

pub fn if_any<S: Serializer>(formula: &Option<Formula>, serializer: S) -> Result<S::Ok, S::Error> {
    formula.as_ref().map(Formula::to_string).serialize(serializer)
}
