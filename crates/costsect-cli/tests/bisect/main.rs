//! `run`, `git` and `resume`, with real processes and real repositories.

mod amendments;
mod checks;
mod commit_prices;
mod ends;
mod golden;
mod halving;
mod histories;
mod journals;
mod lists;
mod manual;
mod noise;
mod numbers;
mod outcome;
mod outputs;
mod recipes;
mod repository;
mod sandbox;
mod scales;
mod steps;
mod steps_in_git;
#[path = "../support/mod.rs"]
mod support;
mod weights;
