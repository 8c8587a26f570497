//! `costsect git` beside `git bisect run`, on the same histories, culprits and test script.
//!
//! `cargo bench -p costsect-cli --bench git_bisect -- [cached] [merged] [huge] [million]`

mod contest;
#[path = "../../tests/bisect/repository.rs"]
mod repository;
#[path = "../../tests/bisect/sandbox.rs"]
mod sandbox;

use std::time::Instant;

use contest::Contest;
use repository::Parents;
use sandbox::Sandbox;

fn main() {
    let chosen: Vec<String> =
        std::env::args().skip(1).filter(|arg| !arg.starts_with('-')).collect();
    for (name, bench) in
        [("cached", cached as fn()), ("merged", merged), ("huge", huge), ("million", million)]
    {
        if chosen.is_empty() || chosen.iter().any(|choice| choice == name) {
            bench();
        }
    }
}

/// Git's luck depends on which tenth is cached: its first probes are 1,000, then 500 or 1,500.
fn cached() {
    let mut contest = Contest::new(repository::straight(2000));
    let (mut all_ours, mut all_gits) = (0.0, 0.0);
    let show = |which: &str, ours: f64, gits: f64| {
        println!(
            "2,000 commits, {which} cached: {ours:.0} min against git's {gits:.0} min, {:.2} times cheaper",
            gits / ours
        );
    };
    for digit in 0..10 {
        contest.list_cached(|commit| commit % 10 == digit);
        let minutes = |commit| if commit % 10 == digit { 1.0 } else { 60.0 };
        let (ours, gits) = contest.averages(20, "--cost 1h --costs ../cached.csv", minutes);
        show(&format!("those ending in {digit}"), ours, gits);
        (all_ours, all_gits) = (all_ours + ours, all_gits + gits);
    }
    show("any tenth", all_ours / 10.0, all_gits / 10.0);
}

fn merged() {
    let (ours, gits) = Contest::new(merged_branches(1500)).averages(300, "", |_| 1.0);
    println!(
        "1,500 commits in merged branches: {ours:.2} probes against git's {gits:.2}, {:+.2}",
        ours - gits
    );
}

/// Branches of 1 to 60 commits, each from one of the last four merges.
fn merged_branches(last: usize) -> Parents {
    let mut random = fastrand::Rng::with_seed(375);
    let (mut history, mut main): (Parents, _) = (vec![vec![]], vec![0]);
    while history.len() < last {
        let mut tip = main[main.len() - random.usize(1..=main.len().min(4))];
        for _ in 0..random.usize(1..=60).min(last - history.len()) {
            history.push(vec![tip]);
            tip = history.len() - 1;
        }
        history.push(vec![main[main.len() - 1], tip]);
        main.push(history.len() - 1);
    }
    history
}

/// Both tools are timed until the first commit is checked out, and ours has also run a test on it.
fn huge() {
    let sandbox = Sandbox::new();
    let good = repository::build(&sandbox, &repository::straight(500_000)).swap_remove(0);
    let time = |script: String| {
        let started = Instant::now();
        let probed: u32 = sandbox.sh(&script).parse().unwrap();
        assert!(probed.abs_diff(250_000) <= 15_000, "{probed} is not near the middle");
        started.elapsed().as_secs_f64()
    };
    let (mut ours, mut gits) = (f64::INFINITY, f64::INFINITY);
    for _ in 0..3 {
        let test = r#"sh -c 'cp n "$HOME/first"; exit 255'"#;
        ours = ours.min(time(format!(
            "rm -f ../first; costsect git --good {good} -- {test} || cat ../first"
        )));
        gits = gits.min(time(format!("git bisect start main {good} >&2; cat n")));
        sandbox.sh("git bisect reset");
    }
    println!(
        "500,000 commits: first probe after {ours:.2} s against git's {gits:.2} s, {:.2} times as long",
        ours / gits
    );
}

/// How long the first probe among a million candidates takes to choose, start-up included.
fn million() {
    let sandbox = Sandbox::new();
    for prices in ["", "--cost x", "--cost 'if(x%10==0,1m,1h)'", "--cost 'x*log2(x)' --weight x"] {
        let search = format!("costsect run --good 0 --bad 1e6 {prices}");
        let started = Instant::now();
        sandbox.sh(&format!("{search} --dry-run"));
        let seconds = started.elapsed().as_secs_f64();
        assert!(sandbox.sh(&format!("{search} -- test {{}} -lt 314159")).starts_with("314159 is"));
        println!("{search}: first probe after {seconds:.2} s");
    }
}
