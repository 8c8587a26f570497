//! Whole searches with certain verdicts and made-up probes, through the public API.

mod costs;
mod driver;
mod ends;
mod events;
mod graphs;
mod open;
mod rows;
mod support;
mod verdicts;
mod workers;
