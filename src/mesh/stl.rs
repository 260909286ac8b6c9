//! Reads STL files. A failure is worded to follow the file's name.

use std::io::Cursor;

use glam::Vec3;

const HEADER_BYTES: usize = 80;
const TRIANGLE_BYTES: u64 = 50;

/// Whether the bytes hold as many triangles as a binary file's header says. Its first word proves nothing, because
/// many binary files also start with "solid".
pub(crate) fn is_binary_stl(bytes: &[u8]) -> bool {
    let Some((count, triangles)) = bytes.get(HEADER_BYTES..).and_then(<[u8]>::split_first_chunk) else { return false };
    triangles.len() as u64 / TRIANGLE_BYTES == u64::from(u32::from_le_bytes(*count))
}

pub(crate) fn binary_stl_triangles(bytes: &[u8]) -> Result<Vec<[Vec3; 3]>, String> {
    read([&[0; HEADER_BYTES], &bytes[HEADER_BYTES..]].concat())
}

/// The triangles of all the solids in a text file.
pub(crate) fn text_stl_triangles(text: &str) -> Result<Vec<[Vec3; 3]>, String> {
    let text = text.to_ascii_lowercase();
    let lines = || text.lines().map(str::trim).filter(|line| !line.is_empty());
    if !text.trim_start().starts_with("solid") || !lines().next_back().is_some_and(|it| it.starts_with("endsolid")) {
        return Err("is not a whole STL file: it has neither the length that a binary one states, nor a text from \
                    `solid` to `endsolid`"
            .into());
    }
    // The reader takes one solid, and refuses the normals that are written for faces with no area.
    let facets = lines().filter(|line| !line.starts_with("solid") && !line.starts_with("endsolid"));
    let facets = facets.map(|line| if line.starts_with("facet") { "facet normal 0 0 0" } else { line });
    read(["solid all"].into_iter().chain(facets).chain(["endsolid"]).collect::<Vec<_>>().join("\n").into_bytes())
}

fn read(bytes: Vec<u8>) -> Result<Vec<[Vec3; 3]>, String> {
    let corners = |triangle: stl_io::Triangle| triangle.vertices.map(|vertex| Vec3::from(vertex.0));
    let mut cursor = Cursor::new(bytes);
    let triangles = stl_io::create_stl_reader(&mut cursor).and_then(|all| all.map(|one| one.map(corners)).collect());
    triangles
        .map_err(|cause| format!("cannot be read as STL: {}", cause.to_string().chars().take(200).collect::<String>()))
}
