//! Writes a tuned scenario, keeping the comments and the layout of the text that it came from.

use std::path::{Component, Path};

use super::paths::named_file;
use crate::export::write_atomically;
use crate::scenario::{Files, decode_text};
use crate::{Error, Result, Scenario};

/// Writes `scenario` to `path`, and copies the files that it names to that folder if they are missing.
///
/// A custom rule that has been edited replaces its file, if that still holds what was `loaded`.
pub(in crate::viewer) fn save(scenario: &Scenario, original: &[u8], loaded: &Files, path: &Path) -> Result<()> {
    let mut missing = Vec::new();
    for (name, contents) in &scenario.files {
        let target = named_file(path, name);
        let within_folder =
            Path::new(name).components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir));
        match std::fs::read(&target) {
            Ok(present) if present == **contents => {}
            Ok(present) if decode_text(&present).as_bytes() == &**contents => {}
            Ok(present) if loaded.get(name).is_some_and(|loaded| decode_text(&present).as_bytes() == &**loaded) => {
                missing.push((target, contents));
            }
            Err(_) if within_folder && !name.contains('\\') => missing.push((target, contents)),
            _ => {
                return Err(Error::input(format!(
                    "the scenario needs `{name}`, but {} has other contents or cannot be written there; \
                     save the scenario in another folder",
                    target.display()
                )));
            }
        }
    }
    let text = scenario.to_toml_like(original);
    write_atomically(path, |writer| writer.write_all(text.as_bytes()))?;
    for (target, contents) in missing {
        if let Some(folder) = target.parent() {
            std::fs::create_dir_all(folder).map_err(|source| Error::Io { path: folder.into(), source })?;
        }
        write_atomically(&target, |writer| writer.write_all(contents))?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEXT: &str = "# Mine.\n[world]\nsize = [90, 60]\nboundary = 'wrap'\n\n[params]\nnear = 5 # close\n\n\
        [[species]]\nname = 'a'\nspeed = 1\nspawn = { file = 'data/a.csv' }\n\
        rule = [\n  # Apart.\n  { kind = 'separation', radius = 'near' },\n  { kind = 'cohesion', radius = 9 },\n]\n";

    fn scenario() -> Scenario {
        let files = [("data/a.csv".to_owned(), b"x,y,vx,vy\n1,2,1,0\n".as_slice().into())];
        Scenario::from_parts(TEXT, files.into()).unwrap()
    }

    #[test]
    fn a_saved_scenario_keeps_its_comments_and_takes_its_files_along() {
        let mut tuned = scenario();
        tuned.set("params.near", "7.5").unwrap();
        tuned.set("species.a.rule.cohesion.weight", "0.25").unwrap();
        tuned.sun.elevation = Some(12.0);
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("tuned.toml");
        save(&tuned, TEXT.as_bytes(), &tuned.files, &path).unwrap();
        let text = std::fs::read_to_string(&path).unwrap();
        assert!(
            text.starts_with("# Mine.") && text.contains("near = 7.5 # close") && text.contains("# Apart."),
            "{text}"
        );
        assert_eq!(Scenario::from_file(&path).unwrap(), tuned);
    }

    #[test]
    fn an_edited_file_replaces_the_one_that_was_loaded() {
        let (loaded, mut edited, folder) = (scenario(), scenario(), tempfile::tempdir().unwrap());
        let path = folder.path().join("a.toml");
        save(&loaded, b"", &loaded.files, &path).unwrap();
        edited.files.insert("data/a.csv".into(), b"x,y,vx,vy\n3,4,1,0\n".as_slice().into());
        save(&edited, b"", &loaded.files, &path).unwrap();
        assert_eq!(Scenario::from_file(&path).unwrap(), edited);
    }

    #[test]
    fn another_file_of_the_same_name_is_never_replaced() {
        let folder = tempfile::tempdir().unwrap();
        std::fs::create_dir(folder.path().join("data")).unwrap();
        std::fs::write(folder.path().join("data/a.csv"), "precious").unwrap();
        let error = save(&scenario(), b"", &scenario().files, &folder.path().join("tuned.toml")).unwrap_err();
        assert!(error.to_string().contains("data/a.csv"));
        assert_eq!(std::fs::read(folder.path().join("data/a.csv")).unwrap(), b"precious");
        assert!(!folder.path().join("tuned.toml").exists());
    }
}
