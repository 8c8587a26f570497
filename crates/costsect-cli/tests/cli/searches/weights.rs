//! Looking first at the commits that are likely to be at fault.

use std::fmt::Write;

use serde_json::Value;

use crate::support::Run;
use crate::support::sandbox::Sandbox;

/// Commits 0 to 60, each with its number in `n`. Four of them touch `src/parser.c`, and commit 51
/// is large.
fn project() -> (Sandbox, Vec<String>) {
    let (sandbox, mut stream) = (Sandbox::new(), String::new());
    for commit in 0..=60 {
        let time = 1_700_000_000 + commit;
        write!(
            stream,
            "commit refs/heads/main\ncommitter T <t@example.com> {time} +0000\ndata 0\n"
        )
        .unwrap();
        let (path, lines) = match commit {
            0 | 7 | 9 | 40 | 58 => ("src/parser.c", 1),
            51 => ("src/table.c", 2000),
            _ => ("docs/guide.md", 1),
        };
        for (path, lines) in [("n", 1), (path, lines)] {
            let text = format!("{commit}\n").repeat(lines);
            write!(stream, "M 100644 inline {path}\ndata {}\n{text}", text.len()).unwrap();
        }
    }
    sandbox.write("../stream", stream);
    let hashes = sandbox
        .sh("git init -q -b main; git fast-import --quiet < ../stream; git reset -q --hard
         git rev-list --reverse main");
    (sandbox, hashes.lines().map(String::from).collect())
}

/// A search whose test fails from `culprit` on, and then prints `message`.
fn search(sandbox: &Sandbox, flags: &str, culprit: usize, message: &str) -> Run {
    let test = format!("sh -c '[ $(cat n) -lt {culprit} ] || ! echo {message}'");
    sandbox.shell(&format!("costsect git --good main~60 {flags} --json -- {test}"))
}

#[test]
fn a_large_commit_is_found_sooner_unless_the_user_gives_weights() {
    let (sandbox, hashes) = project();
    let probes = |flags| search(&sandbox, flags, 51, "").assert_found(&*hashes[51]).probed().len();
    assert!(probes("") <= 3);
    assert!(probes("--weight 1") >= 5);
}

#[test]
fn what_the_setup_prints_is_no_part_of_a_failure() {
    let (sandbox, hashes) = project();
    let run = search(&sandbox, "--setup 'echo src/parser.c:1: warning'", 20, "overflow");
    assert_eq!(run.assert_found(&*hashes[20]).result()["failure"], "overflow");
    assert!(!run.stderr.contains("the failure names"), "{}", run.stderr);
}

#[test]
fn the_files_that_a_failure_names_are_searched_first() {
    let (sandbox, hashes) = project();
    let named = search(&sandbox, "", 9, "$PWD/src/parser.c:12: overflow");
    named.assert_says(&["the failure names src/parser.c, which 4 of 60 commits touch"]);
    let silent = search(&sandbox, "", 9, "overflow");
    let [named, silent] = [named, silent].map(|run| run.assert_found(&*hashes[9]).probed().len());
    assert!(named <= 4 && silent >= 6, "{named} and {silent}");
    let equal = search(&sandbox, "--weight 1", 9, "src/parser.c:12");
    assert!(!equal.stderr.contains("the failure names"), "{}", equal.stderr);
}

#[test]
fn suspects_are_given_by_hand_and_a_wrong_one_costs_only_probes() {
    let (sandbox, hashes) = project();
    sandbox.write("../report", "It crashes in parse (parser.c:3).");
    for flags in [
        "--suspect src/parser.c",
        "--suspect 'src/p*' --weight 1",
        "--suspect-from ../report",
        "--suspect-from - < ../report",
    ] {
        let run = search(&sandbox, flags, 9, "");
        run.assert_found(&*hashes[9]).assert_says(&["which 4 of 60 commits touch"]);
        assert!(run.probed().len() <= 4, "{}", run.stderr);
    }
    for flags in ["--suspect src", "--suspect src --jobs 3", "--suspect src --failure-rates 0,1"] {
        search(&sandbox, flags, 23, "src/parser.c:1").assert_found(&*hashes[23]);
    }
    search(&sandbox, "--suspect srx", 23, "").assert_says(&["no commit", "touches srx"]);
    search(&sandbox, "--suspect ../x", 23, "").assert_refused(&["--suspect", "outside"]);
    search(&sandbox, "--suspect-from x", 23, "").assert_refused(&["cannot read x"]);
    sandbox.costsect("start --range 0..9 --suspect x").assert_refused(&["search of commits"]);
}

#[test]
fn a_search_goes_on_the_same_way_in_another_clone_without_its_logs() {
    let (sandbox, _) = project();
    let message = "src/parser.c:1";
    let whole = search(&sandbox, "", 9, message).probed();
    search(&sandbox, "--max-probes 2 --journal ../j", 9, message).assert_status(3);
    sandbox.sh("git clone -q . ../clone; mkdir ../elsewhere; cp ../j ../elsewhere");
    let resumed = sandbox.costsect("resume ../elsewhere/j --repo ../clone --json");
    assert_eq!(resumed.probed(), whole);
}

#[test]
fn steps_are_weighted_and_take_a_suspect_on_the_way() {
    let (sandbox, hashes) = project();
    let next = |line: &str| {
        let state: Value = sandbox.costsect(&format!("{line} --json")).json();
        hashes.iter().position(|hash| state["next"][0] == *hash).unwrap()
    };
    assert!((50..=51).contains(&next("start main main~60")));
    let suspecting = next("resume --suspect src/parser.c");
    assert!(suspecting <= 40);
    assert_eq!(next("status"), suspecting);
}

#[test]
fn a_partial_clone_fetches_nothing_for_the_weights() {
    let (sandbox, _) = project();
    sandbox.sh("git config uploadpack.allowFilter true");
    for (filter, knows_names) in [("blob:none", true), ("tree:0", false)] {
        sandbox
            .sh(&format!("rm -rf ../clone; git clone -q --filter={filter} file://$PWD ../clone"));
        let objects = || sandbox.sh("git -C ../clone count-objects -v");
        let before = objects();
        let run = sandbox
            .shell("cd ../clone; costsect git --good main~60 --suspect src/parser.c --dry-run");
        assert_eq!(run.assert_status(0).stderr.contains("4 of 60"), knows_names, "{}", run.stderr);
        assert_eq!(objects(), before);
    }
}
