//! The state of a search, as plain data with the names that the command line's JSON has.

use costsect_bisect::{
    Candidate, CandidateSet, CostUnit, End, Estimate, Finding, Probe, Purpose, Reading, Role,
    Session, Undecided, Warning,
};
use pyo3::prelude::*;

/// The worker, the candidate, and why it is probed.
pub type ProbeData = (u32, u64, &'static str);

pub fn probe(probe: &Probe) -> ProbeData {
    let purpose = match probe.purpose() {
        Purpose::Check(_) => "check",
        Purpose::Confirm => "confirm",
        _ => "search",
    };
    (probe.worker().id(), probe.candidate().get(), purpose)
}

#[derive(Default, IntoPyObject)]
pub struct Report {
    status: &'static str,
    reason: Option<&'static str>,
    first_bad: Option<u64>,
    /// The end that a failed search blames, and its role.
    end: Option<(u64, &'static str)>,
    /// Stretches, with both ends included.
    remaining: Vec<(u64, u64)>,
    probes: Vec<(u64, &'static str, Option<f64>)>,
    confidence: Option<f64>,
    suspects: Vec<(u64, f64)>,
    change: Option<(f64, f64)>,
    warnings: Vec<(String, Option<u64>)>,
    setups: u64,
    seconds: f64,
    clock: f64,
    cost: Option<u128>,
}

impl Report {
    pub fn of(session: &mut Session) -> Result<Report, costsect_bisect::Error> {
        let (advice, report) = (session.advise(&[])?, session.report()?);
        let (spending, estimate) = (report.spending(), report.estimate());
        let suspects = estimate.map(Estimate::suspects).unwrap_or_default().iter();
        let probes = session.observations().iter().map(|each| {
            let (verdict, value) = match each.reading() {
                Reading::Pass => ("good", None),
                Reading::Fail => ("bad", None),
                Reading::Value(value) => ("measured", Some(value)),
                _ => ("skip", None),
            };
            (each.candidate().get(), verdict, value)
        });
        let open = Report {
            status: "open",
            remaining: stretches(report.remaining()),
            probes: probes.collect(),
            confidence: estimate.map(Estimate::confidence),
            suspects: suspects.map(|it| (it.candidate().get(), it.probability())).collect(),
            change: estimate.and_then(Estimate::change).map(|it| (it.before(), it.after())),
            warnings: report.warnings().iter().copied().map(warning).collect(),
            setups: spending.setups(),
            seconds: spending.seconds(),
            clock: spending.clock(),
            cost: spending.cost(),
            ..Report::default()
        };
        Ok(advice.finding().into_iter().fold(open, Report::ended_by))
    }

    fn ended_by(self, finding: &Finding) -> Report {
        let (status, reason, end) = match *finding {
            Finding::Found(culprit) => {
                return Report { status: "found", first_bad: Some(culprit.get()), ..self };
            }
            Finding::Ambiguous(ref suspects) => {
                return Report { status: "ambiguous", remaining: stretches(suspects), ..self };
            }
            Finding::Undecided(reason) => ("undecided", reason_name(reason), None),
            Finding::WrongEnd(end) => ("failed", "wrong_end", Some(end)),
            Finding::UncheckedEnd(_, end) => ("failed", "unchecked_end", Some(end)),
            _ => ("undecided", "no_failure", None),
        };
        Report { status, reason: Some(reason), end: end.map(end_data), ..self }
    }
}

#[derive(IntoPyObject)]
pub struct Forecast {
    unit: &'static str,
    expected: f64,
    worst: Option<f64>,
    clock: f64,
}

impl From<costsect_bisect::Forecast> for Forecast {
    fn from(forecast: costsect_bisect::Forecast) -> Forecast {
        let unit = match forecast.unit() {
            CostUnit::Given => "cost",
            CostUnit::Seconds => "seconds",
            _ => "probes",
        };
        let (expected, worst, clock) = (forecast.expected(), forecast.worst(), forecast.clock());
        Forecast { unit, expected, worst, clock }
    }
}

fn stretches(set: &CandidateSet) -> Vec<(u64, u64)> {
    set.ranges().map(|range| (range.start().get(), range.end().get())).collect()
}

fn end_data(end: End) -> (u64, &'static str) {
    let role = match end.role() {
        Role::Good => "good",
        Role::Bad => "bad",
        _ => "merge_base",
    };
    (end.candidate().get(), role)
}

fn reason_name(reason: Undecided) -> &'static str {
    match reason {
        Undecided::ProbeLimit => "max_probes",
        Undecided::TimeLimit => "max_time",
        Undecided::FailureLimit => "max_failures",
        Undecided::Reversed => "reversed",
        Undecided::Gradual => "gradual",
        Undecided::StaysBroken => "stays_broken",
        _ => "no_difference",
    }
}

/// In words, with `{}` for the candidate that it is about.
fn warning(warning: Warning) -> (String, Option<u64>) {
    let (text, candidate) = match warning {
        Warning::SkippedEnd(end) => {
            ("the end {} was skipped, so it is taken on trust", Some(end.candidate()))
        }
        Warning::NothingPassed => (
            "nothing passed, so the fault may be older than every candidate, or lie in the test",
            None,
        ),
        Warning::RootCulprit(root) => {
            ("{} has no parent, so nothing shows that the test can pass on its line", Some(root))
        }
        Warning::UntestedCulprit(culprit) => (
            "{} did not fail itself: it is the only commit that all the failing ones contain",
            Some(culprit),
        ),
        Warning::NotConfirmed(candidate) => (
            "{} did not give the same verdict each time, so the test was taken to be flaky",
            Some(candidate),
        ),
        Warning::StaysBroken => (
            "the test now fails where it passed before: a failure may leave something behind",
            None,
        ),
        Warning::SeveralSteps => ("the measurements show more than one step", None),
        Warning::Slope => ("the measurements show a slope rather than a single step", None),
        other => return (format!("{other:?}"), None),
    };
    (text.into(), candidate.map(Candidate::get))
}
