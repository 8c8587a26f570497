//! Candidates in the order of a search: the probes before the answer pass, and the others fail.

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::space::Position;

/// The library sees only a line's places, which count upwards. The last is known to fail.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Line {
    /// Every position from the first to the last, upwards or downwards.
    Stretch {
        first: Position,
        last: Position,
    },
    Stops(Arc<[Stop]>),
}

/// A probe that stands for several candidates, as a merge does for its branch.
#[derive(Debug, PartialEq, Eq)]
pub struct Stop {
    pub position: Position,
    /// The candidates that make this stop fail, and none before it. It is one of them.
    pub brings: Vec<Position>,
}

impl Line {
    pub fn places(&self) -> RangeInclusive<u64> {
        match self {
            Line::Stretch { first, last } => *first.min(last)..=*first.max(last),
            Line::Stops(stops) => 0..=stops.len() as u64 - 1,
        }
    }

    /// For a stretch, this also turns a position back into its place.
    pub fn position(&self, place: u64) -> Position {
        match self {
            Line::Stretch { first, last } if first > last => first + last - place,
            Line::Stretch { .. } => place,
            Line::Stops(stops) => stops[place as usize].position,
        }
    }

    pub fn candidate_count(&self) -> u64 {
        match self {
            Line::Stretch { first, last } => first.abs_diff(*last) + 1,
            Line::Stops(stops) => stops.iter().map(|stop| stop.brings.len() as u64).sum(),
        }
    }

    /// The probe that comes nearest to halving the candidates.
    pub fn middle(&self) -> Position {
        let Line::Stops(stops) = self else {
            let places = self.places();
            return self.position(places.start().midpoint(*places.end()));
        };
        let (all, mut below) = (self.candidate_count(), 0);
        let imbalances = stops[..stops.len() - 1].iter().map(|stop| {
            below += stop.brings.len() as u64;
            (all.abs_diff(2 * below), stop.position)
        });
        imbalances.min().map_or(stops[0].position, |(_, position)| position)
    }
}
