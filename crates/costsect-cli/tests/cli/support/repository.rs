//! Repositories made on the spot.

use std::fmt::Write;
use std::fs;

use super::sandbox::Sandbox;

/// Each commit's parents, which come before it.
pub type Parents = Vec<Vec<usize>>;

pub fn straight(last: usize) -> Parents {
    (0..=last).map(|commit| Vec::from_iter(commit.checked_sub(1))).collect()
}

/// Makes the sandbox a repository, with the last commit checked out as `main`, and gives the
/// hashes. Each commit has its number as its subject, and in the file `n`.
pub fn build(sandbox: &Sandbox, history: &Parents) -> Vec<String> {
    build_dated(sandbox, history, &Vec::from_iter(0..history.len()))
}

/// The same, with each commit made so many `seconds` after some time.
pub fn build_dated(sandbox: &Sandbox, history: &Parents, seconds: &[usize]) -> Vec<String> {
    let mut stream = String::new();
    for (commit, parents) in history.iter().enumerate() {
        let data = format!("data {}\n{commit}\n", commit.to_string().len());
        let (mark, time) = (commit + 1, 1_700_000_000 + seconds[commit]);
        stream += if parents.is_empty() { "reset refs/heads/main\n" } else { "" };
        write!(stream, "commit refs/heads/main\nmark :{mark}\ncommitter Test <test@example.com> {time} +0000\n{data}").unwrap();
        for (order, parent) in parents.iter().enumerate() {
            writeln!(stream, "{} :{}", if order == 0 { "from" } else { "merge" }, parent + 1)
                .unwrap();
        }
        write!(stream, "M 100644 inline n\n{data}").unwrap();
    }
    sandbox.write("../stream", stream);
    sandbox.sh("git init -q -b main; git fast-import --quiet --export-marks=../marks < ../stream; git reset -q --hard");

    let mut hashes = vec![String::new(); history.len()];
    for line in fs::read_to_string(sandbox.path("../marks")).unwrap().lines() {
        let (mark, hash) = line[1..].split_once(' ').unwrap();
        hashes[mark.parse::<usize>().unwrap() - 1] = hash.into();
    }
    hashes
}

/// For each commit, whether it is `culprit` or comes from it.
pub fn failures(history: &Parents, culprit: usize) -> Vec<bool> {
    let mut fails = Vec::new();
    for (commit, parents) in history.iter().enumerate() {
        fails.push(commit == culprit || parents.iter().any(|&parent| fails[parent]));
    }
    fails
}
