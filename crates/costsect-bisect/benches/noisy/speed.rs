//! How long it takes to choose a probe.

use std::time::Instant;

use costsect_bisect::{
    Candidate, Candidates, Event, Graph, Noise, Observation, Purpose, Reading, Role, Session, Spec,
};
use fastrand::Rng;

use crate::world::{self, Run};

pub fn print() {
    println!("\n{:36}  a choice: mean  slowest   2,000 readings replayed", "milliseconds");
    let range = |bad| Candidates::Range { good: 0, bad };
    let searches = [
        ("1,024 candidates", range(1024), 1),
        ("a range of 10^9", range(1_000_000_000), 1),
        ("10,000 commits", Candidates::Graph(history(10_000)), 1),
        ("256 workers", range(1024), 256),
    ];
    let flaky = Noise::Flaky { before: None, after: None };
    for (name, candidates, jobs) in searches {
        for (kind, noise) in [("flaky", flaky), ("measured", Noise::Measured)] {
            let spec = Spec::new(candidates.clone()).noise(noise);
            let test = |run: &mut Run| match (noise, run.number < 700) {
                (Noise::Measured, is_before) => Reading::Value(run.normal() - f64::from(is_before)),
                (_, is_before) => run.fails_at(if is_before { 0.2 } else { 0.4 }),
            };
            let (workers, mut rng) = (world::workers(jobs, 1), Rng::with_seed(1));
            let ended = world::search(spec.clone(), &workers, &mut rng, test);
            let (mean, slowest) = time_choices(&spec, ended.session.observations(), jobs);
            let replay = time_replay(&spec, ended.session.observations());
            println!("{:36}{mean:16.2}{slowest:9.2}{replay:26.1}", format!("{name}, {kind}"));
        }
    }
    let close_rates = Noise::Flaky { before: Some(0.1), after: Some(0.1033) };
    for (kind, noise) in [("flaky", close_rates), ("measured", Noise::Measured)] {
        let (mean, slowest) = time_late_choices(noise);
        println!("{:36}{mean:16.2}{slowest:9.2}", format!("50,000 readings, {kind}"));
    }
}

/// Makes 600 more choices after 50,000 readings of 65 sites, in two modes and in random order.
/// The step is so small that the search goes on.
fn time_late_choices(noise: Noise) -> (f64, f64) {
    let spec = Spec::new(Candidates::Range { good: 0, bad: 1024 }).noise(noise).min_change(1e-5);
    let (mut sessions, mut rng) =
        ([(); 2].map(|()| Session::new(spec.clone()).unwrap()), Rng::with_seed(1));
    let mut times = Vec::new();
    for count in 0..50_600 {
        let (number, is_slow) = (16 * rng.u64(..=64), rng.u8(..4) == 0);
        let shift = rng.f64() + f64::from(number >= 700) / 300.0;
        let reading = match noise {
            Noise::Measured => Reading::Value(100.0 + shift + 20.0 * f64::from(is_slow)),
            _ if shift > 0.9 => Reading::Fail,
            _ => Reading::Pass,
        };
        let time = |session: &mut Session| {
            let start = Instant::now();
            session.apply(Observation::new(Candidate::new(number), reading)).unwrap();
            if count + 1 >= 50_000 {
                let advice = session.advise(&world::workers(1, 1)).unwrap();
                let is_choice = advice.start().iter().any(|it| it.purpose() == Purpose::Search);
                assert!(is_choice, "{noise:?}: {advice:?}");
            }
            milliseconds(start)
        };
        times.push(sessions.iter_mut().map(time).fold(f64::INFINITY, f64::min));
    }
    mean_and_most(&times[50_000..])
}

fn mean_and_most(times: &[f64]) -> (f64, f64) {
    (times.iter().sum::<f64>() / times.len() as f64, times.iter().copied().fold(0.0, f64::max))
}

/// Makes the choices of a search again, each with all other workers busy.
fn time_choices(spec: &Spec, observations: &[Observation], jobs: u32) -> (f64, f64) {
    let workers = world::workers(jobs, 1);
    let mut sessions = [(); 2].map(|()| Session::new(spec.clone()).unwrap());
    for session in &mut sessions {
        for probe in session.advise(&workers).unwrap().start() {
            session.apply(Event::Started(probe.worker(), probe.candidate())).unwrap();
        }
    }
    let mut times = Vec::new();
    for (observation, &worker) in observations.iter().zip(workers.iter().cycle()) {
        let time = |session: &mut Session| {
            let start = Instant::now();
            session.apply(observation.by(worker)).unwrap();
            for probe in session.advise(&[worker]).unwrap().start() {
                session.apply(Event::Started(worker, probe.candidate())).unwrap();
            }
            milliseconds(start)
        };
        // The quicker of two tries, so that a pause of the machine is not the slowest choice.
        times.push(sessions.iter_mut().map(time).fold(f64::INFINITY, f64::min));
    }
    mean_and_most(&times)
}

/// What a step-by-step command does: starts a session, applies every reading, and advises once.
fn time_replay(spec: &Spec, observations: &[Observation]) -> f64 {
    let start = Instant::now();
    let mut session = Session::new(spec.clone()).unwrap();
    for &observation in observations.iter().cycle().take(2000) {
        session.apply(observation).unwrap();
    }
    session.advise(&world::workers(1, 1)).unwrap();
    milliseconds(start)
}

/// A main line into which a branch of three commits is merged after every four. Commit 700 is on
/// the main line, so that the commits from it on are those that descend from it.
fn history(commits: u64) -> Graph {
    let mut graph = Graph::new();
    for commit in 0..=commits {
        let steps_back: &[u64] = match commit % 7 {
            _ if commit == 0 => &[],
            0 => &[4, 1],
            4 => &[4],
            _ => &[1],
        };
        let parents = Vec::from_iter(steps_back.iter().map(|back| Candidate::new(commit - back)));
        graph.add(&parents).unwrap();
    }
    graph.mark(Candidate::new(0), Role::Good).unwrap();
    graph.mark(Candidate::new(commits), Role::Bad).unwrap();
    graph
}

fn milliseconds(start: Instant) -> f64 {
    start.elapsed().as_secs_f64() * 1e3
}
