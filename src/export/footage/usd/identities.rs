//! The ids of a USD file, each of which belongs to one life. A simulation's ids are slots, which pass from one to the next.

pub(super) struct Identities {
    by_slot: Vec<Option<u64>>,
    /// The generation that each slot was last seen with. It is empty before the first frame.
    generations: Vec<u32>,
    next: u64,
}

impl Identities {
    /// Those who live in the first frame have the ids of their slots.
    pub fn new(slots: u32) -> Self {
        Self { by_slot: (0..slots.into()).map(Some).collect(), generations: Vec::new(), next: slots.into() }
    }

    /// Whoever is in this slot next is someone else.
    pub fn end(&mut self, slot: u32) {
        self.by_slot[slot as usize] = None;
    }

    /// Ends the ids of the slots that have gone to a newcomer since the last call, however briefly they were empty.
    pub fn see_generations(&mut self, generations: &[u32]) {
        let seen = self.by_slot.iter_mut().zip(&self.generations).zip(generations);
        seen.filter(|((_, before), now)| before != now).for_each(|((id, _), _)| *id = None);
        self.generations = generations.to_vec();
    }

    pub fn of(&mut self, slot: u32) -> u64 {
        *self.by_slot[slot as usize].get_or_insert_with(|| {
            self.next += 1;
            self.next - 1
        })
    }
}
