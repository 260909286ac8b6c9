//! How far a series has come. A checkpoint records this, and so knows its run's files from all others.

use crate::Snapshot;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Extent {
    /// The steps between samples. A sample's number is its step divided by this.
    pub every: u64,
    /// The number of the first sample.
    pub first: u64,
    /// The number of the sample that comes next.
    pub next: u64,
    /// The length of all samples, without a file's header.
    pub bytes: u64,
    /// Their CRC-32.
    checksum: u32,
}

impl Extent {
    pub fn empty(every: u64, first: u64) -> Self {
        Self { every, first, next: first, bytes: 0, checksum: 0 }
    }

    pub fn samples(&self) -> u64 {
        self.next - self.first
    }

    pub fn add(&mut self, sample: &[u8]) {
        let mut hasher = crc32fast::Hasher::new_with_initial(self.checksum);
        hasher.update(sample);
        self.checksum = hasher.finalize();
        self.next += 1;
        self.bytes += sample.len() as u64;
    }

    /// Adds a section to the state. Resuming reads only the sections that it knows, so the format stays the same.
    pub fn record(&self, series: &str, snapshot: &mut Snapshot) {
        let numbers = [self.every, self.first, self.next, self.bytes, self.checksum.into()];
        snapshot.sections.insert(section(series), numbers.map(u64::to_le_bytes).concat());
    }

    /// What the snapshot has on that series, if it ends at the snapshot's step.
    pub fn recorded(series: &str, snapshot: &Snapshot) -> Option<Self> {
        let numbers: [[u8; 8]; 5] = snapshot.sections.get(&section(series))?.as_chunks().0.try_into().ok()?;
        let [every, first, next, bytes, checksum] = numbers.map(u64::from_le_bytes);
        let fits = first <= next && next == snapshot.step.checked_div(every)? + 1;
        fits.then_some(Self { every, first, next, bytes, checksum: checksum.try_into().ok()? })
    }
}

fn section(series: &str) -> String {
    format!("series.{series}")
}
