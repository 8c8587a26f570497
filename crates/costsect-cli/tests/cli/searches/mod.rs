//! `run`, `git` and `resume`, with real processes and real repositories.

mod amendments;
mod by_hand;
mod checks;
mod commit_prices;
mod ends;
mod golden;
mod halving;
mod histories;
mod journals;
mod lists;
mod noise;
mod numbers;
mod outputs;
mod recipes;
mod scales;
mod steps;
mod steps_in_git;
mod weights;
