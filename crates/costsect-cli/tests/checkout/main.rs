//! What a search does to checkouts, with real repositories.

#![allow(dead_code, reason = "the sandbox is shared with the tests of searches")]

mod awkward;
mod checkouts;
mod crashes;
mod kills;
mod leaks;
#[path = "../bisect/outcome.rs"]
mod outcome;
#[path = "../bisect/repository.rs"]
mod repository;
#[path = "../bisect/sandbox.rs"]
mod sandbox;
mod scripts;
mod settings;
mod steps;
mod submodules;
#[path = "../support/mod.rs"]
mod support;
mod takeover;
