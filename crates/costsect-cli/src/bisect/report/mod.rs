//! The result of a search, for a person or a program.

mod doubts;
mod preview;

use std::io::Write;

use serde_json::{Value, json};

pub use preview::Preview;

use super::course::Finding;
use super::journal::Journal;
use super::progress::{self, count, duration};
use super::space::{Position, Space};
use super::spending::{self, Spending};
use crate::error::{CliError, Result};
use crate::terminal::style::{self, paint};
use crate::terminal::{self, printable};

pub struct Report<'a> {
    pub space: &'a dyn Space,
    pub journal: &'a Journal,
    pub is_json: bool,
}

enum Conclusion {
    Found { culprit: Position, announcement: String, midpoint: Spending },
    Ambiguous(Vec<Position>),
    Failed(CliError),
}

impl Report<'_> {
    /// Prints the result, and fails unless it is a single candidate.
    pub fn close(&self, finding: Result<Finding>) -> Result<()> {
        let spent = spending::spent(self.space, self.journal.probes())?;
        let is_cut_short = finding.is_err();
        let conclusion =
            finding.and_then(|finding| self.conclude(finding)).unwrap_or_else(Conclusion::Failed);
        let printed = if self.is_json {
            terminal::print_json(&self.json(&conclusion, &spent))
        } else {
            self.print(&conclusion, &spent)
        };
        if is_cut_short {
            progress::say(format_args!(
                "Stopped after {}. Go on with: {}",
                count(spent.probes, "verdict"),
                printable(&self.journal.resume_command())
            ));
        }
        match conclusion {
            Conclusion::Found { .. } => Ok(printed?),
            Conclusion::Ambiguous(_) => Err(CliError::Ambiguous),
            Conclusion::Failed(failure) => Err(failure),
        }
    }

    fn conclude(&self, finding: Finding) -> Result<Conclusion> {
        let (space, probes) = (self.space, self.journal.probes());
        match finding {
            Finding::WrongEnd(end) => Err(self.wrong_end(end)),
            Finding::Unchecked { culprit, end } => Err(self.unchecked_end(culprit, end)),
            Finding::Ambiguous(suspects) => {
                self.voice_doubts().map(|()| Conclusion::Ambiguous(suspects))
            }
            Finding::Found(culprit) => {
                self.voice_doubts()?;
                self.warn_of_unlike_failure(culprit);
                let midpoint =
                    spending::by_midpoint(space, probes, culprit, self.journal.rules().check_ends)?;
                Ok(Conclusion::Found { culprit, announcement: space.announce(culprit)?, midpoint })
            }
        }
    }

    fn print(&self, conclusion: &Conclusion, spent: &Spending) -> std::io::Result<()> {
        let mut out = terminal::stdout();
        match conclusion {
            Conclusion::Found { announcement, midpoint, .. } => {
                let (headline, details) =
                    announcement.split_at(announcement.find('\n').unwrap_or(announcement.len()));
                writeln!(out, "{}{details}", paint(style::STRONG, headline))?;
                writeln!(
                    out,
                    "Spent {}. Midpoint search would have spent {}.",
                    self.sum(spent, ""),
                    self.sum(midpoint, "about ")
                )?;
            }
            Conclusion::Ambiguous(suspects) => {
                writeln!(
                    out,
                    "{}",
                    paint(
                        style::STRONG,
                        "Skipped probes hide the answer. The first bad one is among:"
                    )
                )?;
                for &suspect in suspects {
                    writeln!(out, "{}", printable(&self.space.name(suspect)))?;
                }
                writeln!(out, "Spent {}.", self.sum(spent, ""))?;
            }
            Conclusion::Failed(_) => {}
        }
        out.flush()
    }

    /// The price where prices were given, and otherwise the time, after `hedge`.
    fn sum(&self, spending: &Spending, hedge: &str) -> String {
        let amount = match self.space.tariff().unit() {
            Some(unit) => unit.display(spending.price.into()),
            None => format!("{hedge}{}", duration(spending.seconds)),
        };
        format!("{amount} on {}", count(spending.probes, "probe"))
    }

    fn json(&self, conclusion: &Conclusion, spent: &Spending) -> Value {
        let sum = |spending: &Spending| {
            let cost = self.space.tariff().unit().map(|unit| unit.json(spending.price.into()));
            json!({ "probes": spending.probes, "seconds": spending.seconds, "cost": cost })
        };
        let mut result = match conclusion {
            Conclusion::Found { culprit, midpoint, .. } => {
                json!({ "status": "found", "first_bad": self.space.json(*culprit), "midpoint": sum(midpoint) })
            }
            Conclusion::Ambiguous(suspects) => {
                let candidates: Vec<_> =
                    suspects.iter().map(|&suspect| self.space.json(suspect)).collect();
                json!({ "status": "ambiguous", "first_bad": null, "candidates": candidates })
            }
            Conclusion::Failed(failure) => failure_json(failure),
        };
        let probes = self.journal.probes().iter().map(|probe| {
            let candidate =
                self.space.find(&probe.candidate).map(|position| self.space.json(position));
            json!({ "candidate": candidate, "verdict": probe.verdict, "seconds": probe.seconds })
        });
        result["spent"] = sum(spent);
        result["probes"] = probes.collect();
        result["journal"] = self.journal.path().to_string_lossy().into();
        result
    }
}

/// The JSON of a search that failed before it had begun. The failure itself is told afterwards.
pub fn print_false_start(failure: &CliError) {
    let mut result = failure_json(failure);
    result["probes"] = json!([]);
    let _ = terminal::print_json(&result);
}

fn failure_json(failure: &CliError) -> Value {
    json!({ "status": "failed", "first_bad": null, "error": failure.to_string() })
}
