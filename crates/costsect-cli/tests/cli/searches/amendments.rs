//! What may change while a search runs, or when it is resumed.

use serde_json::json;

use crate::support::sandbox::Sandbox;

/// A search of 1 to 16 that has passed 8, and was aborted at 12.
fn stopped() -> Sandbox {
    let sandbox = Sandbox::new();
    let search =
        "run --good 0 --bad 16 --cost 1 --confirm 0 --journal j -- sh -c '[ {} = 8 ] || exit 255'";
    sandbox.costsect(search).assert_status(1);
    sandbox
}

#[test]
fn a_script_that_has_gone_is_not_taken_for_a_failure() {
    for command in ["sh test {}", "sh -c './test {}'"] {
        let sandbox = Sandbox::new();
        sandbox.script("test", "[ $1 = 10 ] && exit 255; [ $1 -lt 11 ]");
        sandbox
            .costsect(&format!("run --good 0 --bad 16 --cost 1 --journal j -- {command}"))
            .assert_status(1);
        sandbox.sh("mv test moved");
        sandbox
            .costsect("resume j --good-status 255")
            .assert_status(1)
            .assert_says(&["work/test is gone"]);
        sandbox.costsect("resume j --json -- ./moved {}").assert_found(11);
    }
}

#[test]
fn a_wrong_verdict_can_be_withdrawn() {
    let sandbox = Sandbox::new();
    sandbox.script("test", "echo $1 >> calls; [ $1 -lt 11 ]");
    let flaky = "run --good 0 --bad 16 --cost 1 --confirm 0 --journal j --json -- sh -c '[ {} != 8 ] && ./test {}'";
    sandbox.costsect(flaky).assert_found(8);
    let before = sandbox.read("j");
    sandbox.costsect("resume j --undo --withdraw 9").assert_refused(&["no verdict on `9`"]);
    assert_eq!(sandbox.read("j"), before);

    let run = sandbox.costsect("resume j --withdraw 8 --json -- ./test {}");
    assert_eq!(run.assert_found(11).probed()[..3], [4, 6, 7]);
    let last = run.probed().pop().unwrap();
    sandbox.write("calls", "");
    sandbox.costsect("resume j --undo --json").assert_found(11);
    assert_eq!(sandbox.read("calls"), format!("{last}\n"));
}

#[test]
fn a_script_that_goes_during_the_search_stops_it() {
    let sandbox = stopped();
    sandbox.write("new", "rm new; [ $1 -lt 15 ]");
    for _ in 0..2 {
        let run = sandbox.costsect("resume j --json -- sh new {}");
        assert_eq!(run.assert_status(1).assert_says(&["new is gone"]).probed(), [8, 12]);
    }

    let (sandbox, _) = Sandbox::with_history(8);
    sandbox.write("../outside", r#"rm "$HOME/outside""#);
    let run = sandbox.costsect("git --good HEAD~8 --confirm 0 --json -- sh ../outside");
    assert_eq!(run.assert_status(1).assert_says(&["outside is gone"]).probed().len(), 1);
}

#[test]
fn a_new_script_must_be_found_from_where_the_search_runs() {
    let sandbox = stopped();
    sandbox.write("other/new", "[ $1 -lt 15 ]");
    sandbox.shell("cd other; costsect resume ../j -- sh new {}").assert_refused(&["full path"]);
    sandbox.shell("cd other; costsect resume ../j --json -- sh $PWD/new {}").assert_found(15);
}

#[test]
fn a_new_test_that_never_passes_gives_no_answer() {
    let run = stopped().costsect("resume j --confirm auto -- sh misspelt {}");
    run.assert_status(1).assert_says(&["has stopped working", "misspelt"]);
}

#[test]
fn a_candidate_can_be_skipped_without_a_probe() {
    let sandbox = stopped();
    let before = sandbox.read("j");
    sandbox.costsect("resume j --skip 12 --skip 17").assert_refused(&["`17` is no candidate"]);
    sandbox.costsect("resume j --skip 8").assert_refused(&["--withdraw"]);
    assert_eq!(sandbox.read("j"), before);

    let run = sandbox.costsect("resume j --skip 12 --skip 8 --undo --json -- test {} -lt 12");
    assert_eq!(run.assert_status(3).result()["candidates"], json!([12, 13]));
    run.probed();
}

#[test]
fn a_commit_that_cannot_be_checked_out_can_be_skipped() {
    let (sandbox, _) = Sandbox::with_history(1);
    sandbox.sh("touch mine; git add mine; git commit -qm 2; git rm -q mine; git commit -qm 3
                echo 4 > n; git commit -qam 4; touch mine");
    let run = sandbox
        .costsect("git --good HEAD~4 --in-place --journal ../j -- sh -c '[ $(cat n) -lt 4 ]'");
    let (_, advice) = run.assert_status(1).stderr.rsplit_once("resume with ").unwrap();
    let advice = advice.lines().next().unwrap();
    let run = sandbox.costsect(&format!("resume ../j --json {advice}"));
    run.assert_found(sandbox.sh("git rev-parse HEAD"));
}
