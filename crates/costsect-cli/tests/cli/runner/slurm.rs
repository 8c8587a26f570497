//! What is particular to Slurm.

use std::sync::Mutex;
use std::thread;
use std::time::{Duration, Instant};

use rustix::process::Signal;

use super::site::{HOLD, Site, on};
use crate::support::outcome::eventually;
use crate::support::sandbox::Sandbox;

on!([slurm], a_job_that_slurm_refuses_gives_no_verdict);
fn a_job_that_slurm_refuses_gives_no_verdict(site: Site) {
    let run =
        site.search("run --good 0 --bad 4 --slurm-args '-p nowhere' BACKEND -- test {} -lt 3");
    assert!(run.assert_status(1).assert_says(&["nvalid partition"]).probes().is_empty());
    let search = site.start("resume ../j --json --slurm-args '-t 61'");
    eventually(|| site.read("../stderr").contains("queue (Partition"));
    assert!(search.end_with(Signal::INT).assert_status(130).probes().is_empty());
    site.search("resume ../j --json --slurm-args '-p main'").assert_found(3);
    site.assert_nothing_is_left();
}

on!([slurm], a_job_that_slurm_ends_is_put_back);
fn a_job_that_slurm_ends_is_put_back(site: Site) {
    site.script(
        "test",
        &format!("if mkdir $SANDBOX/once; then trap 'exit 1' TERM; {HOLD}; fi; [ $1 -lt 3 ]"),
    );
    let search = site.start_until_held("run --good 0 --bad 4 BACKEND -- ./test {}");
    site.slurm(&format!("scancel {}", site.slurm_jobs()));
    search.finish().assert_found(3).assert_says(&["CANCELLED"]);
    site.assert_nothing_is_left();
}

on!([slurm], the_queue_is_no_time_out_and_ctrl_c_empties_it);
fn the_queue_is_no_time_out_and_ctrl_c_empties_it(site: Site) {
    let flags = "--slurm-args --hold --timeout 0.1s --on-timeout bad";
    let search = site.start(&format!("run --good 0 --bad 2 {flags} BACKEND -- true"));
    eventually(|| !site.slurm_jobs().is_empty());
    thread::sleep(Duration::from_secs(1));
    assert!(search.end_with(Signal::INT).assert_status(130).probes().is_empty());
    site.assert_nothing_is_left();
}

on!([slurm], the_queue_is_no_cost);
fn the_queue_is_no_cost(site: Site) {
    let flags = "--slurm-args --hold --setup true --no-check-ends";
    let search = site.start(&format!("run --good 0 --bad 2 {flags} BACKEND -- false"));
    eventually(|| !site.slurm_jobs().is_empty());
    thread::sleep(Duration::from_secs(3));
    let released = Instant::now();
    site.slurm(&format!("scontrol release {}", site.slurm_jobs()));
    let spent = search.finish().assert_found(1).result()["spent"].clone();
    assert!(spent["seconds"].as_f64().unwrap() < released.elapsed().as_secs_f64(), "{spent}");
}

/// Runs a search whose first probe is held until another job takes its place.
fn preempted_in(partition: &str, site: &Site) {
    // The node has room for only one such job, beside the small ones of the other tests.
    const LARGE: &str = "-c 150";
    static NODE: Mutex<()> = Mutex::new(());
    let _turn = NODE.lock();
    let flags = format!("--slurm-args '-p {partition} {LARGE}'");
    let search =
        site.start_until_held(&format!("run --good 0 --bad 4 {flags} BACKEND -- ./test {{}}"));
    site.slurm(&format!("sbatch -p main {LARGE} -o /dev/null -D / --wrap true"));
    search.finish().assert_found(3).assert_says(&["PREEMPTED"]);
    site.assert_nothing_is_left();
}

