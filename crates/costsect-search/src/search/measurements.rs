//! Checks that a search's measurements are of one thing, and of the right one.

use costsect_bisect::journal::{Entry, Record, Verdict};
#[cfg(feature = "runner")]
use costsect_bisect::{Candidate, Reading, Role};
use costsect_input::MeasureUnit;

use super::Search;
use crate::error::{Error, Result};
use crate::hint::ProbeHint;
use crate::journal::RunDetails;
#[cfg(feature = "runner")]
use crate::runner::Origin;

/// What is remembered of the measurements so far.
#[derive(Default)]
pub(super) struct Measurements {
    /// The details of the first, once they have been looked up.
    first: Option<RunDetails>,
    /// The first [`Origin::all_numbers`].
    #[cfg(feature = "runner")]
    first_numbers: Option<u64>,
    #[cfg(feature = "runner")]
    has_varied: bool,
}

impl Measurements {
    /// Refuses a measurement that cannot be compared with the earlier ones. After `12ms`, a bare
    /// `13` would be read as a thousand times as much.
    pub fn check_comparable(&mut self, search: &Search, details: &RunDetails) -> Result<()> {
        if self.first.is_none() {
            let is_measurement = |record: &&Record| {
                matches!(record.entry(), Entry::Probe { verdict: Verdict::Measured, .. })
            };
            let first = search.journal.standing().into_iter().find(is_measurement);
            self.first = first.map(Record::fields).transpose()?;
        }
        let Some(first) = &self.first else { return Ok(()) };
        let (earlier, unit) = (first.unit(), details.unit());
        // Older journals left out the units that are not converted.
        let was_left_out = first.unit.is_none() && earlier == MeasureUnit::Plain;
        let is_alike =
            earlier.is_like(&unit) || was_left_out && matches!(unit, MeasureUnit::Other(_));
        if !is_alike {
            return Err(Error::input(format!(
                "this measurement has {}, and the earlier ones have {}: give them all one unit",
                describe(&unit),
                describe(&earlier)
            )));
        }
        // A measurement that was typed has no log, and may be copied from any report.
        if first.tool != details.tool && first.log.is_some() && details.log.is_some() {
            let source = |details: &RunDetails| match &details.tool {
                Some(tool) => format!("{tool}'s report"),
                None => "the last number of the output".into(),
            };
            return Err(Error::input(format!(
                "this measurement is from {}, and the earlier ones are from {}",
                source(details),
                source(first)
            ))
            .hint(ProbeHint::StartOverWithPattern));
        }
        Ok(())
    }

    /// Refuses to go on with a last number that is the same at both ends, in every run, while
    /// others in the output are not. It is a count, or a version.
    #[cfg(feature = "runner")]
    pub fn check_varies(&mut self, search: &Search, value: f64, origin: &Origin) -> Result<()> {
        let Some(numbers) = origin.all_numbers.filter(|_| !self.has_varied) else { return Ok(()) };
        let runs =
            || search.session.observations().iter().filter(|it| it.reading() != Reading::Skip);
        self.has_varied = runs().any(|run| run.reading() != Reading::Value(value));
        let role = |it: Candidate| search.catalog.candidates().end(it).map(|end| end.role());
        let is_first = |it| role(it) == Some(Role::Good) || search.catalog.rank(it) <= 1;
        let has_both_ends = runs().any(|run| is_first(run.candidate()))
            && runs().any(|run| role(run.candidate()) == Some(Role::Bad));
        let others_vary = *self.first_numbers.get_or_insert(numbers) != numbers;
        if self.has_varied || !others_vary || !has_both_ends {
            return Ok(());
        }
        let measurement = costsect_input::Measurement { value, unit: origin.unit.clone() };
        Err(Error::unfinished(format!(
            "the last number of the output, {measurement}, never varies while others do, so it \
             cannot be the measurement"
        ))
        .hint(ProbeHint::StartOverWithPattern))
    }
}

fn describe(unit: &MeasureUnit) -> String {
    match unit {
        MeasureUnit::Plain => "no unit".into(),
        MeasureUnit::Seconds => "a unit of time".into(),
        MeasureUnit::Bytes => "a unit of size".into(),
        MeasureUnit::BytesPerSecond | MeasureUnit::Other(_) => {
            format!("the unit `{}`", unit.symbol())
        }
    }
}
