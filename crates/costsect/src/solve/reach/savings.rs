//! The closed form for narrow ranges, and its inverse. Steps 4 and 5 of `docs/internals/proofs.md`.
//!
//! In a narrow range every best plan has the least depth `d`, and costs `d` times the top price,
//! less the slope times a *saving* that depends on the length alone.

/// Lengths stay below 2^61, so a depth and a weight add up to less than this.
const LEVELS: usize = 62;

/// `BEST[d][w]` is the proof's `S(d, w)`: the most that `w * length + saving` reaches at depth `d`.
static BEST: [[i128; LEVELS]; LEVELS] = {
    let mut best = [[0; LEVELS]; LEVELS];
    let mut cell = 0;
    while cell < LEVELS * LEVELS {
        let (depth, weight) = (cell / LEVELS, cell % LEVELS);
        if depth == 0 {
            best[0][weight] = weight as i128;
        } else if depth + weight < LEVELS {
            let by_right = past_full_left(depth, weight) + best[depth - 1][weight + 1];
            let by_left = past_short_right(depth, weight) + best[depth - 1][weight];
            best[depth][weight] = if by_right > by_left { by_right } else { by_left };
        }
        cell += 1;
    }
    best
};

/// What a root gains when its left side is full, so that the right side decides.
const fn past_full_left(depth: usize, weight: usize) -> i128 {
    ((weight as u64) << depth) as i128
}

/// What a root gains when its right side is a level short, so that the left side decides.
const fn past_short_right(depth: usize, weight: usize) -> i128 {
    (1u64 << (depth - 1)) as i128 * (weight + depth) as i128 - 1
}

/// The most that `weight * length + saving` reaches at this depth.
pub(super) fn best_saving(depth: u32, weight: usize) -> u128 {
    BEST[depth as usize][weight] as u128
}

/// Step 4: the saving `t(length)`.
pub(super) fn saving(mut length: u64) -> u128 {
    let (mut gained, mut best, mut weight) = (0, 0, 0);
    for depth in (1..=length.ilog2() as usize).rev() {
        let half = 1 << (depth - 1);
        if length >= 3 * half {
            gained += past_full_left(depth, weight);
            (length, weight) = (length - 2 * half, weight + 1);
        } else {
            best = best.max(gained + past_full_left(depth, weight) + BEST[depth - 1][weight + 1]);
            gained += past_short_right(depth, weight);
            length -= half;
        }
    }
    best.max(gained + weight as i128) as u128
}

/// Step 5: the greatest length of this depth for which `weight * length + saving` reaches `needed`.
/// [`best_saving`] must allow that.
pub(super) fn longest_saving(depth: u32, mut weight: usize, needed: u128) -> u64 {
    let (mut needed, mut length) = (needed as i128, 1);
    for depth in (1..=depth as usize).rev() {
        // With nothing more to save, every further left side is full.
        if needed <= 0 {
            return length + (2 << depth) - 2;
        }
        let beyond_left = needed - past_full_left(depth, weight);
        if BEST[depth - 1][weight + 1] >= beyond_left {
            (needed, length, weight) = (beyond_left, length + (1 << depth), weight + 1);
        } else {
            (needed, length) =
                (needed - past_short_right(depth, weight), length + (1 << (depth - 1)));
        }
    }
    length
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_inverse_finds_the_last_length_with_each_saving() {
        let mut random = fastrand::Rng::with_seed(1);
        for depth in (0..=60).cycle().take(20_000) {
            let length = random.u64(1 << depth..2 << depth);
            let longest = longest_saving(depth, 0, saving(length));
            assert_eq!(saving(longest), saving(length));
            assert!(longest + 1 == 2 << depth || saving(longest + 1) < saving(length));
        }
    }
}
