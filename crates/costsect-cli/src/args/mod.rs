//! The flags that several commands share.

pub mod commits;
pub mod formulas;
pub mod git;
pub mod plan;
pub mod probes;
pub mod problem;
pub mod search;
pub mod table;
pub mod typed;
pub mod workers;
