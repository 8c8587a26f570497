//! Where a search stands.

use costsect_bisect::{
    Candidate, CandidateSet, Finding, Forecast, Probe, Report, Spending, Undecided, Worker,
};
use costsect_search::Search;

use super::doubts::Doubts;
use crate::error::{CliError, Result};

pub enum Status {
    Open(Outlook),
    Found {
        culprit: Candidate,
        /// What halving would have spent, where that could have found it.
        midpoint: Option<Spending>,
    },
    Ambiguous(CandidateSet),
    Undecided(Undecided),
    Failed(CliError),
}

/// What is to come in a search that goes on.
pub struct Outlook {
    pub next: Vec<Probe>,
    pub forecast: Option<Forecast>,
}

impl Status {
    /// Where `search` stands for so many idle workers. This warns of what is in doubt.
    pub fn of(search: &mut Search, workers: u32) -> Result<(Status, Report)> {
        let idle: Vec<Worker> = (0..workers).map(Worker::new).collect();
        let advice = search.session.advise(&idle)?;
        if let Some(finding) = advice.finding() {
            return Status::after(search, Ok(finding.clone()));
        }
        let outlook =
            Outlook { next: advice.start().into(), forecast: search.session.forecast(workers)? };
        Ok((Status::Open(outlook), search.session.report()?))
    }

    /// What to make of the way in which a search ended.
    pub fn after(search: &mut Search, finding: Result<Finding>) -> Result<(Status, Report)> {
        let report = search.session.report()?;
        let status = finding.and_then(|finding| conclude(search, &report, finding));
        Ok((status.unwrap_or_else(Status::Failed), report))
    }

    /// As JSON has it.
    pub fn name(&self) -> &'static str {
        match self {
            Status::Open(_) => "open",
            Status::Found { .. } => "found",
            Status::Ambiguous(_) => "ambiguous",
            Status::Undecided(_) => "undecided",
            Status::Failed(_) => "failed",
        }
    }
}

fn conclude(search: &Search, report: &Report, finding: Finding) -> Result<Status> {
    let doubts = Doubts::new(search)?;
    match finding {
        Finding::Found(culprit) => {
            doubts.check_answer(culprit)?;
            doubts.warn(report)?;
            let is_plain = report.estimate().is_none() && !search.statement.is_noisy();
            let midpoint =
                is_plain.then(|| search.session.midpoint_spending(culprit)).transpose()?;
            Ok(Status::Found { culprit, midpoint })
        }
        Finding::Ambiguous(suspects) => doubts.warn(report).map(|()| Status::Ambiguous(suspects)),
        Finding::Undecided(reason) => doubts.warn(report).map(|()| Status::Undecided(reason)),
        Finding::WrongEnd(end) => Err(doubts.wrong_end(end)),
        Finding::UncheckedEnd(culprit, end) => Err(doubts.unchecked_end(culprit, end)),
        _ => {
            let limit = search.catalog.short_name(Candidate::new(search.catalog.extremes().1));
            Err(CliError::unfinished(format!(
                "nothing fails up to the limit, {limit}: check the test, or search again with a \
                 higher --limit"
            )))
        }
    }
}
