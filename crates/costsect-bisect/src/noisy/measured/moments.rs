//! The variables of a reading, and the sums of their products.

use std::ops::AddAssign;

/// Always 1.
pub(super) const LEVEL: usize = 0;
/// 1 for the first run after a move.
pub(super) const WARM_UP: usize = 1;
/// The first of the functions of time: a line, and then ever shorter waves.
pub(super) const DRIFT: usize = 2;
/// How far along the history the site is, from 0 to 1.
pub(super) const POSITION: usize = 9;
/// 1 from the answer on.
pub(super) const STEP: usize = 10;
pub(super) const VALUE: usize = 11;
const COUNT: usize = 12;

pub(super) type Variables = [f64; COUNT];

/// Weighted sums of the products of the variables.
#[derive(Clone, Copy)]
pub(super) struct Moments {
    /// The upper triangle of their matrix, row by row.
    products: [f64; row_start(COUNT)],
    /// The part of the logarithm of the likelihood that no regression changes.
    pub offset: f64,
}

impl Moments {
    /// The sum for two variables, of which `first` is not the later.
    pub fn get(&self, first: usize, second: usize) -> f64 {
        self.products[row_start(first) + second - first]
    }

    pub fn add(&mut self, variables: &Variables, weight: f64) {
        add_square(&mut self.products, variables, weight);
    }

    /// One step of Gaussian elimination, with `ridge` added to the pivot. The later variables are
    /// left with what `variable` does not explain. Gives its row, which starts with the pivot.
    pub fn eliminate(&mut self, variable: usize, ridge: f64) -> &[f64] {
        let (earlier, later) = self.products.split_at_mut(row_start(variable + 1));
        let row = &mut earlier[row_start(variable)..];
        row[0] += ridge;
        add_square(later, &row[1..], -1.0 / row[0]);
        row
    }
}

impl Default for Moments {
    fn default() -> Moments {
        Moments { products: [0.0; row_start(COUNT)], offset: 0.0 }
    }
}

impl AddAssign for Moments {
    fn add_assign(&mut self, other: Moments) {
        self.products.iter_mut().zip(other.products).for_each(|(sum, more)| *sum += more);
        self.offset += other.offset;
    }
}

const fn row_start(row: usize) -> usize {
    row * (2 * COUNT + 1 - row) / 2
}

/// Adds the products of the entries of `vector` to an upper triangle.
#[inline(always)]
fn add_square(mut triangle: &mut [f64], vector: &[f64], weight: f64) {
    for (first, entry) in vector.iter().enumerate() {
        let (row, rest) = triangle.split_at_mut(vector.len() - first);
        let factor = weight * entry;
        row.iter_mut().zip(&vector[first..]).for_each(|(sum, other)| *sum += factor * other);
        triangle = rest;
    }
}
