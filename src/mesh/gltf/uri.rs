//! Where a glTF file's buffers and images are: inside a URI, or in a file beside it.

use percent_encoding::percent_decode_str;

pub(super) fn is_data(uri: &str) -> bool {
    uri.get(..5).is_some_and(|scheme| scheme.eq_ignore_ascii_case("data:"))
}

pub(super) fn decode_data(uri: &str) -> Result<Vec<u8>, String> {
    let url = data_url::DataUrl::process(uri).map_err(|cause| format!("has a damaged data URI: {cause}"))?;
    Ok(url.decode_to_vec().map_err(|cause| format!("has a damaged data URI: {cause}"))?.0)
}

/// The name, among the scenario's files, of what a URI in the file `owner` points to.
///
/// Whatever is named ends up in checkpoints, so a downloaded model may not reach out of its own folder or the
/// scenario's.
pub(super) fn side_file(owner: &str, uri: &str) -> Result<String, String> {
    let path = percent_decode_str(uri).decode_utf8_lossy().replace('\\', "/");
    if path.starts_with('/') || path.contains(':') {
        return Err(format!("names {}, but only files beside it are read, and nothing from a network", quoted(uri)));
    }
    let owner = owner.replace('\\', "/");
    let mut parts: Vec<&str> = owner.split('/').filter(|part| *part != ".").collect();
    parts.pop();
    let is_outside = parts.iter().any(|part| part.is_empty() || *part == ".." || part.contains(':'));
    let fewest = if is_outside { parts.len() } else { 0 };
    for part in path.split('/').filter(|part| !["", "."].contains(part)) {
        match part {
            ".." if parts.len() > fewest => drop(parts.pop()),
            ".." => return Err(format!("names {}, which is outside its folder and the scenario's", quoted(uri))),
            _ => parts.push(part),
        }
    }
    Ok(parts.join("/"))
}

/// A file's text, made short and safe for a message.
pub(super) fn quoted(text: &str) -> String {
    format!("`{}`", text.chars().take(80).map(|it| if it.is_control() { '?' } else { it }).collect::<String>())
}
