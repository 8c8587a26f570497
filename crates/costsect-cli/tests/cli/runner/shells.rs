//! What is particular to the shells and the containers in which probes run.

use super::site::{HOLD, Site, on};

on!(wrapped, the_users_variables_reach_the_test);
fn the_users_variables_reach_the_test(site: Site) {
    // Each word of our scripts is the name of a variable that the user has exported.
    let sources = concat!(env!("CARGO_MANIFEST_DIR"), "/../costsect-search/src");
    let names = site.sh(&format!(
        "find {sources} -name '*.sh' -exec cat {{}} + | tr -cs a-z_ '\\n' | sed 's/^_cs_//' | grep '^[a-z]' | sort -u"
    ));
    let exports: String = names.lines().map(|name| format!("export {name}=mine\n")).collect();
    assert!(exports.contains("export timeout=") && exports.contains("export job="), "{exports}");
    site.write("../exports", &exports);
    let hashes = site.history(1);
    site.script("test", "env | grep '=mine$' | sort > $SANDBOX/seen; [ $(cat n) = 0 ]");
    let search = format!(
        ". ../exports; exec costsect git --good {} --timeout 1h --setup true {} --json -- ./test",
        hashes[0],
        site.flags()
    );
    crate::support::run(site.program("/bin/sh").args(["-c", &search]), "")
        .assert_found(&*hashes[1]);
    let seen = site.read("../seen");
    let lost: Vec<_> =
        names.lines().filter(|name| !seen.lines().any(|it| it == format!("{name}=mine"))).collect();
    assert!(lost.is_empty(), "{lost:?}");
}

on!(wrapped, a_signal_has_its_usual_status);
fn a_signal_has_its_usual_status(site: Site) {
    site.script("test", "ulimit -c 0; [ $1 -lt 2 ] || kill -s SEGV $$");
    site.search("run --good 0 --bad 4 --bad-status crash BACKEND -- ./test {}").assert_found(2);
    assert_eq!(site.recorded()[0]["status"], 139);
    // What the wrapper's shell says of it would make each failure look different.
    let log = site.read("../j.logs/001.log");
    assert_eq!(log.trim_start_matches("Welcome, 42\n"), "");
}

#[cfg(target_os = "linux")]
on!([local, shell, busybox], a_dead_child_that_nobody_reaps_is_not_waited_for);
#[cfg(target_os = "linux")]
fn a_dead_child_that_nobody_reaps_is_not_waited_for(site: Site) {
    // As a container's first process may, this one takes in orphans and never reaps them.
    rustix::process::set_child_subreaper(Some(rustix::process::getpid())).unwrap();
    // The child's parent is then a sleep, which reaps nothing either.
    let held = format!("sh -c '{HOLD}' & exec sleep 600");
    site.script("test", &format!("[ $1 != 1 ] || {{ {held}; }}; until [ -s $SANDBOX/held ]; do sleep 0.05; done; [ $1 -lt 3 ]"));
    let search = site.start("run --good 0 --bad 3 -j 2 --kill-after 1d BACKEND -- ./test {}");
    crate::support::outcome::eventually(|| site.read("../stdout").ends_with("}\n"));
    search.finish().assert_found(3);
    assert!(site.sh("ps -o stat= -p $(cat ../held)").starts_with('Z'));
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs strace"]
fn a_search_needs_no_flock_and_is_still_kept_to_itself() {
    let site = Site::new(super::site::Backend::Local);
    let hashes = site.history(4);
    site.script(
        "../bin/unlocked",
        r#"exec strace -f -o /dev/null -e trace=flock -e inject=flock:error=ENOSYS costsect "$@""#,
    );
    site.script("test", "[ -e $SANDBOX/second ] || costsect resume $SANDBOX/j 2> $SANDBOX/second; [ $(cat n) -lt 3 ]");
    let search = ["git", "--good", &hashes[0], "--journal", "../j", "--json", "--", "./test"];
    crate::support::run(site.program("unlocked").args(search), "").assert_found(&*hashes[3]);
    assert!(
        site.read("../second").contains("in use by another search"),
        "{}",
        site.read("../second")
    );
    assert_eq!(site.sh("find .. -name '*.lock'"), "");
}
