//! A set of positions that finds the nearest member on either side of any position.

/// One bit for each position, then one for each word of those that is not zero, and so on.
pub(super) struct Bits(Vec<Vec<u64>>);

impl Bits {
    /// The set of all positions below `len`.
    pub fn full(mut len: usize) -> Bits {
        let mut levels = Vec::new();
        loop {
            let mut words = vec![u64::MAX; len / 64];
            words.push((1 << (len % 64)) - 1);
            levels.push(words);
            if len < 64 {
                return Bits(levels);
            }
            len = len.div_ceil(64);
        }
    }

    #[inline(always)]
    pub fn insert(&mut self, mut index: usize) {
        for words in &mut self.0 {
            let before = words[index / 64];
            words[index / 64] |= 1 << (index % 64);
            if before != 0 {
                return;
            }
            index /= 64;
        }
    }

    #[inline(always)]
    pub fn remove(&mut self, mut index: usize) {
        for words in &mut self.0 {
            words[index / 64] &= !(1 << (index % 64));
            if words[index / 64] != 0 {
                return;
            }
            index /= 64;
        }
    }

    /// The greatest member that is at most `index`.
    #[inline(always)]
    pub fn at_or_before(&self, mut index: usize) -> Option<usize> {
        let highest = |word: u64| word.ilog2() as usize;
        for (level, words) in self.0.iter().enumerate() {
            let word = words[index / 64] & (u64::MAX >> (63 - index % 64));
            if word != 0 {
                return Some(self.descend(level, index / 64 * 64 + highest(word), highest));
            }
            index = (index / 64).checked_sub(1)?;
        }
        None
    }

    /// The least member that is at least `index`.
    #[inline(always)]
    pub fn at_or_after(&self, mut index: usize) -> Option<usize> {
        let lowest = |word: u64| word.trailing_zeros() as usize;
        for (level, words) in self.0.iter().enumerate() {
            let word = words.get(index / 64)? & (u64::MAX << (index % 64));
            if word != 0 {
                return Some(self.descend(level, index / 64 * 64 + lowest(word), lowest));
            }
            index = index / 64 + 1;
        }
        None
    }

    #[inline(always)]
    fn descend(&self, level: usize, index: usize, pick: impl Fn(u64) -> usize) -> usize {
        self.0[..level].iter().rfold(index, |index, words| index * 64 + pick(words[index]))
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn agrees_with_an_ordered_set() {
        let mut random = fastrand::Rng::with_seed(1);
        for len in [1, 63, 64, 65, 4095, 4096, 4097, 9000] {
            let (mut bits, mut set) = (Bits::full(len), BTreeSet::from_iter(0..len));
            for round in 0..12 * len {
                let (changed, asked) = (random.usize(..len), random.usize(..len));
                if round % 997 == 0 {
                    bits.insert(changed);
                    set.insert(changed);
                } else {
                    bits.remove(changed);
                    set.remove(&changed);
                }
                assert_eq!(bits.at_or_before(asked), set.range(..=asked).next_back().copied());
                assert_eq!(bits.at_or_after(asked + 1), set.range(asked + 1..).next().copied());
            }
        }
    }
}
