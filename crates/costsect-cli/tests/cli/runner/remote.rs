//! What holds of jobs that run on their own, on a host or on Slurm.

use rustix::process::Signal;

use super::site::{HOLD, Site, on};
use crate::support::outcome::eventually;

/// Starts a search whose first probe, of 2, is held, and fails when it is released.
fn killed_while_probing(site: &Site) {
    site.script(
        "test",
        &format!("echo $1 >> $SANDBOX/runs; if [ $1 = 2 ]; then {HOLD}; fi; [ $1 -lt 2 ]"),
    );
    site.start_until_held("run --good 0 --bad 4 BACKEND -- ./test {}").end_with(Signal::KILL);
}

on!(remote, a_job_that_still_runs_is_adopted);
fn a_job_that_still_runs_is_adopted(site: Site) {
    killed_while_probing(&site);
    let search = site.start_until_held("resume ../j --json");
    eventually(|| site.read("../stderr").contains("begun before"));
    site.release();
    assert_eq!(search.finish().assert_found(2).probed(), [2, 1]);
    assert_eq!(site.read("../runs"), "2\n1\n");
    site.assert_nothing_is_left();
}

on!(remote, a_verdict_that_came_meanwhile_is_kept_even_if_the_search_moves_here);
fn a_verdict_that_came_meanwhile_is_kept_even_if_the_search_moves_here(site: Site) {
    killed_while_probing(&site);
    site.release();
    eventually(|| !site.sh("find .. -name result").is_empty());
    assert_eq!(site.search("resume ../j --json --ssh :").assert_found(2).probed(), [2, 1]);
    assert_eq!(site.read("../runs"), "2\n1\n");
    site.assert_nothing_is_left();
}

on!([shell, busybox, ksh, bsd, sshd, slurm], a_job_that_is_killed_gives_no_verdict);
fn a_job_that_is_killed_gives_no_verdict(site: Site) {
    let first = format!("trap 'exit 1' TERM; kill -KILL $PPID; {HOLD}");
    site.script("test", &format!("if mkdir $SANDBOX/once; then {first}; fi; [ $1 -lt 3 ]"));
    site.search("run --good 0 --bad 4 BACKEND -- ./test {}")
        .assert_found(3)
        .assert_says(&["result"]);
    assert!(site.read("../held").is_empty() || !site.is_alive("../held"));
    site.assert_nothing_is_left();
}

on!(remote, a_probe_that_is_always_lost_is_tried_three_times);
fn a_probe_that_is_always_lost_is_tried_three_times(site: Site) {
    site.script("test", "echo run >> $SANDBOX/runs; kill -KILL $PPID");
    let run = site.search("run --good 0 --bad 4 BACKEND -- ./test");
    assert!(run.assert_status(1).assert_says(&["no worker is left"]).probes().is_empty());
    assert_eq!(site.read("../runs"), "run\n".repeat(3));
    site.search("resume ../j --json -- test {} -lt 3").assert_found(3);
    site.assert_nothing_is_left();
}

on!(all_shells, a_test_can_be_interrupted_as_it_could_here);
fn a_test_can_be_interrupted_as_it_could_here(site: Site) {
    site.script("test", "! sh -c 'kill -INT $$' && ! read line && [ $1 -lt 1 ]");
    site.search("run --good 0 --bad 2 BACKEND -- ./test {}").assert_found(1);
}
