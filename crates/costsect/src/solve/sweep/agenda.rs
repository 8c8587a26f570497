//! The spans that are not affordable yet, by the budget at which they fall due.
//!
//! Budgets only rise, so this is a radix heap: a span is filed under the first digit in which its
//! budget differs from the present one, and is filed again, more finely, when that digit comes up.

use super::Entry;
use crate::solve::listed::Lane;

const DIGIT_BITS: u32 = 6;
const DIGITS: usize = 1 << DIGIT_BITS;

pub(super) struct Agenda<T> {
    now: T,
    /// By the place of that digit, from the lowest, and then by its value.
    files: Vec<Vec<Entry<T>>>,
    /// For each place, a bit for each file that is not empty.
    used: Vec<u64>,
}

impl<T: Lane> Agenda<T> {
    pub fn new() -> Agenda<T> {
        let places = (T::INFINITE.top_bit() / DIGIT_BITS) as usize + 1;
        Agenda { now: T::ZERO, files: vec![Vec::new(); places * DIGITS], used: vec![0; places] }
    }

    /// The budget of the spans that were taken last.
    pub fn now(&self) -> T {
        self.now
    }

    pub fn entries(&self) -> impl Iterator<Item = Entry<T>> {
        self.files.iter().flatten().copied()
    }

    /// Files a span that is due now or later.
    #[inline(always)]
    pub fn add(&mut self, entry: Entry<T>) {
        let place = (entry.budget ^ self.now).top_bit() / DIGIT_BITS;
        let digit = (entry.budget >> (place * DIGIT_BITS)).widen().as_usize() % DIGITS;
        self.files[place as usize * DIGITS + digit].push(entry);
        self.used[place as usize] |= 1 << digit;
    }

    /// Raises the budget to the next at which spans fall due, and puts them all in `batch`.
    pub fn take_next(&mut self, batch: &mut Vec<Entry<T>>) {
        batch.clear();
        while let Some(place) = self.used.iter().position(|&used| used != 0) {
            let digit = self.used[place].trailing_zeros() as usize;
            self.used[place] ^= 1 << digit;
            let file = &mut self.files[place * DIGITS + digit];
            if place == 0 || file.len() == 1 {
                self.now = file[0].budget;
                return std::mem::swap(batch, file);
            }
            self.now = file.iter().map(|entry| entry.budget).fold(T::INFINITE, T::min);
            // Every entry moves to a lower place, so the file can have its memory back.
            let mut entries = std::mem::take(file);
            entries.drain(..).for_each(|entry| self.add(entry));
            self.files[place * DIGITS + digit] = entries;
        }
    }
}
