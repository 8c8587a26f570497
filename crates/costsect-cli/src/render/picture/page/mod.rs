//! The page that explains a plan: as one file, or in parts for a server to hand out.
//!
//! Everything is solved here. The page's script looks figures up, adds them and draws them.

mod allowance;
pub mod assets;
mod board;
mod data;
mod facts;
mod figures;
mod file;
mod game;
mod question;
mod scores;
mod statement;
mod table;

use askama::Template;
use costsect::{Error, Feedback, Plan};

pub use super::wire::script_json;
pub use question::Question;
pub use statement::Statement;

use super::captions::Captions;
use super::costliest::CostliestPath;
use super::html;
use super::rough::quick_to_ask;
use crate::error::Result;
use crate::planning::{Planned, midpoint_plan};
use costsect_input::group_digits;
use game::Game;

/// A plan, ready to be explained.
pub struct Lesson {
    planned: Planned,
    /// Asked about everything below the root.
    quick: Plan,
    statement: Statement,
    /// The costliest secret, where the costliest answers do not lead to it.
    costliest: Option<u64>,
}

/// What a file leaves out.
#[derive(Clone, Copy, Default)]
struct Limits {
    game: Option<Game>,
    /// How many probes of the tree it holds.
    forks: Option<usize>,
}

/// The page's body. A server sends the scores and the figures later.
#[derive(Template)]
#[template(path = "page/lesson.html")]
struct Body<'a> {
    lesson: &'a Lesson,
    captions: Captions<'a>,
    limits: Limits,
    scores: Option<&'a str>,
    figures: Option<&'a str>,
}

impl Lesson {
    pub fn new(planned: Planned, statement: Statement) -> Result<Lesson> {
        let quick = quick_to_ask(&planned.plan)?;
        Ok(Lesson { costliest: CostliestPath::secret(&quick)?, planned, quick, statement })
    }

    /// Midpoint search, unless a cap on failures makes it too deep to follow.
    fn halving(&self) -> Result<Option<Plan>> {
        match midpoint_plan(self.quick.problem()) {
            Err(Error::TooDeep { .. }) => Ok(None),
            plan => Ok(Some(plan?)),
        }
    }

    fn captions(&self) -> Captions<'_> {
        Captions::new(&self.planned, group_digits)
    }

    fn body(&self, limits: Limits, scores: Option<&str>, figures: Option<&str>) -> Result<String> {
        html(&Body { lesson: self, captions: self.captions(), limits, scores, figures })
    }

    fn count(&self, count: usize) -> String {
        self.captions().number(count as u64)
    }

    fn candidates(&self) -> String {
        self.captions().number(self.quick.problem().candidate_count())
    }

    fn pays_hit(&self) -> bool {
        self.quick.problem().feedback() == Feedback::PayHit
    }

    fn path_name(&self) -> &'static str {
        CostliestPath::name(&self.quick)
    }
}
