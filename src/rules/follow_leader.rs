use super::kind::{Key, KeyType, Kind, Senses};

pub(super) const KIND: Kind = Kind {
    keys: &[
        Key::required("leader", KeyType::Subject, "The actor, or the species whose nearest agent leads."),
        Key::length("distance", "How far behind the leader to gather."),
    ],
    senses: Senses::Subject("leader"),
    ..Kind::new(
        "follow_leader",
        "Keep behind a leader, and out of its way.",
        include_str!("../../shaders/rules/follow_leader.wgsl"),
    )
};
