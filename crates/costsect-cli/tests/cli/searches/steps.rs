//! Searching step by step, through numbers and lists.

use rustix::process::Signal;
use serde_json::{Value, json};

use crate::support::outcome::WAIT;
use crate::support::sandbox::Sandbox;

fn started(flags: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.costsect(&format!("start {flags} --journal j")).text();
    sandbox
}

fn state(sandbox: &Sandbox, step: &str) -> Value {
    sandbox.costsect(&format!("{step} --json")).json()
}

#[test]
fn a_whole_search_takes_the_probes_that_run_would() {
    let sandbox = started("--range 0..500 --cost x");
    let mut now = state(&sandbox, "status");
    while now["status"] == "open" {
        now = state(&sandbox, if now["next"][0].as_u64() < Some(137) { "old" } else { "new" });
    }
    let run =
        sandbox.costsect("run --good 0 --bad 500 --cost x --confirm 0 --json -- test {} -lt 137");
    assert_eq!(
        (&now["first_bad"], &now["spent"]["cost"]),
        (&json!(137), &run.json()["spent"]["cost"])
    );
    sandbox.costsect("good").assert_refused(&["has ended"]);
}

#[test]
fn each_step_says_what_to_test_and_what_it_costs() {
    let text = "Test next: 6 (priced at 1m)\n    4 candidates left, about 2m to go\n";
    let sandbox = started("--range 0..8 --cost 1m");
    assert_eq!(sandbox.costsect("good").text(), text);
    assert_eq!(sandbox.costsect("status").text(), text);
    assert_eq!(sandbox.costsect("next").text(), "6\n");
    assert_eq!(sandbox.costsect("log").text(), "good      4\n");
}

#[test]
fn a_repeat_changes_nothing_and_a_contradiction_is_refused() {
    let sandbox = started("--range 0..100");
    sandbox.sh("costsect good 30; costsect bad 60; costsect skip 40; costsect skip 41..43");
    let before = sandbox.read("j");
    sandbox.sh("costsect good 30; costsect bad 60; costsect skip 40 41..43");
    sandbox.sh("costsect status; costsect next -n 3; costsect log; costsect start --range 0..100 --journal j");
    sandbox.costsect("good 70").assert_refused(&["70 is good", "60 is bad", "--flaky"]);
    sandbox.costsect("bad 30").assert_refused(&["30 is both"]);
    sandbox.costsect("bad 101").assert_refused(&["no candidate"]);
    sandbox.costsect("measured 3").assert_refused(&["--metric"]);
    sandbox.costsect("start --range 0..99 --journal j").assert_refused(&["exists already"]);
    assert_eq!(sandbox.read("j"), before);
}

#[test]
fn undo_takes_back_one_step_at_a_time() {
    let sandbox = started("--range 0..100");
    let mut states = vec![state(&sandbox, "status")];
    for step in ["good", "skip 60..90", "skip", "bad 95"] {
        states.push(state(&sandbox, step));
    }
    states.pop();
    while let Some(earlier) = states.pop() {
        assert_eq!(state(&sandbox, "undo"), earlier);
    }
    sandbox.costsect("undo").assert_refused(&["no verdict"]);
}

#[test]
fn a_verdict_replaces_a_skip() {
    let sandbox = started("--range 0..3 --no-check-ends");
    assert_eq!(state(&sandbox, "skip 1 2")["candidates"], json!([1, 2, 3]));
    sandbox.sh("costsect good 1");
    assert_eq!(state(&sandbox, "bad 2")["first_bad"], 2);
}

#[test]
fn durations_and_bare_numbers_do_not_mix() {
    for (first, second) in [("12ms", "13"), ("12", "13ms")] {
        let sandbox = started("--range 0..9 --metric output");
        sandbox.sh(&format!("costsect measured {first}"));
        sandbox.costsect(&format!("measured {second}")).assert_refused(&["give them all one unit"]);
    }
}

#[test]
fn several_candidates_can_be_tested_side_by_side() {
    let sandbox = started("--range 0..100 --cost 1");
    let mut next: Vec<u64> =
        serde_json::from_value(state(&sandbox, "next -n 4")["next"].take()).unwrap();
    next.sort_unstable();
    assert!(next.iter().zip([20, 40, 60, 80]).all(|(&x, even)| x.abs_diff(even) <= 8), "{next:?}");
    let steps =
        next.iter().map(|x| format!("costsect {} {x} &", if *x < 50 { "good" } else { "bad" }));
    sandbox.sh(&format!("{} wait", steps.collect::<String>()));
    assert_eq!(state(&sandbox, "status")["remaining"], next[2] - next[1]);
}

#[test]
fn prices_can_be_changed_on_resuming() {
    let sandbox = started("--range 0..100");
    assert_eq!(state(&sandbox, "resume --cost 'if(x==41, 0, 100)'")["next"], json!([41]));
    assert_eq!(state(&sandbox, "good")["spent"]["cost"], 0);

    let sandbox = Sandbox::new();
    sandbox.write("rows.csv", "name,cost\na,9\nb,9\nc,9\nd,9\n");
    sandbox.sh("costsect start --costs rows.csv; sed -i.old s/c,9/c,0/ rows.csv");
    assert_eq!(state(&sandbox, "resume --costs rows.csv")["next"], json!(["c"]));
    sandbox.sh("echo e,1 >> rows.csv");
    sandbox.costsect("resume --costs rows.csv").assert_refused(&["labels"]);
}

#[test]
fn a_search_belongs_to_its_folder_until_it_is_reset() {
    let sandbox = Sandbox::new();
    sandbox.costsect("status").assert_refused(&["costsect start"]);
    sandbox
        .sh("printf 'build\nlink\ndeploy\n' > stages; costsect start --list stages; mkdir below");
    sandbox.sh("costsect run --good 0 --bad 4 -- test {} -lt 2; cd below; costsect good build");
    sandbox.shell("cd ..; costsect status").assert_refused(&["no search"]);
    sandbox
        .costsect("resume --confirm 0 --json -- test {} != link -a {} != deploy")
        .assert_found("link");

    let journal = state(&sandbox, "reset")["journal"].take();
    let searches = state(&sandbox, "searches")["searches"].take();
    let listed = searches.as_array().unwrap().iter().find(|it| it["journal"] == journal).unwrap();
    assert_eq!((&listed["status"], &listed["probes"]), (&json!("found"), &json!(2)));
    assert_eq!(state(&sandbox, "status")["first_bad"], 2);
}

#[test]
fn status_works_beside_a_running_search() {
    let sandbox = Sandbox::new();
    sandbox.script("test", &format!("[ $1 = 8 ] && exit 0; {WAIT}"));
    let search =
        sandbox.start_until_waiting("run --good 0 --bad 16 --cost 1 --confirm 0 -- ./test {}");
    let status = state(&sandbox, "status");
    assert_eq!((&status["remaining"], &status["running"][0]["candidate"]), (&json!(8), &json!(12)));
    search.end_with(Signal::INT);
}
