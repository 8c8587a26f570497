//! What a search does to checkouts, with real repositories.

mod awkward;
mod checkouts;
mod crashes;
mod kills;
mod leaks;
mod patches;
mod recipes;
mod redirects;
mod scripts;
mod settings;
mod stash;
mod steps;
mod submodules;
mod takeover;
mod tools;
