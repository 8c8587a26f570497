//! The probes that a search needs before it may end.

use super::{EQUAL_READINGS, Kind, State};
use crate::noisy::posterior::Posterior;
use crate::noisy::sample::Sample;
use crate::noisy::{choice, measured};
use crate::{Candidate, Candidates, Finding, Undecided};

/// An end that seems to have a level of its own is run this often, to be sure.
const STRAY_RUNS: u32 = 4;
/// Ends are not said to be alike until each has had so many runs, or a tenth of all.
const END_RUNS: usize = 30;
/// The fewest measurements of an answer, and of what precedes it. Fewer may all be outliers.
const ANSWER_RUNS: [u32; 2] = [3, 2];
/// Their fewest visits, if visits have more than this share of the variance.
const ANSWER_VISITS: u32 = 3;
const SPELLS: f64 = 0.15;
/// Where builds differ by luck, an answer needs this many sites beyond those of a bisection. Any
/// bisection ends between a fast build and a slow one, even where nothing changes.
const CONTROL_SITES: usize = 12;
/// Where there are more than two levels, each side of the answer needs so many sites,
const SIDE_SITES: usize = 8;
/// or if it has no room for them, the other side must show on so many that no build is slow by luck.
const ONE_SIDED_SITES: usize = 30;

impl State<'_> {
    /// The runs that the ends still need.
    pub(super) fn due_ends(
        &self,
        ends: [Candidate; 2],
        finding: Option<&Finding>,
    ) -> Vec<Candidate> {
        let (sample, posterior) = (self.sample, self.posterior);
        let is_open_range = matches!(self.spec.candidates, Candidates::Open { .. });
        let outer = sample.outer_sites();
        if self.undecided() == Some(Undecided::NoDifference) {
            let least = match self.kind {
                Kind::Measured(_) if self.is_constant() => EQUAL_READINGS,
                _ => END_RUNS.min(sample.runs.len() / 10) as u32,
            };
            let mut due = Vec::from_iter(
                outer.into_iter().flatten().filter(|&it| sample.runs_of(it) < least),
            );
            due.extend(ends.into_iter().filter(|&end| sample.skips.is_doubtful(end)));
            return due;
        }
        if matches!(self.kind, Kind::Flaky { .. }) || matches!(finding, Some(Finding::Undecided(_)))
        {
            return Vec::new();
        }
        let least_runs = if is_open_range { baseline_runs(sample.reach()) } else { 1 };
        let is_due = |&end: &Candidate| {
            let runs = sample.runs_of(end);
            let may_stray = runs < STRAY_RUNS && finding.is_some();
            sample.is_open(end)
                && (runs < least_runs || may_stray && strays(sample, posterior, end))
        };
        let checked = &ends[..if !self.spec.checks_ends {
            0
        } else if is_open_range {
            1
        } else {
            2
        }];
        let mut due = Vec::from_iter(checked.iter().copied().filter(is_due));
        // Readings far from the step tell it from a slope, so they get a share of the runs.
        if due.is_empty()
            && finding.is_none()
            && posterior.fears_slope()
            && sample.runs.len().is_multiple_of(3)
        {
            due.extend(outer.into_iter().flatten().min_by_key(|&site| sample.runs_of(site)));
        }
        due
    }

    /// The probes that `finding` cannot do without.
    pub(super) fn due_for(&self, finding: &Finding) -> Vec<Candidate> {
        let (sample, is_measured) = (self.sample, matches!(self.kind, Kind::Measured(_)));
        let mut due = match finding {
            Finding::Found(answer) if is_measured => {
                let wanted = self.deciders(*answer).into_iter().enumerate();
                let lacking =
                    wanted.filter(|&(at, it)| sample.runs_of(it) < ANSWER_RUNS[at.min(1)]);
                lacking.map(|it| it.1).chain(self.revisit(*answer)).collect()
            }
            Finding::Found(_) => Vec::new(),
            // A skip in the midst of others is no accident, but one at their edge may be.
            Finding::Ambiguous(members) => {
                let edges = sample.skips.probed.ranges().flat_map(|it| [*it.start(), *it.end()]);
                edges.filter(|&it| members.contains(it) && sample.skips.is_doubtful(it)).collect()
            }
            Finding::WrongEnd(_)
            | Finding::UncheckedEnd(..)
            | Finding::FirstFails(_)
            | Finding::Broken(_)
            | Finding::NoFailure
            | Finding::Undecided(_) => return Vec::new(),
        };
        if due.is_empty() {
            due.extend(self.due_control());
        }
        due
    }

    /// A new site, if the step may yet be the luck of the builds that a bisection led to.
    fn due_control(&self) -> Option<Candidate> {
        let (sample, posterior) = (self.sample, self.posterior);
        let Kind::Measured(shape) = self.kind else { return None };
        let after = sample.sites_after()[posterior.leader];
        let is_lopsided =
            after.min(sample.sites.len() - after) < SIDE_SITES && !self.has_sites(ONE_SIDED_SITES);
        let has_third_level = || !shape.other_steps.is_empty() || has_stray_end(sample, posterior);
        let is_due = posterior.is_luck_evident() && !self.has_sites(CONTROL_SITES)
            || is_lopsided && has_third_level();
        is_due.then(|| choice::control(sample, posterior))?
    }

    /// A spell may last for a whole visit, so where visits differ, those that decide take turns.
    fn revisit(&self, answer: Candidate) -> Option<Candidate> {
        let (sample, deciders) = (self.sample, self.deciders(answer));
        let visits = |it: &Candidate| sample.site(*it).map_or(0, |site| site.visits);
        let is_owed = self.posterior.overall.visit_share > SPELLS
            && deciders.iter().any(|it| visits(it) < ANSWER_VISITS);
        let last = sample.sites[sample.runs.last()?.site].candidate;
        deciders.into_iter().filter(|&it| is_owed && it != last).min_by_key(visits)
    }

    /// The answer and what precedes it, as far as they can be probed.
    fn deciders(&self, answer: Candidate) -> Vec<Candidate> {
        let all = [answer].into_iter().chain(self.sample.partition.predecessors(answer));
        all.filter(|&it| self.sample.is_open(it)).collect()
    }
}

/// How many measurements of the good end an open range needs before it goes past `reach`. One
/// unlucky reading there would hide an early step, and send the search all the way to the limit.
fn baseline_runs(reach: u64) -> u32 {
    match reach {
        ..4 => 1,
        4..16 => 2,
        16..256 => 4,
        _ => 8,
    }
}

/// Whether the measurements of `end` stray from the others on its side of the leader.
fn strays(sample: &Sample, posterior: &Posterior, end: Candidate) -> bool {
    let site = sample.site_number(end);
    site.is_some_and(|site| measured::has_own_level(sample, site, posterior.leader))
}

/// Whether an end has been run often enough to show a level of its own, and does.
pub(in crate::noisy) fn has_stray_end(sample: &Sample, posterior: &Posterior) -> bool {
    let mut ends = sample.partition.extremes(&sample.skips.closed).into_iter().flatten();
    ends.any(|end| sample.runs_of(end) >= STRAY_RUNS && strays(sample, posterior, end))
}
