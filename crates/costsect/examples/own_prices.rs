//! The cheapest plans for prices of your own, beside plain halving.

use costsect::{Error, Feedback, Method, Objective, Prices, Problem, Solver};

fn main() -> Result<(), Error> {
    // 500 builds take an hour each, but every 25th is cached and takes a minute.
    let builds = Problem::builder(1..=500)
        .feedback(Feedback::PassFail)
        .prices(Prices::from_fn(|build| if build % 25 == 0 { 1 } else { 60 }));

    for (name, objective, method) in [
        ("best at worst", Objective::Worst, Method::Auto),
        ("best on average", Objective::Expected, Method::Auto),
        ("halving", Objective::Expected, Method::Midpoint),
    ] {
        let problem = builds.clone().objective(objective).build()?;
        let minutes = Solver::new().method(method).solve(&problem)?.evaluate()?;
        println!(
            "{name}: {} at worst, {:.1} on average",
            minutes.worst(),
            minutes.average().to_f64()
        );
    }
    Ok(())
}
