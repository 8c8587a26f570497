//! The page that explains a plan: as one file, or in parts for a server to hand out.
//!
//! Everything is solved here. The page's script looks figures up, adds them and draws them.

pub mod assets;
mod board;
mod budget;
mod data;
mod facts;
mod figures;
mod file;
mod game;
mod question;
mod scores;
mod source;

use askama::Template;
use costsect::{Error, Feedback, Plan};

pub use super::wire::script_json;
pub use file::to_file;
pub use question::{Question, reply};
pub use source::ProblemSource;

use super::captions::Captions;
use super::costliest::CostliestPath;
use super::html;
use super::rough::with_fast_costs;
use crate::error::Result;
use crate::planning::{Planned, midpoint_plan};
use costsect_input::group_digits;
use game::Game;

/// A plan, with all that the page needs to explain it.
pub struct PageModel {
    planned: Planned,
    /// The same probes with costs that are fast to get, for everything below the root.
    quick: Plan,
    source: ProblemSource,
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
#[template(path = "page/body.html")]
struct Body<'a> {
    model: &'a PageModel,
    captions: Captions<'a>,
    limits: Limits,
    scores: Option<&'a str>,
    figures: Option<&'a str>,
}

impl PageModel {
    pub fn new(planned: Planned, source: ProblemSource) -> Result<PageModel> {
        let quick = with_fast_costs(&planned.plan)?;
        Ok(PageModel { costliest: CostliestPath::secret(&quick)?, planned, quick, source })
    }

    /// The plan that ignores prices, unless a cap on failures makes it too deep to follow.
    fn baseline(&self) -> Result<Option<Plan>> {
        match midpoint_plan(self.quick.problem()) {
            Err(Error::TooDeep { .. }) => Ok(None),
            plan => Ok(Some(plan?)),
        }
    }

    fn captions(&self) -> Captions<'_> {
        Captions::new(&self.planned, group_digits)
    }

    fn body(&self, limits: Limits, scores: Option<&str>, figures: Option<&str>) -> Result<String> {
        html(&Body { model: self, captions: self.captions(), limits, scores, figures })
    }

    fn count(&self, count: usize) -> String {
        self.captions().number(count as u64)
    }

    fn candidates(&self) -> String {
        self.captions().number(self.quick.problem().candidate_count())
    }

    fn baseline_name(&self) -> &'static str {
        data::baseline_name(self.quick.problem())
    }

    fn pays_hit(&self) -> bool {
        self.quick.problem().feedback() == Feedback::PayHit
    }

    fn path_name(&self) -> &'static str {
        CostliestPath::name(&self.quick)
    }
}
