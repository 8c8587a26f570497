//! What is particular to Slurm.

use std::thread;
use std::time::Duration;

use rustix::process::Signal;

use crate::outcome::eventually;
use crate::sandbox::Sandbox;
use crate::site::{HOLD, Site, on};

on!([slurm], a_job_that_slurm_refuses_gives_no_verdict);
fn a_job_that_slurm_refuses_gives_no_verdict(site: Site) {
    let run = site.search("run --good 0 --bad 4 --slurm-args '-p nowhere' ENGINE -- test {} -lt 3");
    assert!(run.assert_status(1).assert_says(&["nvalid partition"]).probes().is_empty());
    let run = site.search("resume ../j --json --slurm-args '-t 61'");
    assert!(run.assert_status(1).assert_says(&["PartitionTimeLimit"]).probes().is_empty());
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
    site.write("../held", "\n");
    let flags = "--slurm-args --hold --timeout 0.1s --on-timeout bad";
    let search = site.start_until_held(&format!("run --good 0 --bad 2 {flags} ENGINE -- true"));
    eventually(|| !site.slurm_jobs().is_empty());
    thread::sleep(Duration::from_secs(1));
    assert!(search.end_with(Signal::INT).assert_status(130).probes().is_empty());
    site.assert_nothing_is_left();
}

#[test]
fn without_slurm_the_search_stops() {
    let search = "it=$(command -v costsect); PATH=$PWD $it run --good 0 --bad 2 --slurm -- true";
    Sandbox::new().shell(search).assert_status(1).assert_says(&["cannot run sbatch"]);
}
