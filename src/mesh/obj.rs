//! Reads the faces of a Wavefront OBJ file.

use glam::{Vec2, Vec3};

use super::limits;

/// The triangles of all its objects. A failure is worded to follow the file's name.
pub(crate) fn obj_triangles(text: &str) -> Result<Vec<[Vec3; 3]>, String> {
    // Only the shape matters, so no other statement may fail or open a file.
    let mut shape = String::new();
    for line in text.replace("\\\r\n", " ").replace("\\\n", " ").lines() {
        let mut words = line.split('#').next().unwrap_or_default().split_whitespace();
        let Some(statement @ ("v" | "f")) = words.next() else { continue };
        shape += statement;
        for word in words.take(if statement == "v" { 3 } else { usize::MAX }) {
            shape.extend([" ", word.split('/').next().unwrap_or_default()]);
        }
        shape.push('\n');
    }
    let options = tobj::LoadOptions { ignore_points: true, ignore_lines: true, ..Default::default() };
    let (models, _) = tobj::load_obj_buf(&mut shape.as_bytes(), &options, |_| Err(tobj::LoadError::OpenFileFailed))
        .map_err(|cause| format!("cannot be read as OBJ: {cause}"))?;
    let mut triangles = Vec::new();
    for tobj::Mesh { positions, indices, face_arities, .. } in models.into_iter().map(|model| model.mesh) {
        let mut corners = indices.iter().map(|&index| Vec3::from_slice(&positions[3 * index as usize..]));
        let arities = if face_arities.is_empty() { vec![3; indices.len() / 3] } else { face_arities };
        for arity in arities.into_iter().map(|arity| arity as usize) {
            if arity > limits::FACE_CORNERS {
                return Err(format!("has a face of {arity} corners, past the limit of {}", limits::FACE_CORNERS));
            }
            triangulate(corners.by_ref().take(arity).collect(), &mut triangles);
        }
    }
    Ok(triangles)
}

/// Cuts off one ear after another. A fan would close the doorway of a wall that is one concave face.
fn triangulate(mut corners: Vec<Vec3>, triangles: &mut Vec<[Vec3; 3]>) {
    let Some(&first) = corners.first().filter(|_| corners.len() >= 3) else { return };
    let normal: Vec3 = corners.windows(2).map(|edge| (edge[0] - first).cross(edge[1] - first)).sum();
    let (u, v) = normal.normalize_or(Vec3::Z).any_orthonormal_pair();
    let mut flat: Vec<Vec2> = corners.iter().map(|&at| Vec2::new((at - first).dot(u), (at - first).dot(v))).collect();
    let (mut tip, mut failures) = (0, 0);
    while corners.len() > 3 {
        let count = corners.len();
        let ear = [tip + count - 1, tip, tip + 1].map(|index| index % count);
        let [a, b, c] = ear.map(|index| flat[index]);
        let is_left = |from: Vec2, to: Vec2, point: Vec2| (to - from).perp_dot(point - from) >= 0.0;
        let is_inside =
            |&at: &Vec2| is_left(c, a, at) && is_left(a, b, at) && is_left(b, c, at) && ![a, b, c].contains(&at);
        // A face that crosses itself may have no ear left, and then the rest is cut as it comes.
        let is_hopeless = failures > count;
        if is_hopeless || (is_left(a, b, c) && !flat.iter().any(is_inside)) {
            triangles.push(ear.map(|index| corners[index]));
            corners.remove(ear[1]);
            flat.remove(ear[1]);
            (tip, failures) = (ear[1], if is_hopeless { failures } else { 0 });
        } else {
            (tip, failures) = (ear[2], failures + 1);
        }
    }
    triangles.push([corners[0], corners[1], corners[2]]);
}
