//! The first probe and the forecast for ranges of every size, beside midpoint search.
//!
//!     cargo bench -p costsect-bisect --bench rows

use std::time::Instant;

use costsect_bisect::{
    Candidate, Candidates, Error, Forecast, Objective, Series, Session, Spec, Worker,
};

fn main() -> Result<(), Error> {
    println!("candidates  costs              objective  over midpoint   advise  then forecast");
    for len in [3000, 50_000, 10_000_000, 10u64.pow(18)] {
        for (name, spec) in specs(len) {
            for (label, objective) in
                [("expected", Objective::Expected), ("worst", Objective::Worst)]
            {
                let mut session = Session::new(spec.clone().objective(objective))?;
                let start = Instant::now();
                assert_eq!(session.advise(&[Worker::new(0)])?.start().len(), 1);
                let advise = 1e3 * start.elapsed().as_secs_f64();
                let ours = session.forecast(1)?;
                let forecast = 1e3 * start.elapsed().as_secs_f64() - advise;
                let figure = |forecast: Option<Forecast>| match objective {
                    Objective::Worst => forecast.and_then(Forecast::worst),
                    _ => forecast.map(Forecast::expected),
                };
                let ratio =
                    figure(ours).zip(figure(session.midpoint_forecast()?)).map(|(a, b)| a / b);
                let ratio = ratio.expect("both have a forecast");
                assert!(
                    ratio <= 1.0 + 1e-9,
                    "{name} at {len} is forecast to cost {ratio} times midpoint"
                );
                println!(
                    "{len:10.0e}  {name:18} {label:9} {ratio:14.3} {advise:6.0}ms {forecast:12.0}ms"
                );
            }
        }
    }
    Ok(())
}

fn specs(len: u64) -> Vec<(&'static str, Spec)> {
    let (range, x) = (Spec::new(Candidates::Range { good: 0, bad: len }), Series::linear(0, 1));
    let costs = |costs: Series| range.clone().costs(costs);
    let mut specs = vec![
        ("equal", range.clone()),
        ("x", costs(x.clone())),
        ("x, passes free", costs(x.clone()).pass_costs(Series::constant(0))),
        ("x, failures 10 x", costs(x.clone()).fail_costs(Series::linear(0, 10))),
        ("x^2", costs(Series::from_fn(|x| u128::from(x.get()).pow(2)))),
        ("equal, weight x", range.clone().weights(x)),
        ("every 10th cached", costs(Series::from_fn(|x| if x.get() % 10 == 0 { 1 } else { 60 }))),
    ];
    if len <= 10_000_000 {
        let mut random = fastrand::Rng::with_seed(375);
        let listed = Series::list(Candidate::new(0), (0..=len).map(|_| random.u32(1..=3600)));
        specs.push(("listed at random", costs(listed)));
    }
    specs
}
