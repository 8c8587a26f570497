use rustix::process::Signal;

use crate::support::outcome::{WAIT, eventually};
use crate::support::sandbox::Sandbox;

#[test]
fn standard_input_is_empty() {
    let test = "run --good 0 --bad 4 --json -- sh -c '! read line && [ {} -lt 2 ]'";
    Sandbox::new().costsect_with_input(test, &"line\n".repeat(9)).assert_found(2);
}

#[test]
fn a_script_needs_no_interpreter_line() {
    let sandbox = Sandbox::new();
    sandbox.sh("echo '[ $COSTSECT_PROBE -lt 3 ]' > test; chmod +x test");
    sandbox.costsect("run --good 0 --bad 4 --json -- ./test").assert_found(3);
}

#[test]
fn output_of_any_size_goes_to_a_log_and_is_shown_on_request() {
    let sandbox = Sandbox::new();
    sandbox.script("test", "head -c $2 /dev/zero; echo out $1; echo err $1 >&2; [ $1 -lt 2 ]");
    let run = sandbox
        .costsect("run --good 0 --bad 2 --confirm 0 --journal j --json -- ./test {} 5000000");
    assert!(!run.assert_found(2).stderr.contains("err 1"));
    assert!(sandbox.read("j.logs/001.log") == "\0".repeat(5_000_000) + "out 1\nerr 1\n");
    assert!(sandbox.read("j.logs/002.log").ends_with("err 2\n"));

    let run = sandbox.costsect("run --good 0 --bad 2 --show-output --json -- ./test {} 1");
    run.assert_found(2).assert_says(&["out 1\nerr 1\n"]);
}

#[test]
fn a_child_that_holds_the_pipes_does_not_hang_the_search() {
    let sandbox = Sandbox::new();
    sandbox.write("../hold", "");
    sandbox.script("test", r#"while [ -e "$HOME/hold" ]; do sleep 0.1; done & [ $1 -lt 3 ]"#);
    sandbox.costsect("run --good 0 --bad 4 --show-output --json -- ./test {}").assert_found(3);
}

#[test]
fn a_time_out_means_what_it_is_told_to() {
    let sandbox = Sandbox::new();
    let search = |flags: &str| {
        sandbox.costsect(&format!(
            "run --good 0 --bad 2 --no-check-ends --timeout 50ms {flags} --json -- sleep 600"
        ))
    };
    search("--on-timeout bad").assert_found(1).assert_says(&["timed out"]);
    search("--on-timeout good").assert_found(2);
    search("--on-timeout skip").assert_status(3);
    search("--on-timeout abort").assert_status(1);
    search("").assert_status(1).assert_says(&["timed out", "--on-timeout"]);
}

/// A test that takes a hint, with a child that does not.
fn stubborn() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.script("child", &format!("trap '' TERM; {WAIT}"));
    sandbox.script(
        "test",
        "[ $1 = 4 ] && exit 0; trap 'echo asked > asked; exit 0' TERM; ./child & wait",
    );
    sandbox
}

/// A busy machine may be too slow for a short limit, so longer ones are tried until one serves.
#[track_caller]
fn with_enough_time(attempt: impl Fn(&str) -> bool) {
    assert!(["0.3s", "2s", "10s", "60s"].into_iter().any(attempt));
}

#[test]
fn a_time_out_ends_the_whole_group_politely_and_then_by_force() {
    with_enough_time(|limit| {
        let sandbox = stubborn();
        let limits = format!("--timeout {limit} --kill-after {limit} --on-timeout bad");
        let search = format!("run --good 0 --bad 2 {limits} --no-check-ends --json -- ./test {{}}");
        sandbox.costsect(&search).assert_found(1);
        let had_started = sandbox.read("../waiting").ends_with('\n');
        eventually(|| !had_started || !sandbox.is_alive("../waiting"));
        had_started && sandbox.read("asked") == "asked\n"
    });
}

#[test]
fn an_interrupt_ends_the_whole_group_and_gives_no_verdict() {
    for signal in [Signal::INT, Signal::TERM] {
        with_enough_time(|limit| {
            let sandbox = stubborn();
            let search = sandbox.start_until_waiting(&format!(
                "run --good 0 --bad 8 --kill-after {limit} --journal j -- ./test {{}}"
            ));
            assert!(sandbox.is_alive("../waiting"));
            assert_eq!(search.end_with(signal), Some(130));
            eventually(|| !sandbox.is_alive("../waiting"));

            let run = sandbox.costsect("resume j --json -- test {} -lt 5");
            assert_eq!(run.assert_found(5).probed(), [4, 6, 5]);
            sandbox.read("asked") == "asked\n"
        });
    }
}

#[test]
fn a_suspended_probe_is_pointed_out_and_can_still_be_ended() {
    with_enough_time(|limit| {
        let search = format!("run --good 0 --bad 2 --timeout {limit} -- sh -c 'kill -STOP $$'");
        let run = Sandbox::new().costsect(&search);
        run.assert_status(1).assert_says(&["timed out"]).stderr.contains("the probe is suspended")
    });
}
