//! Events in any order, on histories with several roots and ends, against a naive model.

use costsect_bisect::Reading::{Fail, Pass, Skip};
use costsect_bisect::{
    Advice, Error, Event, Finding, Objective, Observation, Policy, Reading, Role, Series, Session,
    Spec, Timing, Worker,
};
use fastrand::Rng;

use crate::support::{History, at, graph, listed, range, verdict};

/// What a search has been told. Each entry is one event that can be undone.
struct Model {
    history: History,
    contains: Vec<Vec<bool>>,
    good: Vec<usize>,
    bad: Vec<usize>,
    told: Vec<(Vec<usize>, Reading)>,
}

impl Model {
    /// Half are rows.
    fn random(random: &mut Rng) -> (Model, Spec) {
        let (len, is_row) = (random.usize(2..=14), random.bool());
        let mut history = History::random(random, len);
        let (mut good, mut bad) = (vec![0], vec![len]);
        if is_row {
            history.parents = (0..=len).map(|it| Vec::from_iter(it.checked_sub(1))).collect();
        } else {
            history.parents[random.usize(..len)].clear();
            good.extend((0..random.u8(..3)).map(|_| random.usize(..=len / 2)));
            bad.extend((0..random.u8(..3)).map(|_| random.usize(len / 2..=len)));
        }
        let parents = history.parents.iter().map(|all| all.iter().map(|&it| it as u64).collect());
        let parents: Vec<Vec<u64>> = parents.collect();
        let ends = good.iter().map(|&it| (it as u64, Role::Good));
        let ends = Vec::from_iter(ends.chain(bad.iter().map(|&it| (it as u64, Role::Bad))));
        let spec = match is_row {
            true => range(0, len as u64),
            false => graph(&Vec::from_iter(parents.iter().map(Vec::as_slice)), &ends),
        };
        let kind = random.u8(..6);
        let mut draw = |most| listed(&Vec::from_iter((0..=len).map(|_| random.u64(..most))));
        let spec = match kind {
            0 => spec,
            1 => spec.policy(Policy::Midpoint),
            2 => spec.costs(draw(3)).weights(draw(2)),
            3 => spec.costs(Series::constant(0)).weights(Series::constant(0)),
            4 => spec.costs(Series::from_fn(|x| u128::MAX >> (x.get() * 9))).weights(draw(9)),
            _ => spec.fail_costs(draw(60)).setup_costs(draw(5)).objective(Objective::Worst),
        };
        (Model { contains: history.ancestry(), history, good, bad, told: Vec::new() }, spec)
    }

    fn read_as(&self, reading: Reading) -> Vec<usize> {
        self.told.iter().filter(|it| it.1 == reading).flat_map(|it| it.0.clone()).collect()
    }

    fn suspects(&self) -> Vec<usize> {
        let passing = [self.read_as(Pass), self.good.clone()].concat();
        let failing = [self.read_as(Fail), self.bad.clone()].concat();
        let fits = |&it: &usize| {
            failing.iter().all(|&probe| self.contains[probe][it])
                && !passing.iter().any(|&probe| self.contains[probe][it])
        };
        (0..self.contains.len()).filter(fits).collect()
    }

    fn splits(&self, probe: usize) -> bool {
        let fails = Vec::from_iter(self.suspects().iter().map(|&it| self.contains[probe][it]));
        fails.contains(&true) && fails.contains(&false)
    }

    fn is_refuted(&self, end: usize, role: Role) -> bool {
        match role {
            Role::Bad => self.read_as(Pass).iter().any(|&probe| self.contains[probe][end]),
            _ => self.read_as(Fail).iter().any(|&probe| self.contains[end][probe]),
        }
    }

    fn apply(&mut self, event: &Event) {
        match event {
            Event::Observed(it) => {
                self.told.push((vec![it.candidate().get() as usize], it.reading()));
            }
            Event::Skipped(set) => {
                self.told.push((set.iter().map(|it| it.get() as usize).collect(), Skip));
            }
            Event::Undone => drop(self.told.pop().unwrap()),
            Event::Withdrawn(candidate) => {
                self.told.iter_mut().for_each(|it| it.0.retain(|&it| at(it as u64) != *candidate));
                self.told.retain(|it| !it.0.is_empty());
            }
            _ => {}
        }
    }

    /// Whether `commit` is or descends from a root that failed.
    fn is_imported(&self, commit: usize) -> bool {
        let is_root = |&&it: &&usize| self.history.parents[it].is_empty();
        self.read_as(Fail).iter().filter(is_root).any(|&root| self.contains[commit][root])
    }

