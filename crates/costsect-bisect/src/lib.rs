//! Finds the first candidate at which a test fails, for the least cost.
//!
//! State a search as a [`Spec`], and open a [`Session`] on it. Then ask the session what to probe,
//! run your test, and tell it the reading, until it has a [`Finding`]. The crate uses no file,
//! process or clock, so how a probe runs and where a journal is kept are up to you.
//!
//! ```
//! use costsect_bisect::journal::{Contents, Journal, Names};
//! use costsect_bisect::{
//!     Candidate, Candidates, Event, Finding, Graph, Observation, Reading, Role, Series, Session,
//!     Spec, Worker,
//! };
//!
//! // v1 - a - b ----- merge - v2
//! //       \         /
//! //        c - d - e
//! let labels = ["v1", "a", "b", "c", "d", "e", "merge", "v2"];
//! let parents: [&[u64]; 8] = [&[], &[0], &[1], &[1], &[3], &[4], &[2, 5], &[6]];
//! let mut graph = Graph::new();
//! for parents in parents {
//!     graph.add(&Vec::from_iter(parents.iter().copied().map(Candidate::new)))?;
//! }
//! graph.mark(Candidate::new(0), Role::Good)?;
//! graph.mark(Candidate::new(7), Role::Bad)?;
//!
//! // A build takes an hour, but those of b and e are cached.
//! let minutes = Series::list(Candidate::new(0), [60u32, 60, 1, 60, 60, 1, 60, 60]);
//! let spec = Spec::new(Candidates::Graph(graph)).costs(minutes);
//! let test = |label: &str| match label {
//!     "merge" => Reading::Skip,
//!     "d" | "e" | "v2" => Reading::Fail,
//!     _ => Reading::Pass,
//! };
//!
//! let journal = Journal::labelled(spec.clone(), labels.map(String::from).into())?;
//! let mut saved = journal.header()?;
//! let mut session = Session::new(spec)?;
//! let finding = loop {
//!     let advice = session.advise(&[Worker::new(0)])?;
//!     if let Some(finding) = advice.finding() {
//!         break finding.clone();
//!     }
//!     let commit = advice.start()[0].candidate();
//!     let event = Event::from(Observation::new(commit, test(&journal.name(commit))));
//!     session.apply(event.clone())?;
//!     saved += &journal.line(&event); // Or append it to a file.
//! };
//! assert_eq!(finding, Finding::Found(journal.find("d").unwrap()));
//!
//! // After a crash, the saved text gives the search back.
//! let mut resumed = journal.resume(&Contents::parse(saved.as_bytes())?)?;
//! assert_eq!(resumed.advise(&[])?.finding(), Some(&finding));
//! # Ok::<(), costsect_bisect::Error>(())
//! ```
//!
//! | to | use |
//! |---|---|
//! | search numbers or a list | [`Candidates`] |
//! | search with a flaky test, or for a change in a measurement | [`Spec::noise`], [`Estimate`] |
//! | have the answer checked before it is given | [`Spec::confirm_auto`], [`Report::is_checked`] |
//! | run several probes at once | [`Session::advise`] with several workers, and [`Event::Started`] |
//! | skip a stretch, or take a verdict back | [`Event`] |
//! | see the suspects, the spending and what is left | [`Session::report`], [`Session::forecast`] |

#![deny(clippy::disallowed_macros, clippy::disallowed_methods, clippy::disallowed_types)]

mod advice;
mod belief;
mod candidate;
mod candidates;
mod certain;
mod check;
mod cost_model;
mod end;
mod error;
mod estimate;
mod event;
mod evidence;
mod graph;
pub mod journal;
mod learned;
mod midpoint;
mod noisy;
mod probe;
mod report;
mod series;
mod session;
mod spec;

pub use advice::{Advice, CostUnit, Finding, Forecast, Undecided};
pub use candidate::{Candidate, CandidateSet};
pub use candidates::Candidates;
pub use costsect::Objective;
pub use end::{End, Role};
pub use error::Error;
pub use estimate::{Ambiguity, Change, Estimate, Suspect};
pub use event::{Event, Observation, Reading, Timing};
pub use graph::Graph;
pub use probe::{Probe, Purpose, Worker};
pub use report::{Charge, Report, Spending, Support, Tally, Warning};
pub use series::Series;
pub use session::Session;
pub use spec::{Confirm, Noise, Policy, Spec};

type Result<T> = std::result::Result<T, Error>;
