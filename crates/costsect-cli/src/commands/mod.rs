//! One thin file for each command.

pub mod completions;
pub mod explain;
pub mod guide;
pub mod man;
pub mod play;
pub mod replay;
pub mod report;
pub mod search;
pub mod sequence;
pub mod serve;
pub mod solve;
pub mod table;
pub mod tree;