on!([slurm], a_preempted_job_is_put_back);
fn a_preempted_job_is_put_back(site: Site) {
    site.script(
        "test",
        &format!("if mkdir $SANDBOX/once; then trap 'exit 1' TERM; {HOLD}; fi; [ $1 -lt 3 ]"),
    );
    preempted_in("yielding", &site);
}

on!([slurm], a_test_that_is_given_time_to_stop_gives_no_verdict);
fn a_test_that_is_given_time_to_stop_gives_no_verdict(site: Site) {
    // Slurm signals only the step, so the job itself completes.
    site.script("step", &format!("trap 'exit 1' TERM; {HOLD}"));
    site.script("test", "if mkdir $SANDBOX/once; then srun ./step || exit 1; fi; [ $1 -lt 3 ]");
    preempted_in("graceful", &site);
}

on!([slurm], a_suspension_is_not_measured);
fn a_suspension_is_not_measured(site: Site) {
    site.script("test", &format!("if mkdir $SANDBOX/once; then {HOLD}; fi"));
    let search = site
        .start_until_held("run --good 0 --bad 4 --metric time --max-probes 1 BACKEND -- ./test");
    let job = site.slurm_jobs();
    site.slurm(&format!("scontrol suspend {job}"));
    eventually(|| site.sh("ps -o stat= -p $(cat ../held)").starts_with('T'));
    site.slurm(&format!("scontrol resume {job}"));
    site.release();
    assert_eq!(search.finish().assert_says(&["was suspended"]).probes().len(), 1);
}

