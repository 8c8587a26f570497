//! The commands of a real search: those that run a test, and those that take one step each.

mod begin;
mod drive;
pub mod git;
pub mod inspect;
mod pending;
pub mod reset;
pub mod resume;
pub mod run;
pub mod searches;
pub mod start;
mod step;
mod typed;
pub mod verdict;
