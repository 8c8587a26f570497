//! What must work the same on every backend.

use rustix::process::Signal;

use super::site::{HOLD, Site, on};
use crate::support::outcome::eventually;

on!(all_shells, jobs_have_slots_and_worktrees_of_their_own);
fn jobs_have_slots_and_worktrees_of_their_own(site: Site) {
    let hashes = site.history(30);
    // No probe ends before three have started.
    site.script(
        "test",
        r#"echo "$COSTSECT_SLOT $PWD" >> $SANDBOX/places
        until [ $(wc -l < $SANDBOX/places) -ge 3 ]; do sleep 0.05; done
        [ $(git rev-parse HEAD BISECT_HEAD | uniq) = $COSTSECT_PROBE ] || exit 200
        [ $(cat n) -lt 19 ]"#,
    );
    site.search(&format!("git --good {} -j 3 BACKEND -- ./test", hashes[0]))
        .assert_found(&*hashes[19]);
    assert_eq!(site.sh("sort -u ../places | cut -d ' ' -f 1"), "0\n1\n2");
    assert_eq!(site.sh("cut -d ' ' -f 2 ../places | sort -u | wc -l"), "3");
    assert_eq!(site.sh("git worktree list | wc -l"), "1");
    site.assert_nothing_is_left();
}

on!(all, a_probe_that_can_teach_nothing_is_cancelled);
fn a_probe_that_can_teach_nothing_is_cancelled(site: Site) {
    let test =
        format!("if [ $1 = 1 ]; then {HOLD}; fi; until [ -s $SANDBOX/held ]; do sleep 0.05; done");
    site.script("test", &test);
    let run = site.search("run --good 0 --bad 3 -j 2 --no-check-ends BACKEND -- ./test {}");
    assert_eq!(run.assert_found(3).probed(), [2]);
    assert_eq!(run.result()["cancelled"][0]["candidate"], 1);
    assert!(!site.is_alive("../held"));
    site.assert_nothing_is_left();
}

on!(all_shells, a_cancelled_probe_is_ended_beyond_its_process_group);
fn a_cancelled_probe_is_ended_beyond_its_process_group(site: Site) {
    site.script("hold", &format!("trap '' TERM; {HOLD}"));
    let test = "[ $1 != 1 ] || timeout 600 ./hold; until [ -s $SANDBOX/held ]; do sleep 0.05; done";
    site.script("test", test);
    let flags = "-j 2 --no-check-ends --kill-after 0.2s --copy hold";
    site.search(&format!("run --good 0 --bad 3 {flags} BACKEND -- ./test {{}}")).assert_found(3);
    eventually(|| !site.is_alive("../held"));
}

on!(all_shells, labels_and_arguments_stay_text);
fn labels_and_arguments_stay_text(site: Site) {
    let label = r#"$(touch x) `y`; 'a' "b" \ * ! é %j"#;
    site.write("list", format!("first\n{label}\n"));
    let test = r#"[ "$1" != first ] || exit 0; printf '%s|' "$@" "$COSTSECT_PROBE" > $SANDBOX/seen; exit 1"#;
    site.script("test", test);
    site.search("run --list list BACKEND -- ./test {} '' 'a  $b\r\n~'").assert_found(label);
    assert_eq!(site.read("../seen"), format!("{label}||a  $b\r\n~|{label}|"));
}

on!(all, the_prefix_is_in_a_file);
fn the_prefix_is_in_a_file(site: Site) {
    site.write("tests.csv", "test,seconds\na,1\nb 'c',1\nd,1\ne,1\n");
    let test =
        r#"cp "$COSTSECT_PREFIX" "$SANDBOX/$COSTSECT_PROBE"; ! grep -qx d "$COSTSECT_PREFIX""#;
    site.script("test", test);
    site.search("run --costs tests.csv --cumulative BACKEND -- ./test").assert_found("d");
    assert_eq!(site.read("../d"), "a\nb 'c'\nd\n");
    site.assert_nothing_is_left();
}

on!(all_shells, a_backends_own_statuses_are_still_the_tests);
fn a_backends_own_statuses_are_still_the_tests(site: Site) {
    site.script("test", "case $1 in 0) ;; 1) exit 255;; *) kill -KILL $$;; esac");
    let run = site.search("run --good 0 --bad 4 BACKEND -- ./test {}");
    run.assert_status(1).assert_says(&["--bad-status 137"]);
    let run = site.search("resume ../j --json --bad-status 137,255");
    run.assert_found(1);
    assert_eq!(site.recorded()[1]["status"], 255);
}

