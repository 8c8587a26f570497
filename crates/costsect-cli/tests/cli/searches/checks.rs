//! How an answer is checked, and what the result says of that.

use rustix::process::Signal;
use serde_json::json;

use crate::support::outcome::WAIT;
use crate::support::sandbox::Sandbox;

#[test]
fn the_answer_is_shown_before_its_check_and_then_with_its_failure() {
    let sandbox = Sandbox::new();
    sandbox.script("test", r"[ $1 -lt 11 ] || { printf 'KeyError: \033[2Jtotal\n' >&2; exit 1; }");
    let run = sandbox.costsect("run --good 0 --bad 16 --cost 1 --journal j -- ./test {}");
    let (_, check) = run.stderr.split_once("The likely answer, unchecked, is 11\n").unwrap();
    assert!(check.contains("(to check the answer)"), "{}", run.stderr);
    for line in ["    KeyError: total\n", "\nChecked: it failed ", "Spent 4 on 4 probes, and "] {
        assert!(run.text().contains(line), "{}", run.stdout);
    }

    let run = sandbox.costsect("resume j --json");
    let result = run.json();
    assert_eq!(json!([result["checked"], result["failure"]]), json!([true, "KeyError: total"]));
    assert_eq!(run.probed_for("end"), [16]);
    assert!([10, 11].iter().all(|it| run.probed_for("check").contains(&json!(it))));
    assert_eq!(result["spent"]["probes"], result["probes"].as_array().unwrap().len());
}

#[test]
fn an_interrupt_keeps_the_likely_answer_and_the_clock() {
    let sandbox = Sandbox::new();
    let is_repeat = "[ -e seen$1 ] && [ ! -e ../waiting ]";
    sandbox.script("test", &format!("{is_repeat} && {{ {WAIT}; }}; touch seen$1; [ $1 -lt 11 ]"));
    let search = sandbox.start_until_waiting("run --good 0 --bad 16 --journal j -- ./test {}");
    assert_eq!(search.end_with(Signal::INT), Some(130));
    let result = sandbox.costsect("status --journal j --json").json();
    assert_eq!(json!([result["status"], result["checked"]]), json!(["open", false]));
    assert_eq!(
        (&result["first_bad"], result["cancelled"].as_array().unwrap().len()),
        (&json!(11), 1)
    );
    assert!(result["spent"]["clock"].as_f64() >= result["spent"]["seconds"].as_f64());
    assert_eq!(sandbox.costsect("resume j --json").assert_found(11).json()["checked"], true);
}

#[test]
fn a_test_that_breaks_halfway_stops_the_search_until_it_is_fixed() {
    let sandbox = Sandbox::new();
    let breaks = "[ $(wc -l < calls) -gt 3 ] && [ ! -e fixed ] && echo 'disk is full' && exit 1";
    sandbox.script("test", &format!("echo >> calls; {breaks}; [ $1 -lt 700 ]"));
    let run = sandbox.costsect("run --good 0 --bad 1000 --cost 1 --journal j --json -- ./test {}");
    run.assert_status(1).assert_says(&["has stopped working", "disk is full", "costsect resume"]);
    assert_eq!(run.result()["first_bad"], json!(null));
    sandbox.write("fixed", "");
    let run = sandbox.costsect("resume j --json");
    assert_eq!(run.assert_says(&["doubtful verdict"]).json()["first_bad"], 700);
}

#[test]
fn the_bad_ends_own_failure_is_the_one_that_is_traced() {
    let search = |other: &str| {
        let sandbox = Sandbox::new();
        let ours = "[ $1 -ge 27 ] && echo \"AssertionError: at line $1\" && exit 1";
        sandbox
            .script("test", &format!("{ours}; {other} && echo 'ImportError: x' && exit 1; true"));
        let result = sandbox.costsect("run --good 0 --bad 32 --cost 1 --json -- ./test {}").json();
        json!([result["first_bad"], result["failure_changes_at"]])
    };
    assert_eq!(search("[ $1 -ge 12 -a $1 -le 20 ]"), json!([27, null]));
    assert_eq!(search("[ $1 -ge 12 ]"), json!([12, 27]));
}

#[test]
fn a_first_row_that_fails_is_an_answer_only_if_something_shows_that_the_test_can_pass() {
    let sandbox = Sandbox::new();
    sandbox.write("rows", "a\nb\nc\nd\n");
    let run = sandbox.costsect("run --list rows --journal j -- false");
    assert!(run.assert_status(3).stdout.contains("the first row, a, already fails"));
    sandbox.costsect("resume j --no-check-ends --json").assert_found("a");

    let prefixes = "run --list rows --cumulative --cost 1 --json --";
    let run = sandbox.costsect(&format!("{prefixes} sh -c '! grep -q a $COSTSECT_PREFIX'"));
    assert_eq!(run.assert_found("a").json()["last_good"], json!(null));
    let run = sandbox.costsect(&format!("{prefixes} false"));
    run.assert_status(1).assert_says(&["the empty prefix, fails too"]);
}

#[test]
fn a_probe_that_aborted_is_not_repeated_past_a_cap_on_failures() {
    let sandbox = Sandbox::new();
    sandbox.script("test", "[ $1 -lt 5 ] || { echo $1 >> dead; exit 255; }");
    let search = "run --good 0 --bad 20 --max-failures 1 --journal j -- ./test {}";
    sandbox.costsect(search).assert_status(1);
    assert!(sandbox.costsect("resume j").assert_status(3).stdout.contains("--bad-status 255"));
    sandbox.costsect("resume j --bad-status 255 --json").assert_found(5);
    assert_eq!(sandbox.read("dead"), "5\n");
}

#[test]
fn a_search_by_hand_is_checked_once_a_command_takes_it_over() {
    let sandbox = Sandbox::new();
    sandbox.sh("costsect start --range 0..8 --journal j; costsect good 4");
    assert_eq!(sandbox.costsect("resume j --json -- test {} -lt 6").json()["checked"], true);
    assert_eq!(sandbox.costsect("status --journal j --json").json()["checked"], true);
}
