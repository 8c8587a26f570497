//! A verdict comes from the test alone, whatever happens to the search around it.

use std::thread;
use std::time::Duration;

use rustix::process::Signal;

use super::site::{Backend, HOLD, Site, on};
use crate::support::outcome::eventually;

fn here() -> Site {
    Site::new(Backend::Local)
}

#[test]
fn time_spent_suspended_does_not_count() {
    // The test cannot get rid of its output while the search is suspended. A busy machine may be
    // too slow for a short limit, so longer ones are tried until one serves.
    assert!([1, 4, 20].into_iter().any(|limit| {
        let site = here();
        site.script("test", &format!("{HOLD}; seq 100000"));
        let flags = format!("--timeout {limit}s --on-timeout bad --no-check-ends");
        let search =
            site.start_until_held(&format!("run --good 0 --bad 2 {flags} BACKEND -- ./test"));
        search.signal(Signal::STOP);
        site.release();
        thread::sleep(Duration::from_millis(limit * 1000 + 200));
        search.end_with(Signal::CONT).result()["first_bad"] == 2
    }));
}

#[test]
fn a_test_is_timed_again_after_a_suspension() {
    let site = here();
    site.script("test", &format!("echo >> ../runs; if mkdir once; then {HOLD}; fi"));
    let flags = "--metric time --max-probes 1";
    let search = site.start_until_held(&format!("run --good 0 --bad 2 {flags} BACKEND -- ./test"));
    search.signal(Signal::STOP);
    site.release();
    eventually(|| !site.is_running_a_test_of(search.pid()));
    thread::sleep(Duration::from_millis(200));
    assert_eq!(search.end_with(Signal::CONT).probes().len(), 1);
    assert!(site.read("../runs").len() >= 2);
}

#[test]
fn a_probe_that_finished_before_ctrl_c_counts() {
    let site = here();
    site.script("test", &format!("{HOLD}; exit 1"));
    let search = site.start_until_held("run --good 0 --bad 8 BACKEND -- ./test");
    search.signal(Signal::STOP);
    site.release();
    eventually(|| !site.is_running_a_test_of(search.pid()));
    search.signal(Signal::INT);
    assert_eq!(search.end_with(Signal::CONT).assert_status(130).probed(), [4]);
}

impl Site {
    fn is_running_a_test_of(&self, search: u32) -> bool {
        !self.sh(&format!("ps -A -o ppid=,stat= | grep '^ *{search} *[^Z ]' || :")).is_empty()
    }
}

on!([local, shell, sshd], a_daemon_can_write_after_the_search);
fn a_daemon_can_write_after_the_search(site: Site) {
    site.script("daemon", &format!("{HOLD}; seq 100000 && seq 100000 >&2 && touch $SANDBOX/alive"));
    site.script("test", "./daemon & until [ -s $SANDBOX/held ]; do sleep 0.05; done; exit 1");
    site.search("run --good 0 --bad 2 --no-check-ends --copy daemon BACKEND -- ./test")
        .assert_found(1);
    site.release();
    eventually(|| site.path("../alive").exists());
}

#[test]
fn a_log_that_cannot_be_written_costs_no_verdict() {
    let site = here();
    let search = "costsect run --good 0 --bad 4 --json -- sh -c 'seq 50000 && [ {} -lt 3 ]'";
    site.shell(&format!("ulimit -f 16; {search}"))
        .assert_found(3)
        .assert_says(&["cannot write the log"]);
    site.write("j.logs", "in the way");
    let run = site.costsect("run --good 0 --bad 4 --journal j --json -- test {} -lt 3");
    run.assert_found(3).assert_says(&["cannot write the log"]);
}

#[test]
fn orphans_are_found_outside_their_group_and_without_their_environment() {
    for wrapper in ["timeout 600", "env -i SANDBOX=$SANDBOX PATH=$PATH"] {
        let site = here();
        site.script("hold", &format!("trap '' TERM; {HOLD}"));
        site.script("test", &format!("{wrapper} ./hold; exit 1"));
        site.start_until_held("run --good 0 --bad 4 BACKEND -- ./test").end_with(Signal::KILL);
        site.search("resume ../j --json --kill-after 0.1s -- test {} -lt 2").assert_found(2);
        eventually(|| !site.is_alive("../held"));
    }
}

