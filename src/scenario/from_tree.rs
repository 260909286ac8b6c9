//! From a tree of values to a checked scenario.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use serde::Deserialize;
use serde_json::Value as Json;

use super::check_error::{CheckResult, Within, invalid};
use super::check_schema::check_schema;
use super::definition::Scenario;
use super::limits;
use super::schema::SCHEMA;

/// Where a scenario's text and the files that it names come from.
#[derive(Default)]
pub(super) struct Origin<'a> {
    /// What messages call the text.
    pub label: Option<String>,
    /// Where files are looked for. Without one, no file is opened.
    pub folder: Option<&'a Path>,
    pub files: BTreeMap<String, Arc<[u8]>>,
}

impl Scenario {
    /// Makes and checks a scenario, and loads the files that it names. Only its models are read.
    pub(super) fn from_tree(tree: &mut Json, origin: Origin<'_>) -> CheckResult<Self> {
        Self::from_changed_tree(tree, origin, None)
    }

    /// Like `from_tree`, but the models that the scenario had `before` a change are not read again.
    pub(super) fn from_changed_tree(tree: &mut Json, origin: Origin<'_>, before: Option<&Self>) -> CheckResult<Self> {
        let mut scenario = Self::from_values(tree)?;
        scenario.check()?;
        scenario.files = origin.files;
        scenario.forget_unnamed_files();
        if let Some(folder) = origin.folder {
            scenario.fetch_files(folder)?;
        }
        scenario.check_files()?;
        scenario.check_models(before)?;
        scenario.check_camera_file(before)?;
        Ok(scenario)
    }

    /// Makes a scenario after checking each value by itself, but not against the others.
    pub(super) fn from_values(tree: &mut Json) -> CheckResult<Self> {
        let newest = limits::FORMAT;
        if let Some(format) = tree["format"].as_f64().filter(|&format| format > newest.into()) {
            return invalid(format!("{format} is newer than this version of Driftwing, which reads up to {newest}"))
                .within("format");
        }
        check_schema(tree, &SCHEMA)?;
        let lacks_count = |species: &Json| species["count"].is_null() && species["spawn"]["file"].is_null();
        if let Some(index) = tree["species"].as_array().and_then(|species| species.iter().position(lacks_count)) {
            let missing = invalid("is missing; it takes a whole number, unless a spawn file gives it");
            return missing.within("count").within(index).within("species");
        }
        Self::deserialize(&*tree).or_else(|error| invalid(error.to_string()))
    }
}
