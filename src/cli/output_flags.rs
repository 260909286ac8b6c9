//! A flag of `driftwing run` for each of the library's outputs.

use std::path::PathBuf;

use clap::{Arg, ArgAction, ArgMatches, Command, value_parser};

use crate::export::Outputs;
use crate::{Error, Result, Scenario};

/// The flags as they were typed. A scent's name can be told from its path only when the scenario is loaded.
pub(super) struct FileOptions(ArgMatches);

impl FileOptions {
    pub fn add_to(&self, outputs: &mut Outputs, scenario: &Scenario) -> Result<()> {
        for (output, paths) in outputs.each_mut() {
            if paths.is_per_scent() {
                for value in self.0.get_many::<String>(output.flag).into_iter().flatten() {
                    let (scent, path) = scent_and_path(output.flag, value, scenario)?;
                    paths.add(scent, path);
                }
            } else if let Some(path) = self.0.get_one::<PathBuf>(output.flag) {
                paths.add(String::new(), path.clone());
            }
        }
        Ok(())
    }
}

impl clap::Args for FileOptions {
    fn augment_args(command: Command) -> Command {
        command.args(Outputs::default().each().into_iter().map(|(output, _, paths)| {
            let flag = Arg::new(output.flag).long(output.flag).value_name(output.value).help(output.help);
            if paths.is_per_scent() {
                flag.action(ArgAction::Append)
            } else {
                flag.value_parser(value_parser!(PathBuf))
            }
        }))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl clap::FromArgMatches for FileOptions {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        Ok(Self(matches.clone()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        self.0.clone_from(matches);
        Ok(())
    }
}

/// Splits `NAME=FILE` after a scent's name, since either half may itself hold an `=`.
fn scent_and_path(flag: &str, field: &str, scenario: &Scenario) -> Result<(String, PathBuf)> {
    let names: Vec<&str> = scenario.scents.iter().map(|scent| scent.name.as_str()).collect();
    let mut splits = field.match_indices('=').map(|(at, _)| (field[..at].to_owned(), field[at + 1..].into()));
    splits.find(|(name, _)| names.contains(&name.as_str())).ok_or_else(|| {
        let scents = if names.is_empty() { "it has none".to_owned() } else { names.join(", ") };
        Error::input(format!("--{flag} {field}: it takes NAME=FILE.npy, with one of the scenario's scents ({scents})"))
    })
}
