//! Joining the files of a sweep's shards.

use std::fs;
use std::path::Path;

use super::plan::Plan;
use super::table::{self, Records};
use crate::export::table::encode_rows;
use crate::export::{is_stream, write_atomically};
use crate::{Error, Result};

/// Joins the shards' files into the file that one unbroken sweep would have written. It needs no adapter.
///
/// It writes nothing if a run is missing, or if any of the files, `output` included, is of another sweep.
pub fn merge(plan: &Plan, shard_files: &[impl AsRef<Path>], output: impl AsRef<Path>) -> Result<()> {
    let output = output.as_ref();
    let mut all = Records::new();
    // An older output is read too, because it must not be replaced if it is another sweep's.
    for path in shard_files.iter().map(AsRef::as_ref).chain((output.is_file() && !is_stream(output)).then_some(output))
    {
        let unreadable = |error| Error::input(format!("cannot read {}: {error}", path.display()));
        all.extend(table::parse(plan, path, &fs::read(path).map_err(unreadable)?)?.0);
    }
    let missing = (0..plan.run_count).filter(|&run| !table::has_run(plan, &all, run)).count();
    if missing > 0 {
        return Err(Error::input(format!(
            "{missing} of {} runs are in none of these files: start the unfinished shards again",
            plan.run_count
        )));
    }
    write_atomically(output, |out| encode_rows(out, [&table::header(plan)].into_iter().chain(all.values())))
}
