//! A search's probes in order. Those of one candidate in a row make one visit.

use costsect_bisect::journal::Verdict;
use costsect_search::Search;
use costsect_search::outcome::{Run, Step};

use super::axis::Axis;
use crate::render::search::words;

pub struct Visits {
    pub list: Vec<Visit>,
    /// How many later entries are left out, and the command that lists them.
    pub left_out: Option<(usize, String)>,
}

pub struct Visit {
    /// The number of its probe, or of its first and last. Empty if nothing gave a reading.
    pub numbers: String,
    pub title: String,
    /// Its place on the axis, in percent.
    pub x: f64,
    /// What each run said: the class to draw it with, and the words.
    pub runs: Vec<(String, String)>,
    /// The class of the visit as a whole.
    pub look: String,
    pub time: String,
}

impl Visits {
    pub fn of(search: &Search, axis: &Axis, entries: &[Step], later: usize) -> Visits {
        let journal = search.journal.path().to_string_lossy();
        let command = shlex::try_join(["costsect", "log", "--journal", &journal]);
        let left_out = (later > 0).then(|| (later, command.unwrap_or_default()));

        let is_repeat = |one: &Step, next: &Step| {
            probe(one).zip(probe(next)).is_some_and(|(one, next)| one.candidate == next.candidate)
        };
        let mut counted = 0;
        let visit = |entries: &[Step]| {
            let first = counted + 1;
            counted += entries.iter().filter_map(probe).count();
            let numbers = match counted {
                last if last < first => String::new(),
                last if last == first => first.to_string(),
                last => format!("{first}–{last}"),
            };
            Visit::of(search, axis, entries, numbers)
        };
        Visits { list: entries.chunk_by(is_repeat).filter_map(visit).collect(), left_out }
    }
}

fn probe(step: &Step) -> Option<&Run> {
    if let Step::Run(run @ Run { verdict: Some(_), .. }) = step { Some(run) } else { None }
}

impl Visit {
    fn of(search: &Search, axis: &Axis, entries: &[Step], numbers: String) -> Option<Visit> {
        let skipped = |words: &str| vec![(Verdict::Skip.to_string(), words.to_owned())];
        let (first, last, runs, seconds) = match entries.first()? {
            Step::Skipped(set) => {
                (set.iter().next()?, set.iter().next_back()?, skipped("skipped untested"), 0.0)
            }
            Step::Run(run @ Run { verdict: None, .. }) => {
                (run.candidate, run.candidate, skipped("cancelled"), run.info.seconds)
            }
            Step::Run(run) => {
                let probes = entries.iter().filter_map(probe);
                let runs = probes.clone().filter_map(|it| {
                    Some((
                        it.verdict?.to_string(),
                        words::reading(it.verdict?, it.value, &it.details),
                    ))
                });
                (
                    run.candidate,
                    run.candidate,
                    runs.collect(),
                    probes.map(|it| it.info.seconds).sum(),
                )
            }
        };
        let [from, to] = [first, last].map(|candidate| search.catalog.title(candidate));
        let worst = runs.iter().find(|run| run.0 == Verdict::Bad.to_string()).or(runs.first())?;
        Some(Visit {
            numbers,
            title: if first == last { from } else { format!("{from} to {to}") },
            x: axis.place(search, first),
            look: worst.0.clone(),
            time: if seconds > 0.0 { words::duration(seconds) } else { String::new() },
            runs,
        })
    }
}
