//! The JSON Schema of a scenario file. Editors complete from it, and the reader checks against it.

use std::sync::LazyLock;

use schemars::Schema;
use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use serde_json::Value as Json;

use super::definition::Scenario;

pub(super) static SCHEMA: LazyLock<Json> = LazyLock::new(json_schema);

/// The JSON Schema (draft 7) of a scenario file, as `driftwing schema` prints it.
///
/// ```
/// let schema = driftwing::scenario::json_schema();
/// assert_eq!(schema["properties"]["seed"]["type"], "integer");
/// ```
pub fn json_schema() -> Json {
    let close_tables = RecursiveTransform(|schema: &mut Schema| {
        if schema.get("properties").is_some() {
            schema.insert("additionalProperties".into(), false.into());
        }
    });
    let settings = SchemaSettings::draft07().with(|settings| settings.inline_subschemas = true);
    let mut schema = settings.with_transform(close_tables).into_generator().into_root_schema_for::<Scenario>();
    schema.insert("title".into(), "Driftwing scenario".into());
    schema.to_value()
}
