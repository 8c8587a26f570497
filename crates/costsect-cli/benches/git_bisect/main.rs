//! `costsect git` beside `git bisect run`, on the same histories, culprits and test script.
//!
//! `cargo bench -p costsect-cli --bench git_bisect -- [cached] [merged] [huge] [steps] [million]
//! [quick] [wide]`

mod contest;
mod overhead;
#[path = "../../tests/cli/support/repository.rs"]
mod repository;
#[path = "../../tests/cli/support/sandbox.rs"]
mod sandbox;

use std::collections::BTreeMap;
use std::process::Stdio;
use std::time::Instant;

use contest::Contest;
use repository::Parents;
use sandbox::Sandbox;
use wait4::Wait4;

fn main() {
    let chosen: Vec<String> =
        std::env::args().skip(1).filter(|arg| !arg.starts_with('-')).collect();
    for (name, bench) in [
        ("cached", cached as fn()),
        ("merged", merged),
        ("huge", huge),
        ("steps", steps),
        ("million", million),
        ("quick", overhead::quick),
        ("wide", overhead::wide),
    ] {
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
    for (shape, history) in
        [("in a line", repository::straight(500_000)), ("with merges", merged_branches(500_000))]
    {
        let sandbox = Sandbox::new();
        let good = repository::build(&sandbox, &history).swap_remove(0);
        let first_probe = |script: String| {
            let cost = measure(&sandbox, &script);
            let held: u32 = sandbox.sh("git rev-list --count $(cat ../first)").parse().unwrap();
            assert!(held.abs_diff(250_000) <= 15_000, "{held} commits are not about half");
            sandbox.sh("rm ../first; git bisect reset");
            cost
        };
        let test = r#"sh -c 'git rev-parse HEAD > "$HOME/first"; exit 255'"#;
        let least = |script: String| {
            let started = Instant::now();
            let tries = (0..3).take_while(|_| started.elapsed().as_secs() < 20);
            tries.map(|_| first_probe(script.clone())).min_by(|a, b| a.0.total_cmp(&b.0)).unwrap()
        };
        let ours = least(format!("! costsect git --good {good} --confirm 0 -- {test}"));
        let gits = least(format!("git bisect start main {good}; git rev-parse HEAD > ../first"));
        println!(
            "500,000 commits {shape}: first probe after {:.2} s in {} MB, against git's {:.2} s in \
             {} MB, {:.2} times as long",
            ours.0,
            ours.1,
            gits.0,
            gits.1,
            ours.0 / gits.0
        );
    }
}

/// Whole searches by hand, in which each verdict checks out the next commit.
fn steps() {
    let (sandbox, history) = (Sandbox::new(), merged_branches(3000));
    let hashes = repository::build(&sandbox, &history);
    let cached: String = hashes.iter().step_by(10).map(|hash| format!("{hash},1m\n")).collect();
    sandbox.write("../cached.csv", cached);
    let start = format!("costsect start --good {} --cost 1h --costs ../cached.csv", hashes[0]);
    let gits_start = format!("git bisect start main {}", hashes[0]);

    let mut seconds: BTreeMap<String, Vec<f64>> = BTreeMap::new();
    let mut time = |name: String, script: &str| {
        seconds.entry(name).or_default().push(measure(&sandbox, &format!("{script} > ../said")).0);
        sandbox.sh("cat ../said")
    };
    for culprit in (100..3000).step_by(300) {
        let fails = repository::failures(&history, culprit);
        for (tool, start) in [("costsect", &start), ("git bisect", &gits_start)] {
            let mut said = time(format!("{tool} start"), start);
            for view in ["status", "next", "log"].iter().filter(|_| tool == "costsect") {
                time(format!("{tool} {view}"), &format!("{tool} {view}"));
            }
            while !said.contains("is the first bad commit") {
                let commit: usize = sandbox.sh("cat n").parse().unwrap();
                let verdict = if fails[commit] { "bad" } else { "good" };
                said = time(format!("{tool} good or bad"), &format!("{tool} {verdict}"));
            }
            assert!(said.starts_with(&hashes[culprit]), "{said}");
            time(format!("{tool} reset"), &format!("{tool} reset"));
        }
    }
    for (command, mut seconds) in seconds {
        seconds.sort_by(f64::total_cmp);
        let [median, most] = [seconds.len() / 2, seconds.len() - 1].map(|at| 1e3 * seconds[at]);
        println!("3,000 commits, {command}: {median:.0} ms, and at most {most:.0} ms");
    }
}

/// The seconds that a script takes, and the megabytes of its largest process.
fn measure(sandbox: &Sandbox, script: &str) -> (f64, u64) {
    let mut shell = sandbox.command("sh");
    shell.args(["-ec", script]).stdout(Stdio::null()).stderr(Stdio::null());
    let started = Instant::now();
    let ended = shell.spawn().unwrap().wait4().unwrap();
    assert!(ended.status.success(), "{script}");
    (started.elapsed().as_secs_f64(), ended.rusage.maxrss / 1_000_000)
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
