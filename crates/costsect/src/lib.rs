//! The cheapest way to search when every question has a price.
//!
//! One of a row of candidates is the answer, and probing a candidate costs money. State a
//! [`Problem`], [solve](Problem::solve) it for a [`Plan`], and follow the plan with a [`Search`].
//!
//! ```
//! use costsect::{Problem, Search, Verdict};
//!
//! // I pick a number from 1 to 10, and a wrong guess x costs you x.
//! let plan = Problem::game(1..=10)?.solve()?;
//! assert_eq!(plan.cost(), 16);
//!
//! let mut search = Search::new(plan);
//! assert_eq!(search.next_probe()?, Some(7));
//! search.tell(7, Verdict::Higher)?;
//! assert_eq!(search.next_probe()?, Some(9));
//! # Ok::<(), costsect::Error>(())
//! ```
//!
//! | to | use |
//! |---|---|
//! | get the value of the game | [`game_value`], [`game_values`] |
//! | state your own prices, weights, feedback or objective | [`Problem::builder`] |
//! | choose a method, limit the effort, watch or cancel | [`Solver`] |
//! | learn what a plan costs at worst and on average | [`Plan::evaluate`] |

#![deny(clippy::disallowed_macros, clippy::disallowed_methods, clippy::disallowed_types)]

mod cost;
mod error;
mod feedback;
mod game;
mod method;
mod plan;
mod problem;
mod search;
mod settings;
mod solve;
mod solver;
mod strategy;

pub use cost::Cost;
pub use error::Error;
pub use feedback::{Feedback, Verdict};
pub use game::{game_value, game_values};
pub use method::Method;
pub use plan::{Choice, Guarantee, Outcome, Plan};
pub use problem::{Objective, Prices, Problem, ProblemBuilder, Weights};
pub use search::{Round, Search, Status};
pub use settings::Progress;
pub use solve::Call;
pub use solver::Solver;
pub use strategy::Evaluation;

type Result<T> = std::result::Result<T, Error>;

/// Runs the Rust examples of the manual as doc tests.
#[cfg(doctest)]
#[doc = include_str!("../../../README.md")]
#[doc = include_str!("../../../docs/game.md")]
struct Manual;
