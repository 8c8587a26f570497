//! What is particular to Slurm.

use std::sync::Mutex;
use std::thread;
use std::time::{Duration, Instant};

use rustix::process::Signal;

use crate::outcome::eventually;
use crate::sandbox::Sandbox;
use crate::site::{HOLD, Site, on};

on!([slurm], a_job_that_slurm_refuses_gives_no_verdict);
fn a_job_that_slurm_refuses_gives_no_verdict(site: Site) {
    let run = site.search("run --good 0 --bad 4 --slurm-args '-p nowhere' ENGINE -- test {} -lt 3");
    assert!(run.assert_status(1).assert_says(&["nvalid partition"]).probes().is_empty());
    let run = site.search("resume ../j --json --slurm-args '-t 61'");
    assert!(
        run.assert_status(1).assert_says(&["cannot start the job (Partition"]).probes().is_empty()
    );
    site.search("resume ../j --json --slurm-args '-p main'").assert_found(3);
    site.assert_nothing_is_left();
}

on!([slurm], a_job_that_slurm_ends_is_put_back);
fn a_job_that_slurm_ends_is_put_back(site: Site) {
    site.script(
        "test",
        &format!("if mkdir $SANDBOX/once; then trap 'exit 1' TERM; {HOLD}; fi; [ $1 -lt 3 ]"),
    );
    let search = site.start_until_held("run --good 0 --bad 4 ENGINE -- ./test {}");
    site.slurm(&format!("scancel {}", site.slurm_jobs()));
    search.finish().assert_found(3).assert_says(&["CANCELLED"]);
    site.assert_nothing_is_left();
}

on!([slurm], the_queue_is_no_time_out_and_ctrl_c_empties_it);
fn the_queue_is_no_time_out_and_ctrl_c_empties_it(site: Site) {
    let flags = "--slurm-args --hold --timeout 0.1s --on-timeout bad";
    let search = site.start(&format!("run --good 0 --bad 2 {flags} ENGINE -- true"));
    eventually(|| !site.slurm_jobs().is_empty());
    thread::sleep(Duration::from_secs(1));
    assert!(search.end_with(Signal::INT).assert_status(130).probes().is_empty());
    site.assert_nothing_is_left();
}

on!([slurm], the_queue_is_no_cost);
fn the_queue_is_no_cost(site: Site) {
    let flags = "--slurm-args --hold --setup true --no-check-ends";
    let search = site.start(&format!("run --good 0 --bad 2 {flags} ENGINE -- false"));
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
        site.start_until_held(&format!("run --good 0 --bad 4 {flags} ENGINE -- ./test {{}}"));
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
    let search =
        site.start_until_held("run --good 0 --bad 4 --metric time --max-probes 1 ENGINE -- ./test");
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
    let search = site.start_until_held("run --good 0 --bad 4 ENGINE -- ./test {}");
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
    let search = site.start("run --good 0 --bad 4 --slurm-args --hold ENGINE -- ./test {}");
    eventually(|| !site.slurm_jobs().is_empty());
    site.write("../silent", "");
    search.end_with(Signal::INT).assert_status(130).assert_says(&["may still be there"]);
    site.sh("rm ../silent");
    site.search("resume ../j --json --ssh : -- test {} -lt 3").assert_found(3);
    site.assert_nothing_is_left();
}

#[test]
fn without_slurm_the_search_stops() {
    let search = "it=$(command -v costsect); PATH=$PWD $it run --good 0 --bad 2 --slurm -- true";
    Sandbox::new().shell(search).assert_status(1).assert_says(&["cannot run sbatch"]);
}
