use serde_json::json;

use crate::support::repository;
use crate::support::sandbox::Sandbox;

#[test]
fn a_git_bisect_is_taken_over_and_left_as_it_was() {
    for (terms, old, new) in
        [("", "good", "bad"), ("--term-old=fast --term-new=slow", "fast", "slow")]
    {
        let (sandbox, hashes) = Sandbox::with_history(16);
        sandbox.sh(&format!("git bisect start {terms} main main~16; git bisect {old}; git bisect {new}; git bisect skip {}", hashes[10]));
        let before = sandbox.sh("git bisect log; git rev-parse HEAD");
        let run = sandbox.costsect("git --json -- sh -c '[ $(cat n) -lt 12 ]'");
        let probed = run.assert_found(&*hashes[12]).probed();
        assert!(
            probed.iter().all(|hash| [9, 11, 12].iter().any(|&commit| *hash == hashes[commit]))
        );

        let run = sandbox.costsect("git --json -- sh -c '[ $(cat n) -lt 11 ]'");
        assert_eq!(run.assert_status(3).result()["candidates"], json!(hashes[10..=11]));
        assert_eq!(sandbox.sh("git bisect log; git rev-parse HEAD"), before);
    }
}

#[test]
fn the_limits_of_a_git_bisect_are_taken_over_too() {
    let sandbox = Sandbox::new();
    let hashes = repository::build(&sandbox, &vec![vec![], vec![0], vec![0], vec![2], vec![1, 3]]);
    sandbox.sh("for n in 1 2; do git commit -q --allow-empty -m more; done; git bisect start --first-parent main main~4 -- n");
    let run = sandbox.costsect("git --journal ../j --json -- sh -c '[ $(cat n) -lt 2 ]'");
    run.assert_found(&*hashes[4]);
    assert!(sandbox.read("../j").contains(r#""first_parent":true,"paths":["n"]"#));
}

#[test]
fn the_test_of_a_git_bisect_without_checkouts_works_as_it_is() {
    let (sandbox, hashes) = Sandbox::with_history(8);
    let before =
        sandbox.sh("git bisect start --no-checkout main main~8 >&2; git rev-parse BISECT_HEAD");
    let test = "[ $(cat n) = 8 ] && [ $(git show BISECT_HEAD:n) -lt 3 ]";
    let run = sandbox.costsect(&format!("git --json -- sh -c '{test}'"));
    run.assert_found(&*hashes[3]);
    assert_eq!(sandbox.sh("git rev-parse BISECT_HEAD"), before);
}

#[test]
fn git_replays_the_exported_log_to_the_same_culprit() {
    let sandbox = Sandbox::new();
    let hashes = repository::build(
        &sandbox,
        &vec![vec![], vec![0], vec![1], vec![0], vec![3], vec![4], vec![2, 5], vec![6]],
    );
    // Git 2.30 cannot replay a quote, even from a log of its own.
    let odd = if sandbox.sh("git version").contains(" 2.30.") { "a b" } else { "it's" };
    for (culprit, hash) in hashes.iter().enumerate().skip(1) {
        let test = format!("sh -c '! git merge-base --is-ancestor {hash} HEAD'");
        let flags = format!(
            "--good {} --path n --path \"{odd}\" --export-log ../log --journal ../j{culprit}",
            hashes[0]
        );
        sandbox.costsect(&format!("git {flags} --json -- {test}")).assert_found(&**hash);
        let replayed = sandbox.sh("git bisect replay ../log; git bisect reset");
        assert!(replayed.contains(&format!("{hash} is the first bad commit")), "{replayed}");
    }

    sandbox.costsect("resume ../j7 --dry-run --export-log ../again").assert_status(0);
    assert_eq!(sandbox.read("../again"), sandbox.read("../log"));
    sandbox
        .costsect("resume ../j7 --export-log ../j6")
        .assert_status(1)
        .assert_says(&["it is a journal"]);
}

#[test]
fn git_replays_a_search_that_went_back_in_time() {
    let (sandbox, hashes) = Sandbox::with_history(8);
    let run = sandbox.costsect(
        "git --good HEAD --bad HEAD~8 --export-log ../log --json -- sh -c '[ $(cat n) -ge 3 ]'",
    );
    run.assert_found(&*hashes[2]);
    let replayed = sandbox.sh("git bisect replay ../log");
    assert!(replayed.contains(&format!("{} is the first fixed commit", hashes[3])), "{replayed}");
}

#[test]
fn git_replays_a_search_that_tested_a_merge_base() {
    let sandbox = Sandbox::new();
    let hashes = repository::build(&sandbox, &vec![vec![], vec![0], vec![0], vec![2], vec![3]]);
    let flags = format!("--good {} --export-log ../log --json", hashes[1]);
    sandbox
        .costsect(&format!("git {flags} -- sh -c '[ $(cat n) -lt 3 ]'"))
        .assert_found(&*hashes[3]);
    let replayed = sandbox.sh("git bisect replay ../log");
    assert!(replayed.contains(&format!("{} is the first bad commit", hashes[3])), "{replayed}");
}
