//! Driving a search: ask it for a probe, run that yourself, and tell it the verdict.

use costsect::{Error, Feedback, Objective, Problem, Search, Status, Verdict};

/// Stands for a simulation that is replayed up to `step`. Some steps cannot be inspected.
fn simulate(step: u64) -> Verdict {
    match step {
        480..=520 => Verdict::Skip,
        ..737 => Verdict::Pass,
        _ => Verdict::Fail,
    }
}

fn main() -> Result<(), Error> {
    // Replaying x steps costs x, which is the default price.
    let problem = Problem::builder(1..=1000).feedback(Feedback::PassFail);
    let mut search = Search::new(problem.objective(Objective::Expected).build()?.solve()?);

    while let Some(step) = search.next_probe()? {
        let round = search.tell(step, simulate(step))?;
        println!("step {step}: {}, leaving {:?}", round.verdict(), round.remaining());
    }
    match search.status() {
        Status::Found(step) => println!("breaks at {step}, found for {}", search.spent()),
        _ => println!("skips hide the answer within {:?}", search.remaining()),
    }
    Ok(())
}
