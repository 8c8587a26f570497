//! Searching step by step, through commits.

use serde_json::{Value, json};

use crate::support::repository;
use crate::support::sandbox::Sandbox;

/// Gives each verdict on what is checked out in `folder`, until the search ends.
fn finish(sandbox: &Sandbox, folder: &str, culprit: u32) -> Value {
    loop {
        let verdict = format!("$([ $(cat n) -lt {culprit} ] && echo good || echo bad)");
        let state = sandbox.shell(&format!("cd {folder}; costsect {verdict} --json")).json();
        if state["status"] != "open" {
            return state;
        }
    }
}

#[test]
fn commits_are_checked_out_in_place_until_the_reset() {
    let (sandbox, hashes) = Sandbox::with_history(20);
    let first = sandbox.costsect("start --good HEAD~20 --json").json();
    assert_eq!(first["next"][0], sandbox.sh("git rev-parse HEAD"));
    assert_eq!(finish(&sandbox, ".", 7)["first_bad"], hashes[7]);
    sandbox.sh("costsect reset");
    assert_eq!(
        sandbox.sh("git symbolic-ref HEAD; git status --porcelain; cat n"),
        "refs/heads/main\n20"
    );
}

#[test]
fn the_ends_may_be_given_as_in_git() {
    for start in [
        "start main~2 main~19 main~20",
        "start main~2; costsect good main~19",
        "start --first-parent; costsect good main~19; costsect bad main~2",
        "start; costsect bad; git checkout -q main~2; costsect bad; git checkout -q main~19; costsect good",
    ] {
        let (sandbox, hashes) = Sandbox::with_history(20);
        sandbox.sh(&format!("costsect {start}"));
        assert_eq!(sandbox.costsect("status --json").json()["remaining"], 17, "{start}");
        assert_eq!(finish(&sandbox, ".", 7)["first_bad"], hashes[7]);
    }
}

#[test]
fn a_search_without_ends_keeps_its_flags_and_says_what_it_needs() {
    let (sandbox, hashes) = Sandbox::with_history(20);
    sandbox.write("deep/costs.csv", format!("{},1m\n", hashes[3]));
    sandbox.sh("cd deep; costsect start --cost 1h --costs-from 'cat costs.csv' --journal ../../j");
    assert_eq!(sandbox.costsect("bad --json").json()["status"], "waiting");
    sandbox.costsect("status").assert_refused(&["waiting for a good commit"]);
    sandbox.costsect("skip").assert_refused(&["waiting for a good commit"]);
    sandbox.costsect("good nonsense").assert_refused(&["`nonsense` names no commit"]);
    sandbox.costsect("good").assert_refused(&["the same commit"]);
    assert_eq!(sandbox.costsect("good main~20 --json").json()["next"][0], hashes[3]);
    assert!(sandbox.path("../j").exists());

    sandbox.sh("costsect start; costsect reset");
    assert_eq!(sandbox.sh("git symbolic-ref HEAD"), "refs/heads/main");
    sandbox.costsect("bad").assert_refused(&["no search was started"]);
    sandbox.costsect("start main main~9 -- deep").assert_refused(&["--path"]);
}

#[test]
fn a_bare_verdict_is_on_the_commit_that_is_checked_out() {
    let (sandbox, hashes) = Sandbox::with_history(20);
    sandbox.sh("costsect start --good HEAD~20; git checkout -q main~17");
    assert_eq!(sandbox.costsect("good --json").json()["probes"][0]["candidate"], hashes[3]);
}

#[test]
fn an_edit_in_the_way_stops_the_checkout_and_keeps_the_verdict() {
    let (sandbox, hashes) = Sandbox::with_history(16);
    sandbox.sh("costsect start --good HEAD~16; echo mine > n");
    for _ in 0..2 {
        sandbox.costsect("good").assert_status(1).assert_says(&["saved"]);
    }
    assert_eq!(sandbox.read("n"), "mine\n");
    sandbox.sh("git checkout -q n");
    let run = sandbox.costsect("resume --json");
    assert_eq!((run.probed(), sandbox.read("n")), (vec![json!(hashes[8])], "12".into()));
}

