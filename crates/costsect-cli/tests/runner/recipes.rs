//! The recipes in docs/parallel.md that need an engine, run as they stand there.

use std::fs;
use std::path::Path;

use crate::site::{Site, on};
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

fn follow(site: &Site, section: &str) {
    let page = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs/parallel.md");
    let page = fs::read_to_string(page).unwrap();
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
