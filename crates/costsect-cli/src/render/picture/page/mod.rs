//! One page that explains a plan, and needs nothing else.
//!
//! Everything is solved here. The page's script looks figures up, adds them and draws them.

mod allowance;
mod assets;
mod board;
mod charts;
mod data;
mod figures;
mod forks;
mod game;
mod scores;
mod table;

use std::thread;

use askama::Template;
use costsect::{Feedback, Plan};

use super::captions::Captions;
use super::rough::quick_to_ask;
use crate::amount::group_digits;
use crate::error::{CliError, Result};
use crate::planning::Planned;
use allowance::Allowance;
use data::{Data, finish};
use scores::Score;

const MOST_BYTES: usize = 3_000_000;

#[derive(Template)]
#[template(path = "page/index.html")]
struct Page<'a> {
    plan: &'a Plan,
    captions: Captions<'a>,
    scores: Vec<Score>,
    data: Data,
}

pub fn render(planned: &Planned) -> Result<String> {
    let (plan, captions) = (&planned.plan, Captions::new(planned, group_digits));
    let mut allowance = Allowance::new(plan.problem().candidate_count());
    let labels = planned.labels.clone();
    let planned = &Planned { plan: quick_to_ask(plan)?, labels, unit: planned.unit };
    let (scores, data) = thread::scope(|scope| {
        let data = scope.spawn(|| Data::of(planned, allowance));
        (scores::scores(plan, captions), finish(data))
    });
    let mut page = Page { plan, captions, scores: scores?, data: data? };
    loop {
        let html = page.render().map_err(CliError::unfinished)?;
        if html.len() < MOST_BYTES {
            return Ok(html);
        }
        allowance = allowance.reduced();
        page.data = Data::of(planned, allowance)?;
    }
}

impl Page<'_> {
    fn count(&self, count: usize) -> String {
        self.captions.number(count as u64)
    }

    fn candidates(&self) -> String {
        self.captions.number(self.plan.problem().candidate_count())
    }

    fn pays_hit(&self) -> bool {
        self.plan.problem().feedback() == Feedback::PayHit
    }

    fn has_every_first_probe(&self) -> bool {
        let problem = self.plan.problem();
        let charted = self.data.first_probes.len() as u64;
        problem.probes_in(problem.candidates()).is_ok_and(|all| all.end - all.start == charted)
    }

    fn has_every_secret(&self) -> bool {
        self.data.bills.len() as u64 == self.plan.problem().candidate_count()
    }
}
