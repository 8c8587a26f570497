//! The flags that several commands share.

pub mod git;