on!(all_shells, a_command_that_cannot_start_gives_no_verdict);
fn a_command_that_cannot_start_gives_no_verdict(site: Site) {
    let run = site.search("run --good 0 --bad 4 BACKEND -- ./missing");
    assert!(run.assert_status(1).assert_says(&["cannot run ./missing"]).probes().is_empty());
}

on!(all_shells, output_is_logged_and_shown);
fn output_is_logged_and_shown(site: Site) {
    site.script("test", "seq 50000; echo err > /dev/stderr; printf out; exit 1");
    let flags = "--no-check-ends --setup 'echo built {}' --show-output";
    let run = site.search(&format!("run --good 0 --bad 2 {flags} BACKEND -- ./test"));
    let output = format!("built {{}}\n{}\nerr\nout", site.sh("seq 50000"));
    assert!(run.assert_found(1).stderr.contains(&output));
    assert!(site.read("../j.logs/001.log").ends_with(&output));
}

on!(all_shells, a_time_out_ends_the_group_and_spares_the_setup);
fn a_time_out_ends_the_group_and_spares_the_setup(site: Site) {
    site.script("test", "trap '' TERM; sleep 600 & echo $! > $SANDBOX/child; wait");
    let flags =
        "--timeout 0.5s --kill-after 0.2s --on-timeout bad --setup 'sleep 1' --no-check-ends";
    let run = site.search(&format!("run --good 0 --bad 2 {flags} BACKEND -- ./test"));
    run.assert_found(1);
    assert_eq!(site.recorded()[0]["timed_out"], true);
    eventually(|| site.read("../child").is_empty() || !site.is_alive("../child"));
}

on!(all, a_failed_setup_is_a_skip);
fn a_failed_setup_is_a_skip(site: Site) {
    site.script("build", "[ $COSTSECT_PROBE != 1 ] || exit 2");
    let run = site.search("run --good 0 --bad 2 --setup ./build BACKEND -- test {} -lt 2");
    run.assert_status(3).assert_says(&["the setup exited with status 2"]);
}

on!(all_shells, ctrl_c_ends_the_probe_and_a_second_one_ends_it_at_once);
fn ctrl_c_ends_the_probe_and_a_second_one_ends_it_at_once(site: Site) {
    site.script("test", &format!("trap 'touch $SANDBOX/asked' TERM; {HOLD}"));
    let search = site.start_until_held("run --good 0 --bad 4 --kill-after 1d BACKEND -- ./test");
    search.signal(Signal::INT);
    eventually(|| site.path("../asked").exists());
    assert!(site.is_alive("../held"));
    search.end_with(Signal::INT).assert_status(130);
    eventually(|| !site.is_alive("../held"));
    site.search("resume ../j --json -- test {} -lt 3").assert_found(3);
    site.assert_nothing_is_left();
}

on!(all_shells, resuming_with_another_test_ends_what_a_killed_search_left);
fn resuming_with_another_test_ends_what_a_killed_search_left(site: Site) {
    site.script("test", HOLD);
    site.start_until_held("run --good 0 --bad 4 BACKEND -- ./test").end_with(Signal::KILL);
    assert!(site.is_alive("../held"));
    site.script(
        "next",
        "! ps -o stat= -p $(cat $SANDBOX/held) | grep -v Z || exit 200; [ $1 -lt 2 ]",
    );
    site.search("resume ../j --json -- ./next {}").assert_found(2);
    site.assert_nothing_is_left();
}

on!(all, status_shows_what_runs_and_reset_ends_it);
fn status_shows_what_runs_and_reset_ends_it(site: Site) {
    let hashes = site.history(4);
    site.script("test", HOLD);
    let search = site.start_until_held(&format!("git --good {} BACKEND -- ./test", hashes[0]));
    let running = || site.search("status --journal ../j --json").json()["running"].clone();
    assert_eq!(running()[0]["candidate"], *hashes[2]);
    assert!(site.search("status --journal ../j").text().contains("Running"));
    search.end_with(Signal::KILL);
    assert!(site.is_alive("../held"));
    site.search("reset --journal ../j").assert_status(0);
    assert!(!site.is_alive("../held"));
    assert!(running()[0].is_null());
    site.assert_nothing_is_left();
}

on!(all_shells, a_measurement_comes_from_standard_output);
fn a_measurement_comes_from_standard_output(site: Site) {
    site.script("test", "seq 30000; echo took ${1}50ms; echo 7 >&2");
    let run =
        site.search("run --good 1 --bad 2 --metric output --max-probes 2 BACKEND -- ./test {}");
    assert_eq!(run.probes().len(), 2, "{}", run.stderr);
    for probe in run.probes() {
        assert_eq!(probe["value"], if probe["candidate"] == 1 { 0.15 } else { 0.25 });
    }
    assert!(site.read("../j.logs/001.log").contains("50ms"));
}

