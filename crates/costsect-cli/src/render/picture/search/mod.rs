//! One page about a real search. It shows the search's `Outcome`, decides nothing, and has no script.

mod about;
mod axis;
mod probabilities;
mod probes;
mod readings;
mod summary;
mod timeline;

use askama::Template;
use costsect_search::{Outcome, Search};

use super::page::assets;
use crate::error::Result;
use crate::render::search::text;
use about::Fact;
use axis::Axis;
use probabilities::Probabilities;
use probes::Probes;
use readings::Readings;
use summary::Summary;
use timeline::Timeline;

/// A page with more steps than this would be slow to open.
const MAX_STEPS: usize = 5000;

#[derive(Template)]
#[template(path = "search/index.html")]
struct Page {
    summary: Summary,
    about: Vec<Fact>,
    axis: Axis,
    readings: Option<Readings>,
    probabilities: Option<Probabilities>,
    timeline: Option<Timeline>,
    probes: Probes,
}

pub fn render(search: &Search, outcome: &Outcome) -> Result<String> {
    let estimate = text::telling_estimate(outcome);
    let axis = Axis::new(search, outcome, estimate);
    super::html(&Page {
        summary: Summary::new(search, outcome),
        about: about::facts(search),
        readings: Readings::new(search, outcome, &axis, estimate.and_then(|it| it.change())),
        probabilities: estimate.map(|it| Probabilities::new(search, outcome, &axis, it)),
        timeline: Timeline::new(search, outcome, MAX_STEPS),
        probes: Probes::new(search, outcome, &axis, MAX_STEPS),
        axis,
    })
}
