//! The price lists that are timed, made from a fixed seed.

use std::io::{BufWriter, Write};

use fastrand::Rng;
use tempfile::{NamedTempFile, TempPath};

#[derive(Clone, Copy)]
pub struct Family {
    pub name: &'static str,
    price: fn(u64, &mut Rng) -> u64,
}

pub const DIGITS: Family = Family { name: "1 to 9", price: |_, random| random.u64(1..=9) };

/// The median is 100,000, and the logarithm has a standard deviation of 1.
pub const LOG_NORMAL: Family = Family {
    name: "log-normal",
    price: |_, random| (1e5 * ((0..12).map(|_| random.f64()).sum::<f64>() - 6.0).exp()) as u64,
};

pub const CACHED: Family = Family {
    name: "one in 30 cached",
    price: |_, random| if random.u8(..30) == 0 { 60 } else { 3600 },
};

pub const NOISY_RAMP: Family =
    Family { name: "noisy ramp", price: |x, random| 10 * x + random.u64(..=x) };

impl Family {
    pub fn file(self, candidates: u64) -> TempPath {
        let mut random = Rng::with_seed(375);
        file((1..=candidates).map(|x| (self.price)(x, &mut random)))
    }
}

/// A minute at each of these positions, and an hour at all those between.
pub fn cached_at(positions: &[u64]) -> TempPath {
    let all = positions[0]..=positions[positions.len() - 1];
    file(all.map(|x| if positions.binary_search(&x).is_ok() { 60 } else { 3600 }))
}

fn file(prices: impl Iterator<Item = u64>) -> TempPath {
    let mut file = BufWriter::new(NamedTempFile::new().unwrap());
    prices.for_each(|price| writeln!(file, "{price}").unwrap());
    file.into_inner().unwrap().into_temp_path()
}
