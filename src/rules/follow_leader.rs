use super::kind::{Key, KeyType, Kind};

pub(super) const KIND: Kind = Kind {
    keys: &[
        Key::required("leader", KeyType::Subject, "The actor, or the species whose nearest agent leads."),
        Key::length("distance", "How far behind the leader to gather."),
    ],
    ..Kind::new("follow_leader", "Keep behind a leader, and out of its way.")
};
