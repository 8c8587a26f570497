//! Finds the first candidate at which a test fails, for the least cost.

mod advice;
mod belief;
mod candidate;
mod candidates;
mod certain;
mod cost_model;
mod error;
mod estimate;
mod event;
mod evidence;
mod graph;
mod learned;
mod noisy;
mod report;
mod series;
mod session;
mod spec;

pub use advice::{Advice, CostUnit, Finding, Forecast, Probe, Purpose, Undecided};
pub use candidate::{Candidate, CandidateSet};
pub use candidates::{Candidates, End, Role};
pub use costsect::Objective;
pub use error::Error;
pub use estimate::{Change, Estimate, Suspect};
pub use event::{Event, Observation, Reading, Timing, Worker};
pub use graph::Graph;
pub use report::{Report, Spending, Warning};
pub use series::Series;
pub use session::Session;
pub use spec::{Noise, Policy, Spec};

type Result<T> = std::result::Result<T, Error>;
