use serde_json::Value;

use crate::support::Run;
use crate::support::sandbox::Sandbox;

/// Searches 1 to 8 with a test that passes below 3, and otherwise runs `failure`.
fn search(flags: &str, failure: &str) -> Run {
    Sandbox::new().costsect(&format!(
        "run --good 0 --bad 8 {flags} --json -- sh -c '[ {{}} -lt 3 ] || {failure}'"
    ))
}

#[test]
fn statuses_mean_what_they_do_to_git() {
    for status in [1, 2, 124, 126, 127] {
        search("", &format!("exit {status}")).assert_found(3);
    }
    search("", "exit 125").assert_status(3);
    for (failure, cause) in
        [("exit 128", "status 128"), ("exit 255", "--bad-status 255"), ("kill -KILL $$", "SIGKILL")]
    {
        let run = search("", failure);
        assert_eq!(
            run.assert_status(1).assert_says(&[cause, "costsect resume"]).result()["status"],
            "failed"
        );
        assert_eq!(run.probed().len(), 0);
    }
}

#[test]
fn statuses_can_be_remapped() {
    search("--bad-status 255", "exit 255").assert_found(3);
    search("--bad-status 125,200-210", "exit 205").assert_found(3);
    search("--bad-status crash", "{ ulimit -c 0; kill -SEGV $$; }").assert_found(3);
    search("--bad-status sigkill", "kill -KILL $$").assert_found(3);
    search("--skip-status 2", "exit 2").assert_status(3);
    search("--abort-status 1", "exit 1").assert_status(1);
    let inverted = "run --good 0 --bad 8 --good-status 1 --bad-status 0 --json -- test {} -ge 6";
    Sandbox::new().costsect(inverted).assert_found(6);
}

#[test]
fn a_first_failure_that_a_shell_gives_is_not_believed_at_once() {
    assert_eq!(first_two(&search("--confirm 0", "exit 127")), [4, 0]);
    assert_eq!(first_two(&search("--confirm 0 --bad-status 127", "exit 127")), [4, 2]);

    let sandbox = Sandbox::new();
    let run = sandbox.costsect("run --good 0 --bad 1000 --no-check-ends --json -- sh -c ./missing");
    assert_eq!(first_two(run.assert_status(1).assert_says(&["status 127"])), [500, 0]);
    let run = sandbox.costsect_with_input("run --costs - -- sh -c ./missing", "a\nb\nc\n");
    run.assert_status(1).assert_says(&["status 127"]);
}

fn first_two(run: &Run) -> Vec<Value> {
    run.probes().iter().take(2).map(|probe| probe["candidate"].clone()).collect()
}

#[test]
fn a_command_that_cannot_start_gives_no_verdict() {
    let sandbox = Sandbox::new();
    sandbox.write("plain", "");
    for command in ["./missing", "./plain", "'test 1'"] {
        let run = sandbox.costsect(&format!("run --good 0 --bad 8 --json -- {command}"));
        assert_eq!(run.assert_status(1).assert_says(&["cannot run"]).probed().len(), 0);
    }
}

#[test]
fn an_answer_that_fails_with_a_status_of_its_own_is_pointed_out() {
    let run = search("", "exit $(({} == 3 ? 127 : 1))");
    assert_eq!(run.assert_found(3).result()["failure_changes_at"], 4);
    assert!(search("", "exit 1").result()["failure_changes_at"].is_null());
}
