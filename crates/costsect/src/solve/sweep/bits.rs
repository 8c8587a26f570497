//! A set of positions that finds the nearest member on either side of any position.

pub(super) struct Bits {
    words: Vec<u64>,
    /// The places of the words that are not zero, if there is more than one word.
    used: Option<Box<Bits>>,
}

impl Bits {
    /// The set of all positions below `len`.
    pub fn full(len: usize) -> Bits {
        let mut words = vec![u64::MAX; len / 64];
        words.push((1 << (len % 64)) - 1);
        Bits { words, used: (len >= 64).then(|| Box::new(Bits::full(len.div_ceil(64)))) }
    }

    #[inline(always)]
    pub fn insert(&mut self, index: usize) {
        let word = &mut self.words[index / 64];
        if let (0, Some(used)) = (*word, &mut self.used) {
            rarely(|| used.insert(index / 64));
        }
        *word |= 1 << (index % 64);
    }

    #[inline(always)]
    pub fn remove(&mut self, index: usize) {
        let word = &mut self.words[index / 64];
        *word &= !(1 << (index % 64));
        if let (0, Some(used)) = (*word, &mut self.used) {
            rarely(|| used.remove(index / 64));
        }
    }

    /// The greatest member that is at most `index`.
    #[inline(always)]
    pub fn at_or_before(&self, index: usize) -> Option<usize> {
        match self.words[index / 64] << (63 - index % 64) {
            0 => rarely(|| {
                let place = self.used.as_ref()?.at_or_before((index / 64).checked_sub(1)?)?;
                Some(place * 64 + self.words[place].ilog2() as usize)
            }),
            word => Some(index - word.leading_zeros() as usize),
        }
    }

    /// The least member that is at least `index`.
    #[inline(always)]
    pub fn at_or_after(&self, index: usize) -> Option<usize> {
        match self.words.get(index / 64)? >> (index % 64) {
            0 => rarely(|| {
                let place = self.used.as_ref()?.at_or_after(index / 64 + 1)?;
                Some(place * 64 + self.words[place].trailing_zeros() as usize)
            }),
            word => Some(index + word.trailing_zeros() as usize),
        }
    }
}

/// Keeps the recursion out of line, so that the usual case can be inlined.
#[cold]
#[inline(never)]
fn rarely<R>(work: impl FnOnce() -> R) -> R {
    work()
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
