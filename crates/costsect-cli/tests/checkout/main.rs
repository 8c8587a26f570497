//! What a search does to checkouts, with real repositories.

#![allow(dead_code, reason = "the sandbox is shared with the tests of searches")]

mod awkward;
mod checkouts;
mod crashes;
mod kills;
mod leaks;
#[path = "../bisect/outcome.rs"]
mod outcome;
mod patches;
mod recipes;
mod redirects;
#[path = "../bisect/repository.rs"]
mod repository;
#[path = "../bisect/sandbox.rs"]
mod sandbox;
mod scripts;
mod settings;
mod stash;
mod steps;
mod submodules;
#[path = "../support/mod.rs"]
mod support;
mod takeover;
mod tools;
