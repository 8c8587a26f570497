//! Simulated searches of 1,024 candidates by several workers, with certain verdicts.
//!
//!     cargo bench -p costsect-bisect --bench workers

#[path = "../tests/certain/driver.rs"]
mod driver;

use std::time::Instant;

use costsect_bisect::{
    Candidate, Candidates, Error, Event, Finding, Series, Session, Spec, Worker,
};
use driver::{finish, verdict};
use fastrand::Rng;

const CANDIDATES: u64 = 1024;

fn main() -> Result<(), Error> {
    let spec = Spec::new(Candidates::Range { good: 0, bad: CANDIDATES }).check_ends(false);
    println!("durations            jobs  mean wait  worst wait  probes  speed-up");
    for (sigma, all_jobs) in [(0.0, &[1, 2, 3, 4, 8][..]), (0.5, &[1, 4, 8]), (1.0, &[1, 4, 8])] {
        let mut alone = None;
        for &jobs in all_jobs {
            let (mean, worst, probes) = waits(&spec, sigma, jobs)?;
            let speed_up = *alone.get_or_insert(mean) / mean;
            println!(
                "log-normal, sigma {sigma:3.1} {jobs:3} {mean:10.2} {worst:11.2} {probes:7.1} {speed_up:9.2}"
            );
        }
    }

    println!("\n256 workers   each of all at once  one beside the rest  forecast");
    let uneven =
        Series::list(Candidate::new(0), (0..=CANDIDATES).map(|x| Rng::with_seed(x).u8(1..)));
    for (name, spec) in [("equal costs", spec.clone()), ("uneven costs", spec.costs(uneven))] {
        let (mut session, workers) =
            (Session::new(spec)?, Vec::from_iter((0..256).map(Worker::new)));
        let (advice, all) = timed(|| session.advise(&workers))?;
        for probe in &advice.start()[1..] {
            session.apply(Event::Started(probe.worker(), probe.candidate()))?;
        }
        let (last, one) = timed(|| session.advise(&[advice.start()[0].worker()]))?;
        assert_eq!((advice.start().len(), last.start().len()), (256, 1));
        let (_, forecast) = timed(|| session.forecast(256))?;
        println!("{name:12} {:18.3}ms {one:18.3}ms {forecast:7.0}ms", all / 256.0);
    }
    Ok(())
}

/// The mean and the worst wait, and the mean number of probes begun. The median probe takes 1.
fn waits(spec: &Spec, sigma: f64, jobs: u32) -> Result<(f64, f64, f64), Error> {
    let (mut random, searches) =
        (Rng::with_seed(375), if sigma == 0.0 { 1 } else { 8 } * CANDIDATES);
    let mut normal =
        || (-2.0 * (1.0 - random.f64()).ln()).sqrt() * (std::f64::consts::TAU * random.f64()).cos();
    let (mut total, mut worst, mut probes) = (0.0, 0.0, 0);
    for culprit in (1..=CANDIDATES).cycle().take(searches as usize) {
        let test = |x| (verdict(x >= culprit), (sigma * normal()).exp());
        let played = finish(Session::new(spec.clone())?, jobs, test);
        assert_eq!(played.finding, Finding::Found(Candidate::new(culprit)));
        assert!(played.session.observations().len() <= played.probes.len());
        (total, worst) = (total + played.clock, played.clock.max(worst));
        probes += played.probes.len();
    }
    Ok((total / searches as f64, worst, probes as f64 / searches as f64))
}

/// The result, and how many milliseconds it took.
fn timed<T>(work: impl FnOnce() -> Result<T, Error>) -> Result<(T, f64), Error> {
    let start = Instant::now();
    Ok((work()?, 1e3 * start.elapsed().as_secs_f64()))
}