/// Makes Slurm's commands fail for as long as the file `../silent` is there.
fn with_a_controller_that_can_go_silent(site: &Site) {
    for program in ["sbatch", "scancel", "squeue"] {
        let real = site.sh(&format!("command -v {program}"));
        let silence =
            "echo >> $SANDBOX/unanswered; echo Unable to contact slurm controller; exit 1";
        let body = format!(r#"if [ -e $SANDBOX/silent ]; then {silence}; fi; exec {real} "$@""#);
        site.script(&format!("../bin/{program}"), &body);
    }
    site.script(
        "test",
        &format!("echo $1 >> $SANDBOX/runs; if mkdir $SANDBOX/once; then {HOLD}; fi; [ $1 -lt 3 ]"),
    );
}

on!([slurm], a_job_outlives_the_controllers_silence);
fn a_job_outlives_the_controllers_silence(site: Site) {
    with_a_controller_that_can_go_silent(&site);
    let search = site.start_until_held("run --good 0 --bad 4 BACKEND -- ./test {}");
    site.write("../silent", "");
    site.release();
    eventually(|| site.read("../unanswered").len() > 2);
    site.sh("rm ../silent");
    search.finish().assert_found(3);
    assert_eq!(site.read("../runs"), "2\n3\n");
}

on!([slurm], a_job_that_could_not_be_cancelled_is_ended_on_resuming_elsewhere);
fn a_job_that_could_not_be_cancelled_is_ended_on_resuming_elsewhere(site: Site) {
    with_a_controller_that_can_go_silent(&site);
    let search = site.start("run --good 0 --bad 4 --slurm-args --hold BACKEND -- ./test {}");
    eventually(|| !site.slurm_jobs().is_empty());
    site.write("../silent", "");
    search.end_with(Signal::INT).assert_status(130).assert_says(&["may still be there"]);
    site.sh("rm ../silent");
    site.search("resume ../j --json --ssh : -- test {} -lt 3").assert_found(3);
    site.assert_nothing_is_left();
}

on!([queue], a_reason_for_waiting_is_shown_and_outwaited);
fn a_reason_for_waiting_is_shown_and_outwaited(site: Site) {
    site.write("../pending", "InvalidAccount");
    let search = site.start("run --good 0 --bad 3 -j 2 BACKEND -- test {} -lt 2");
    eventually(|| site.read("../stderr").contains("(InvalidAccount)"));
    site.sh("rm ../pending");
    let run = search.finish();
    assert_eq!(run.assert_found(2).stderr.matches("InvalidAccount").count(), 1, "{}", run.stderr);
    // The two jobs shared a question, and none was about other users' jobs.
    let questions = site.read("../questions");
    assert!(questions.contains(",costsect-"), "{questions}");
    assert!(questions.lines().all(|line| line.contains("--user=")), "{questions}");
}

on!([queue], a_job_that_another_cluster_runs_is_waited_for);
fn a_job_that_another_cluster_runs_is_waited_for(site: Site) {
    site.write("../running", "REVOKED|N/A");
    site.script("test", "until [ -s $SANDBOX/questions ]; do sleep 0.05; done; [ $1 -lt 1 ]");
    let run = site.search("run --good 0 --bad 2 BACKEND -- ./test {}");
    assert!(!run.assert_found(1).stderr.contains("warning"), "{}", run.stderr);
}

on!([queue], a_result_that_shows_late_is_waited_for_after_running_out_of_memory);
fn a_result_that_shows_late_is_waited_for_after_running_out_of_memory(site: Site) {
    site.write("../ended", "OUT_OF_MEMORY|N/A");
    // The result appears only once the search has seen the job's end.
    let late = r#"until [ $(wc -l < $SANDBOX/questions) -ge 2 ]; do sleep 0.05; done; sleep 0.3"#;
    let real = site.sh("command -v mv");
    site.script(
        "../bin/mv",
        &format!(r#"case $2 in */result) ({late}; {real} "$@") & ;; *) {real} "$@";; esac"#),
    );
    let run = site.search("run --good 0 --bad 2 --no-check-ends --max-probes 1 BACKEND -- false");
    assert_eq!(run.probed(), [1]);
    assert!(!run.stderr.contains("goes back"), "{}", run.stderr);
}

/// Lets a job fail while the search is down, and lets Slurm forget it. Returns the first verdict.
fn verdict_after_slurm_forgets(site: &Site, running: &str) -> serde_json::Value {
    site.write("../running", running);
    site.script("test", &format!("if mkdir $SANDBOX/once; then {HOLD}; exit 1; fi; [ $1 -lt 4 ]"));
    site.start_until_held("run --good 0 --bad 4 --max-probes 1 BACKEND -- ./test {}")
        .end_with(Signal::KILL);
    site.release();
    eventually(|| !site.sh("grep -l ^COMPLETED ../queue/* || :").is_empty());
    site.sh("rm ../queue/* ../running");
    site.search("resume ../j --json");
    site.recorded()[0]["verdict"].clone()
}

on!([queue], a_forgotten_job_that_was_preempted_is_run_again);
fn a_forgotten_job_that_was_preempted_is_run_again(site: Site) {
    assert_eq!(verdict_after_slurm_forgets(&site, "RUNNING|2026-01-01T00:00:00"), "good");
}

on!([queue], a_forgotten_job_that_was_left_alone_keeps_its_verdict);
fn a_forgotten_job_that_was_left_alone_keeps_its_verdict(site: Site) {
    assert_eq!(verdict_after_slurm_forgets(&site, "RUNNING|N/A"), "bad");
}

on!([slurm], a_job_can_tell_that_it_ran_undisturbed);
fn a_job_can_tell_that_it_ran_undisturbed(site: Site) {
    site.script("test", HOLD);
    site.start_until_held("run --good 0 --bad 4 BACKEND -- ./test").end_with(Signal::KILL);
    site.release();
    eventually(|| site.slurm_jobs().is_empty());
    assert!(site.sh("cat ../j.logs/*.slurm/*/state").starts_with("RUNNING|N/A|"));
}

#[test]
fn without_slurm_the_search_stops() {
    let search = "it=$(command -v costsect); PATH=$PWD $it run --good 0 --bad 2 --slurm -- true";
    Sandbox::new().shell(search).assert_status(1).assert_says(&["cannot run sbatch"]);
}
