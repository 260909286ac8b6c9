//! Short names for many bytes, which are the same on every platform and in every version.

use std::hash::Hasher;

use fnv::FnvHasher;

use crate::Agent;

/// The `hash` that `driftwing run --json` prints. Two runs with equal hashes ended with the same bits.
///
/// It is the 64-bit FNV-1a hash of each agent's position and velocity, as six little-endian `f32` in world space,
/// written as 16 hexadecimal digits.
pub fn state_hash(agents: &[Agent]) -> String {
    let floats = agents.iter().flat_map(|agent| [agent.position, agent.velocity]).flat_map(|vector| vector.to_array());
    hash_of_parts(floats.map(f32::to_le_bytes))
}

/// The 64-bit FNV-1a hash of the parts laid end to end, as 16 hexadecimal digits.
pub(crate) fn hash_of_parts(parts: impl IntoIterator<Item: AsRef<[u8]>>) -> String {
    let mut hasher = FnvHasher::default();
    parts.into_iter().for_each(|part| hasher.write(part.as_ref()));
    format!("{:016x}", hasher.finish())
}

#[cfg(test)]
mod tests {
    use super::hash_of_parts;

    #[test]
    fn it_matches_the_published_vectors_of_fnv_1a() {
        assert_eq!(hash_of_parts([""]), "cbf29ce484222325");
        assert_eq!(hash_of_parts(["a"]), "af63dc4c8601ec8c");
        assert_eq!(hash_of_parts(["foobar"]), "85944171f73967e8");
        assert_eq!(hash_of_parts(["foo", "", "bar"]), "85944171f73967e8");
    }
}
