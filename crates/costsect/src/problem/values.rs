//! A long list of prices, in half the memory where they fit in 64 bits.

use std::ops::Range;

use rayon::prelude::*;

use super::function::Function;
use crate::Result;

/// A function with more values than this is read on every core.
const MANY: u64 = 1 << 20;
const CHUNK: usize = 1 << 14;

#[derive(Debug, Default)]
pub(super) struct Values {
    low: Vec<u64>,
    /// The upper halves, as far as any of them is not zero.
    high: Vec<u64>,
    pub highest: u128,
}

impl Values {
    pub fn of(function: &Function, positions: Range<u64>) -> Result<Values> {
        let len = positions.end - positions.start;
        if len <= MANY {
            return positions.map(|position| function.at(position)).collect();
        }
        // Pages of zeros that are never written take no memory.
        let (mut low, mut high) = (vec![0; len as usize], vec![0; len as usize]);
        let fill = |(chunk, (low, high)): (usize, (&mut [u64], &mut [u64]))| {
            let mut highest = 0;
            for (position, (low, high)) in
                (positions.start + (chunk * CHUNK) as u64..).zip(low.iter_mut().zip(high))
            {
                let value = function.at(position)?;
                (*low, highest) = (value as u64, value.max(highest));
                if value >> 64 > 0 {
                    *high = (value >> 64) as u64;
                }
            }
            Ok(highest)
        };
        let chunks = low.par_chunks_mut(CHUNK).zip(high.par_chunks_mut(CHUNK));
        // Of several failures, the first is reported, whichever thread met it.
        let highests: Vec<Result<u128>> = chunks.enumerate().map(fill).collect();
        let highest = highests.into_iter().try_fold(0, |most, one| one.map(|one| one.max(most)))?;
        Ok(Values { low, high: if highest >> 64 > 0 { high } else { Vec::new() }, highest })
    }

    pub fn len(&self) -> usize {
        self.low.len()
    }

    #[inline]
    pub fn get(&self, index: usize) -> u128 {
        u128::from(self.high.get(index).copied().unwrap_or(0)) << 64 | u128::from(self.low[index])
    }
}

impl FromIterator<u128> for Values {
    fn from_iter<I: IntoIterator<Item = u128>>(values: I) -> Values {
        let (mut high, mut highest) = (Vec::new(), 0);
        let split = |(index, value): (usize, u128)| {
            highest = value.max(highest);
            if value >> 64 > 0 {
                high.resize(index, 0);
                high.push((value >> 64) as u64);
            }
            value as u64
        };
        let mut low: Vec<u64> = values.into_iter().enumerate().map(split).collect();
        low.shrink_to_fit();
        Values { low, high, highest }
    }
}