#[test]
fn starting_again_means_the_same_commits() {
    let (sandbox, _) = Sandbox::with_history(16);
    let [first, again] = [(); 2].map(|()| sandbox.costsect("start --good HEAD~9 --json").json());
    assert_eq!((&first["next"], &first["remaining"]), (&again["next"], &again["remaining"]));
}

#[test]
fn failures_on_sibling_branches_are_intersected() {
    // 0 - 1 - 2 - 3 - 4 - 7, and 2 - 5 - 6 - 7. Commit 8 is on top of 1, and never merged.
    let parents: [&[usize]; 9] = [&[], &[0], &[1], &[2], &[3], &[2], &[5], &[4, 6], &[1]];
    let sandbox = Sandbox::new();
    let hashes = repository::build(&sandbox, &parents.map(Vec::from).into());
    sandbox.sh(&format!(
        "costsect start --good {} --bad {}; costsect bad {}",
        hashes[0], hashes[7], hashes[4]
    ));
    assert_eq!(sandbox.costsect(&format!("bad {} --json", hashes[6])).json()["remaining"], 2);
    sandbox.sh("costsect good main");
    assert_eq!(sandbox.costsect("status --json").json()["first_bad"], hashes[2]);
}

#[test]
fn a_journal_moves_to_another_clone() {
    let (sandbox, hashes) = Sandbox::with_history(20);
    sandbox
        .sh("git clone -q . ../clone; costsect start --good HEAD~20 --journal ../j; costsect good");
    sandbox.sh("rm -rf .git ../.local");
    sandbox.costsect("status --journal ../j").assert_refused(&["--repo"]);
    let journal = sandbox.read("../j");
    sandbox.costsect("status --journal ../j --repo ../clone").text();
    assert_eq!(sandbox.read("../j"), journal);
    sandbox.sh("cd ../clone; costsect bad main~2 --journal ../j --repo .");
    assert_eq!(finish(&sandbox, "../clone", 13)["first_bad"], hashes[13]);
}

#[test]
fn a_test_can_finish_the_search_and_puts_the_checkout_back() {
    let (sandbox, hashes) = Sandbox::with_history(20);
    sandbox.sh("costsect start --good HEAD~20; costsect bad");
    sandbox.costsect("resume --json -- sh -c '[ $(cat n) -lt 3 ]'").assert_found(&*hashes[3]);
    assert_eq!(sandbox.sh("git symbolic-ref HEAD"), "refs/heads/main");
}

#[test]
fn a_log_of_git_bisect_can_be_replayed() {
    for (start, good, bad) in [
        ("git bisect start HEAD HEAD~32", "good", "bad"),
        ("git bisect start; git bisect new; git bisect old HEAD~32", "old", "new"),
        ("git bisect start --term-old fast --term-new=slow main main~32 -- n", "fast", "slow"),
    ] {
        let (sandbox, hashes) = Sandbox::with_history(32);
        sandbox.sh(&format!(
            "{start}; git bisect {good}; git bisect skip main~14; git bisect {bad} main~8"
        ));
        sandbox
            .sh("git bisect log > ../log; git bisect reset; git commit -q --allow-empty -m later");
        let run = sandbox.costsect("start --replay ../log --json");
        assert_eq!(run.probed(), [16, 18, 24].map(|commit| json!(hashes[commit])), "{start}");
        assert_eq!(run.json()["remaining"], 8);
    }
    let (sandbox, _) = Sandbox::with_history(1);
    sandbox.write("../log", "git bisect start\nrm -rf x\n");
    sandbox.costsect("start --replay ../log").assert_refused(&["line 2"]);
}

#[test]
fn a_skipped_stretch_means_what_it_does_to_git_and_is_shown_with_subjects() {
    let (sandbox, hashes) = Sandbox::with_history(60);
    let run = sandbox
        .costsect("git --good HEAD~60 --skip HEAD~50..HEAD~10 -- sh -c '[ $(cat n) -lt 30 ]'");
    let stretch = format!("{:.12} 11 to {:.12} 51 (41 commits)\n", hashes[11], hashes[51]);
    assert!(run.assert_status(3).stdout.contains(&stretch), "{}", run.stdout);
}
