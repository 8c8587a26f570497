//! `run`, `git` and `resume`, with real processes and real repositories.

mod amendments;
mod checkouts;
mod commit_prices;
mod ends;
mod golden;
mod histories;
mod journals;
mod lists;
mod manual;
mod numbers;
mod outcome;
mod processes;
mod recipes;
mod repository;
mod sandbox;
mod scripts;
mod statuses;
mod submodules;
#[path = "../support/mod.rs"]
mod support;
mod takeover;
