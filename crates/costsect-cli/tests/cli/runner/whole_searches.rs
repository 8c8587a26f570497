//! Searches of each kind with several workers, and what they show.

use rustix::process::Signal;

use super::site::{HOLD, Site, on};
use crate::support::outcome::eventually;

on!(all, a_flaky_test_is_searched);
fn a_flaky_test_is_searched(site: Site) {
    // From 5 on, each candidate passes its first run.
    site.script("test", "[ $1 -lt 5 ] || mkdir $SANDBOX/seen.$1");
    let run = site.search("run --good 0 --bad 8 --failure-rates 0,0.6 -j 3 BACKEND -- ./test {}");
    assert_eq!(run.json()["first_bad"], 5, "{}", run.stderr);
    site.assert_nothing_is_left();
}

on!(all, a_measurement_is_searched);
fn a_measurement_is_searched(site: Site) {
    site.script("test", "echo $((100 + ($1 >= 5) * 50)).$(($$ % 10))");
    let run = site.search("run --good 0 --bad 8 --metric output -j 3 BACKEND -- ./test {}");
    assert_eq!(run.json()["first_bad"], 5, "{}", run.stderr);
    site.assert_nothing_is_left();
}

on!(hosts, hosts_that_differ_more_than_the_candidates_are_not_compared);
fn hosts_that_differ_more_than_the_candidates_are_not_compared(site: Site) {
    site.script("test", "echo $((100 + $COSTSECT_SLOT * 300 + ($1 >= 11) * 50)).$(($$ % 10))");
    let run = site.search("run --good 0 --bad 16 --metric output --ssh two BACKEND -- ./test {}");
    assert_eq!(run.json()["first_bad"], 11, "{}", run.stderr);
    let is_high = |probe: &serde_json::Value| probe["value"].as_f64().is_some_and(|it| it > 300.0);
    assert!(run.probes().iter().any(is_high) && !run.probes().iter().all(is_high));
}

on!(all, the_result_and_the_forecast_give_the_clock_and_the_total);
fn the_result_and_the_forecast_give_the_clock_and_the_total(site: Site) {
    let search = "run --good 0 --bad 3 -j 2 --cost 5 --no-check-ends";
    let preview = site.search(&format!("{search} --dry-run BACKEND -- true")).json();
    let forecast = |field| preview["forecast"][field].as_f64();
    assert_eq!((forecast("clock"), forecast("expected")), (Some(5.0), Some(10.0)), "{preview}");

    // The probe of 1 is cancelled, after it has run beside that of 2 for a second.
    let test = format!(
        "[ $1 = 2 ] || {{ {HOLD}; }}; until [ -s $SANDBOX/held ]; do sleep 0.05; done; sleep 1"
    );
    site.script("test", &test);
    let spent = site.search(&format!("{search} BACKEND -- ./test {{}}")).json()["spent"].clone();
    let seconds = |field| spent[field].as_f64().unwrap();
    assert!(seconds("seconds") >= 2.0 && seconds("clock") >= 1.0, "{spent}");
}

on!([local, slurm], jobs_that_check_nothing_out_share_no_bisect_head);
fn jobs_that_check_nothing_out_share_no_bisect_head(site: Site) {
    let hashes = site.history(30);
    site.script(
        "test",
        r#"echo >> $SANDBOX/runs; until [ $(wc -l < $SANDBOX/runs) -ge 3 ]; do sleep 0.05; done
        [ $(git rev-parse BISECT_HEAD) = $COSTSECT_PROBE ] || exit 200
        [ $(git show BISECT_HEAD:n) -lt 19 ]"#,
    );
    site.search(&format!("git --good {} --no-checkout -j 3 BACKEND -- ./test", hashes[0]))
        .assert_found(&*hashes[19]);
    site.assert_nothing_is_left();
}

on!(all, several_kills_leave_nothing_behind);
fn several_kills_leave_nothing_behind(site: Site) {
    let hashes = site.history(200);
    site.script("test", "echo >> $SANDBOX/runs; sleep 0.2; [ $(cat n) -lt 137 ]");
    let mut line = format!("git --good {} -j 2 --setup true BACKEND -- ./test", hashes[0]);
    for runs in [1, 3, 5] {
        let search = site.start(&line);
        eventually(|| site.read("../runs").len() >= runs);
        search.end_with(Signal::KILL);
        line = "resume ../j --json".into();
    }
    site.search(&line).assert_found(&*hashes[137]);
    assert_eq!(site.sh("git worktree list | wc -l"), "1");
    site.assert_nothing_is_left();
}

// util-linux's `script` provides the terminal.
#[cfg(target_os = "linux")]
on!([local, sshd, slurm], a_terminal_shows_a_line_for_each_job);
fn a_terminal_shows_a_line_for_each_job(site: Site) {
    site.script(
        "test",
        "until grep -q 's job 1 on' $SANDBOX/screen; do sleep 0.1; done; echo said; [ $1 -lt 2 ]",
    );
    let line = format!(
        "stty cols 80 rows 24; NO_COLOR=1 costsect run --good 0 --bad 3 -j 2 --show-output {} -- ./test {{}}",
        site.flags()
    );
    let mut script = site.program("script");
    script.args(["--quiet", "--flush", "--return", "--command", &line, "../screen"]);
    let run = crate::support::run(script.env("TERM", "xterm"), "");
    let screen = run.text();
    assert!(screen.contains("s job 0 on") && screen.contains("s job 1 on"), "{screen}");
    // The lines are erased for whatever else is said, and at the end.
    assert!(screen.contains("said"), "{screen}");
    for (_, after) in screen.split("said").filter_map(|part| part.rsplit_once("s job")) {
        assert!(after.contains("\x1b[2K"), "{screen}");
    }
}
