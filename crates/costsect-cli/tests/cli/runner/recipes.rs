//! The recipes in docs/parallel.md, run as they stand there.

use std::fs;
use std::path::Path;

use super::site::{Backend, Site, on};
use crate::support;

on!([sshd], the_recipe_for_ssh);
fn the_recipe_for_ssh(site: Site) {
    site.sh("mkdir ../bin; sed \"s|exec ssh|exec $(command -v ssh)|\" ../ssh > ../bin/ssh; chmod +x ../bin/ssh");
    follow(&site, "Over ssh");
}

on!([slurm], the_recipe_for_slurm);
fn the_recipe_for_slurm(site: Site) {
    follow(&site, "On Slurm");
}

#[test]
fn the_recipe_for_github_reads_a_status_as_a_search_does() {
    let page = page();
    let step = page.split("- run: |\n").find(|step| step.contains("./test.sh ||")).unwrap();
    let site = Site::new(Backend::Local);
    let commit = site.history(1).pop().unwrap();
    site.write("../step", step.split("\n      - ").next().unwrap());
    for (test, verdict) in [
        ("exit 0", "good\n"),
        ("exit 1", "bad\n"),
        ("exit 124", "bad\n"),
        ("exit 125", "skip\n"),
        ("no-such-program", ""),
        ("kill -KILL $$", ""),
        ("exit 255", ""),
    ] {
        site.script("test.sh", test);
        let run = site.shell(&format!("rm -f {commit}; bash -e ../step"));
        assert_eq!(
            (site.read(&commit).as_str(), run.status == Some(0)),
            (verdict, !verdict.is_empty()),
            "{test}"
        );
    }
}

fn page() -> String {
    fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs/parallel.md"))
        .unwrap()
}

fn follow(site: &Site, section: &str) {
    let page = page();
    let section = page.split("\n## ").find(|text| text.starts_with(section)).unwrap();
    let recipe = section.split("```").nth(1).unwrap().strip_prefix("bash\n").unwrap();

    let hashes = site.history(40);
    site.sh(&format!("git tag v1.0 {}; touch .env", hashes[0]));
    site.script("build.sh", "cp n built");
    site.script("test.sh", "[ $(cat built) -lt 23 ]");
    let run = support::run(site.program("sh").args(["-c", recipe]), "");
    assert!(run.text().lines().next().unwrap().contains(&hashes[23][..12]), "{}", run.stdout);
    assert!(!run.stderr.contains("warning"), "{}", run.stderr);
}