on!(all_shells, a_time_is_the_tests_alone);
fn a_time_is_the_tests_alone(site: Site) {
    let flags = "--metric time --max-probes 1 --setup 'sleep 0.3'";
    let run = site.search(&format!("run --good 1 --bad 2 {flags} BACKEND -- sleep 0.1"));
    run.assert_status(3);
    let probe = &site.recorded()[0];
    assert!(
        probe["value"].as_f64().unwrap() >= 0.1 && probe["value"] == probe["seconds"],
        "{probe}"
    );
    assert!(probe["setup_seconds"].as_f64().unwrap() >= 0.3, "{probe}");
}

on!(all, the_setup_runs_once_for_each_move);
fn the_setup_runs_once_for_each_move(site: Site) {
    let hashes = site.history(2);
    // The test needs the setup's edit of a tracked file to be there still.
    site.script("build", "echo setup $COSTSECT_PROBE >> $SANDBOX/runs; echo built >> n");
    site.script("test", "echo test $COSTSECT_PROBE >> $SANDBOX/runs; [ $(grep -c built n) = 1 ] || exit 200; [ $(head -n 1 n) = 0 ]");
    let flags = "--flaky --cost 1 --setup-cost 100 --max-probes 6 --setup ./build";
    let run = site.search(&format!("git --good {} {flags} BACKEND -- ./test", hashes[0]));
    let (mut expected, mut last) = (String::new(), None);
    for probe in run.probes() {
        let commit = probe["candidate"].as_str().unwrap().to_owned();
        if last.replace(commit.clone()).as_ref() != Some(&commit) {
            expected += &format!("setup {commit}\n");
        }
        expected += &format!("test {commit}\n");
    }
    assert_eq!(site.read("../runs"), expected, "{}", run.stderr);
    assert!(expected.matches("setup").count() < expected.matches("test").count(), "{}", run.stderr);
}

on!(all, a_failure_is_the_tests_own_output);
fn a_failure_is_the_tests_own_output(site: Site) {
    // The pattern is far from the end at 2, and only in the setup's output at 1.
    site.script("test", "[ $1 != 0 ] || exit 0; [ $1 = 1 ] || echo Boom >&2; seq 60000; exit 1");
    let run =
        site.search("run --good 0 --bad 2 --setup 'echo Boom' --match Boom BACKEND -- ./test {}");
    let verdict = |n: u32| {
        run.probes().into_iter().find(|it| it["candidate"] == n).unwrap()["verdict"].clone()
    };
    assert_eq!([verdict(1), verdict(2)], ["skip", "bad"], "{}", run.stderr);
}

on!(all, a_report_is_read_from_its_file_and_never_twice);
fn a_report_is_read_from_its_file_and_never_twice(site: Site) {
    site.script("test", "echo 7; if mkdir $SANDBOX/once; then echo 42 > report; fi");
    let run =
        site.search("run --good 1 --bad 2 --metric-file report --max-probes 2 BACKEND -- ./test");
    let values: Vec<_> = run.probes().iter().filter_map(|probe| probe["value"].as_f64()).collect();
    assert_eq!(values, [42.0], "{}", run.stderr);
}

on!([local, shell], a_patch_is_applied_and_a_conflict_is_a_skip);
fn a_patch_is_applied_and_a_conflict_is_a_skip(site: Site) {
    site.sh("git init -q; for n in 0 1 2 3 4; do
            echo $n > n; if [ $n = 2 ]; then echo other; else echo broken; fi > build
            git add .; git commit -qm $n; git tag v$n
        done
        echo fixed > build; git diff > ../fix; git checkout -q build");
    site.script(
        "test",
        "grep -q fixed build && [ $(git rev-parse BISECT_HEAD) = $COSTSECT_PROBE ] || exit 200
        [ $(cat n) -lt 4 ]",
    );
    let run = site.search("git --good v0 --patch ../fix BACKEND -- ./test");
    run.assert_found(site.sh("git rev-parse v4")).assert_says(&["conflicts"]);
}

on!(all, a_path_into_the_users_checkout_leads_to_the_probed_commit);
fn a_path_into_the_users_checkout_leads_to_the_probed_commit(site: Site) {
    let hashes = site.history(4);
    let top = site.sh("pwd");
    let test = format!(
        "--setup 'cp {top}/n copy' BACKEND -- sh -c '[ $(cat copy) -lt 2 -a $(cat {top}/n) -lt 2 ]'"
    );
    site.search(&format!("git --good {} {test}", hashes[0])).assert_found(&*hashes[2]);
}
