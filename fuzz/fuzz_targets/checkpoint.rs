//! Any bytes are refused, or read as a checkpoint that can be written again.

#![no_main]

use driftwing::Snapshot;

const HEADER: usize = 24;

/// The same bytes with a true length and true checksums, which the fuzzer would never find by itself.
fn resealed(bytes: &[u8]) -> Option<Vec<u8>> {
    let (header, rest) = bytes.split_at_checked(HEADER)?;
    let with_checksum = |part: &[u8]| [part, &crc32fast::hash(part).to_le_bytes()].concat();
    let body = with_checksum(rest.split_last_chunk::<4>()?.0);
    let header = with_checksum(&[&header[..12], &(body.len() as u64).to_le_bytes()].concat());
    Some([header, body].concat())
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for bytes in [Some(bytes.to_vec()), resealed(bytes)].into_iter().flatten() {
        if let Ok(snapshot) = Snapshot::from_bytes(&bytes) {
            let written = snapshot.to_bytes();
            assert_eq!(Snapshot::from_bytes(&written).unwrap().to_bytes(), written);
        }
    }
});