#[test]
fn a_process_that_has_taken_an_orphans_number_is_left_alone() {
    let site = here();
    site.script("test", HOLD);
    site.start_until_held("run --good 0 --bad 4 BACKEND -- ./test").end_with(Signal::KILL);
    // To the next search, this is a job from long ago, whose number another process now has.
    let mut note: serde_json::Value =
        serde_json::from_str(&site.read("../j.logs/0-0.running")).unwrap();
    note["job"] = "another".into();
    note["leader"] = [site.read("../held").trim().parse::<u32>().unwrap(), 1_700_000_000].into();
    site.write("../j.logs/0-0.running", note.to_string());
    site.search("resume ../j --json -- test {} -lt 2").assert_found(2);
    assert!(site.is_alive("../held"));
}

#[test]
fn a_label_never_becomes_code() {
    let site = here();
    site.write("list", "a\n$(touch harm)\nc\n");
    let run = site.costsect("run --list list -- sh -c 'echo {}; exit 1'");
    run.assert_status(2).assert_says(&["$(touch harm)", "COSTSECT_PROBE"]);
    assert!(!site.path("harm").exists());
}

#[test]
fn what_is_no_measurement_has_its_cause_named() {
    let search = |rest: &str| {
        let site = here();
        site.script("test", &format!("if mkdir once; then echo 1; else {rest}; fi"));
        site.search("run --good 0 --bad 99 --metric output --max-probes 2 BACKEND -- ./test")
    };
    for (rest, cause) in [
        ("echo done; echo 3 >&2", "no measurement in its standard output"),
        ("echo 3 nan", "is not a finite number"),
        ("echo 3; exit 1", "the test exited with status 1"),
    ] {
        let probes = search(rest).assert_says(&[cause]).probes();
        assert_eq!(probes.iter().filter(|probe| probe["value"].is_number()).count(), 1);
    }
    let run = here().search("run --good 0 --bad 99 --metric-regex 'x(.)' BACKEND -- echo 1");
    assert!(
        run.assert_status(1)
            .assert_says(&["nothing matches", "--metric-regex"])
            .probes()
            .is_empty()
    );
}

#[test]
fn a_setup_has_a_time_out_of_its_own() {
    let flags = "--setup 'sleep 600' --setup-timeout 50ms --no-check-ends";
    let run = here().search(&format!("run --good 0 --bad 2 {flags} BACKEND -- true"));
    run.assert_status(3).assert_says(&["the setup timed out"]);
}

#[test]
fn more_jobs_than_the_system_allows_give_no_verdict() {
    let run =
        here().shell("ulimit -n 48; costsect run --good 0 --bad 99 -j 60 --json -- sleep 600");
    assert!(run.assert_status(1).assert_says(&["fewer --jobs"]).probes().is_empty());
}

#[test]
fn flags_that_cannot_work_are_refused() {
    let site = here();
    for (flags, advice) in [
        ("-j 0", "from 1 to 1024"),
        ("--ssh 1000/a --ssh 1000/b", "at most 1024"),
        ("--ssh=-oProxyCommand=x", "name one host"),
        ("--ssh a --ssh a", "write 2/a"),
        ("--ssh-command ssh", "a host in --ssh"),
        ("--slurm-args -pshort", "needs --slurm"),
        ("--slurm --slurm-args --array=1-4", "drop --array"),
        ("--slurm --slurm-args '-p short job.sh'", "`job.sh` follows no flag"),
        ("--metric time --metric-regex x", "drop --metric time"),
        ("--metric-regex (", "no regular expression"),
        ("--setup-timeout 1s", "needs a --setup"),
        ("-j 2 --metric-file report", "the same file"),
        ("--copy ../x", "no file within"),
    ] {
        let run = site.costsect(&format!("run --good 0 --bad 4 {flags} --dry-run -- true"));
        run.assert_status(2).assert_says(&[advice]);
    }
    let hashes = site.history(4);
    let run =
        site.costsect(&format!("git --good {} --in-place -j 2 --journal ../j -- true", hashes[0]));
    run.assert_status(2).assert_says(&["--jobs"]);
    assert!(!site.path("../j").exists());
}
