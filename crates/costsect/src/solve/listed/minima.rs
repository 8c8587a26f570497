//! The least value in any range of a list.

use std::ops::Range;

/// How many values of one level make one value of the next.
const FAN: usize = 16;

/// The list, then the least of each block of it, then the least of each block of those, and so on.
pub(crate) struct Minima<T>(Vec<Vec<T>>);

impl<T: Copy + Ord> Minima<T> {
    pub fn new(values: Vec<T>) -> Minima<T> {
        let mut levels = vec![values];
        while let Some(top) = levels.last().filter(|top| top.len() > FAN) {
            levels.push(top.chunks(FAN).filter_map(|block| block.iter().copied().min()).collect());
        }
        Minima(levels)
    }

    /// The least value in a range that is not empty.
    pub fn least(&self, Range { mut start, mut end }: Range<usize>) -> T {
        let mut least = self.0[0][start];
        let mut scan = |values: &[T]| least = values.iter().copied().fold(least, T::min);
        for level in &self.0 {
            if end - start < 2 * FAN {
                scan(&level[start..end]);
                break;
            }
            let blocks = start.div_ceil(FAN)..end / FAN;
            scan(&level[start..blocks.start * FAN]);
            scan(&level[blocks.end * FAN..end]);
            Range { start, end } = blocks;
        }
        least
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_a_scan() {
        let mut random = fastrand::Rng::with_seed(1);
        let values: Vec<u32> = (0..9000).map(|_| random.u32(..)).collect();
        let minima = Minima::new(values.clone());
        for _ in 0..2000 {
            let start = random.usize(..values.len());
            let range = start..random.usize(start + 1..=values.len());
            assert_eq!(Some(&minima.least(range.clone())), values[range].iter().min());
        }
    }
}