    fn check(&self, advice: &Advice) {
        let (skipped, suspects) = (self.read_as(Skip), self.suspects());
        // Otherwise the search goes on within some of the failures, or past the imported ones.
        let has_one_cause =
            !suspects.is_empty() && !(0..self.contains.len()).any(|it| self.is_imported(it));
        for probe in advice.start().iter().map(|probe| probe.candidate().get() as usize) {
            assert!(self.told.iter().all(|it| !it.0.contains(&probe)), "{probe} is known");
            let is_end = self.good.contains(&probe) || self.bad.contains(&probe);
            assert!(!has_one_cause || self.splits(probe) || is_end || suspects == [probe]);
        }
        match advice.finding() {
            None => {}
            Some(Finding::WrongEnd(end)) => {
                assert!(self.is_refuted(end.candidate().get() as usize, end.role()));
            }
            Some(Finding::Ambiguous(set)) => {
                assert!(set.len() > 1);
                if has_one_cause && suspects.len() > 1 {
                    assert!(set.iter().map(|it| it.get() as usize).eq(suspects));
                    let mut all = 0..self.contains.len();
                    assert!(all.all(|it| skipped.contains(&it) || !self.splits(it)));
                } else if has_one_cause {
                    assert!(skipped.contains(&suspects[0]) && set.contains(at(suspects[0] as u64)));
                }
            }
            Some(Finding::UncheckedEnd(culprit, end)) => {
                assert!(!has_one_cause || suspects == [culprit.get() as usize]);
                assert!(skipped.contains(&(end.candidate().get() as usize)));
            }
            Some(Finding::FirstFails(root)) => {
                let root = root.get() as usize;
                assert!(self.history.parents[root].is_empty() && self.is_imported(root));
            }
            // Whatever the ends claim, it failed, and its parents are cleared.
            Some(&Finding::Found(found)) => {
                let (culprit, passed) = (found.get() as usize, self.read_as(Pass));
                assert!(!has_one_cause || suspects == [culprit]);
                assert!(self.read_as(Fail).contains(&culprit));
                let is_cleared = |&it: &usize| passed.iter().any(|&probe| self.contains[probe][it]);
                let parents = &self.history.parents[culprit];
                assert!(parents.iter().all(|it| is_cleared(it) || self.is_imported(*it)));
                assert!(parents.iter().any(is_cleared));
            }
            Some(other) => panic!("{other:?}"),
        }
    }
}

/// Mostly the truth about an advised probe, and otherwise anything at all.
fn next_event(random: &mut Rng, advice: &Advice, fails: &[bool], worker: Worker) -> Event {
    let any = at(random.usize(..fails.len()) as u64);
    let advised = random.choice(advice.start()).map_or(any, |probe| probe.candidate());
    let observed = |candidate, reading| Observation::new(candidate, reading).by(worker).into();
    match random.u8(..16) {
        0 => Event::Undone,
        1 => Event::Withdrawn(any),
        2 => Event::Skipped((any..=advised).into()),
        3 => Event::Started(worker, any),
        4 => Event::Started(worker, advised),
        5 => Event::Cancelled(worker, any, Timing::run(random.f64())),
        6 => observed(advised, Skip),
        7 => observed(any, verdict(random.bool())),
        8 => observed(any, verdict(fails[any.get() as usize])),
        _ => observed(advised, verdict(fails[advised.get() as usize])),
    }
}

#[test]
fn no_order_of_events_leads_to_a_finding_that_the_probes_do_not_bear_out() {
    let mut found = 0;
    for seed in 0..6000 {
        println!("seed {seed}");
        let mut random = Rng::with_seed(seed);
        let (mut model, spec) = Model::random(&mut random);
        let Some(culprit) = random.choice(model.suspects()) else {
            assert!(matches!(Session::new(spec), Err(Error::NoCandidates)));
            continue;
        };
        let fails = Vec::from_iter(model.contains.iter().map(|contains| contains[culprit]));
        let (jobs, mut running) = (random.u32(1..=3), Vec::new());
        let (mut session, mut events) = (Session::new(spec.clone()).unwrap(), Vec::new());
        for _ in 0..20 {
            let idle = (0..jobs).map(Worker::new).filter(|worker| !running.contains(worker));
            let idle = Vec::from_iter(idle);
            let advice = session.advise(&idle).unwrap();
            model.check(&advice);
            let is_waiting = advice.finding().is_none() && advice.start().is_empty();
            assert!(!is_waiting || !running.is_empty(), "the search is stuck");
            let forecast = session.forecast(jobs).unwrap();
            assert!(forecast.is_none_or(|it| it.expected().is_finite() && it.clock() >= 0.0));
            found += u32::from(matches!(advice.finding(), Some(Finding::Found(_))));

            // Neither refused events nor earlier questions leave a trace.
            let mut fresh = Session::new(spec.clone()).unwrap();
            for event in &events {
                fresh.apply(Event::clone(event)).unwrap();
            }
            assert_eq!(fresh.advise(&idle).unwrap(), advice);

            let worker = Worker::new(random.u32(..jobs));
            let event = next_event(&mut random, &advice, &fails, worker);
            let Ok(is_news) = session.apply(event.clone()) else { continue };
            match event {
                Event::Started(..) => running.push(worker),
                Event::Observed(_) | Event::Cancelled(..) => running.retain(|&it| it != worker),
                _ => {}
            }
            if is_news {
                model.apply(&event);
            }
            events.push(event);
        }
    }
    assert!(found > 10_000, "only {found} findings were checked");
}
