//! The bytes of each format that holds a simulation's state.

pub(super) mod checkpoint;
pub(super) mod cloud;
pub(super) mod hash;
pub(super) mod npy;
pub(super) mod ply;
pub(crate) mod table;
