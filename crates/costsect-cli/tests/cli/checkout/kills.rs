//! Killing a search at its calls of git, resuming it, and comparing the culprit and the checkout.
//!
//! The first kill of each search is before or after one of its calls, in a seeded order that
//! comes to every call in the end. What resumes the search is killed too, up to three times.
//! After one kill in four the search is reset first, which must give the checkout back as well.
//! `COSTSECT_KILLS` sets the number of searches of each kind, or is `all` for every call, and
//! `COSTSECT_SEED` gives another order.

use std::cell::{Cell, RefCell};

use super::awkward::{self, LAST};
use crate::support::Run;
use crate::support::sandbox::Sandbox;

/// Stands in for git, and counts its calls. It kills nothing but the search that called it.
const GIT: &str = r#"
    echo $$ >> "$HOME/calls"; calls=0
    while read -r caller; do calls=$((calls + 1)); [ "$caller" != $$ ] || break; done < "$HOME/calls"
    read -r PATH < "$HOME/path"
    [ "$calls" = "$CALL" ] && [ "$PPID" = "$SEARCH" ] || exec git "$@"
    echo "$WHEN git $*" >> "$HOME/kills"
    case $WHEN in
        before) kill -9 $SEARCH ;;
        during) kill -9 $SEARCH; exec git "$@" ;;
        after) git "$@"; kill -9 $SEARCH ;;
    esac"#;

#[derive(Clone, Copy)]
struct Kill {
    call: usize,
    when: &'static str,
    then_reset: bool,
}

/// One search, which may take several processes.
struct Trial<'a> {
    sandbox: &'a Sandbox,
    /// The snapshot from before the search.
    before: &'a str,
    /// The next one is last. Each counts calls from the one before.
    kills: RefCell<Vec<Kill>>,
    killed: Cell<usize>,
}

impl Trial<'_> {
    /// Gives nothing if the command was killed.
    fn costsect(&self, line: &str) -> Option<Run> {
        let next = self.kills.borrow().last().copied();
        let Kill { call, when, then_reset } =
            next.unwrap_or(Kill { call: 0, when: "never", then_reset: false });
        let run = self.sandbox.shell(&format!(
            r#"cd pkg; export PATH="$HOME/bin:$PATH" SEARCH=$$ CALL={call} WHEN={when}
               exec costsect {line} > "$HOME/stdout" 2> "$HOME/stderr""#
        ));
        if run.status.is_some() {
            let (stdout, stderr) = (self.sandbox.read("../stdout"), self.sandbox.read("../stderr"));
            return Some(Run { stdout, stderr, ..run });
        }
        self.kills.borrow_mut().pop();
        self.killed.set(self.killed.get() + 1);
        self.sandbox.write("../calls", "");
        if then_reset && self.has_begun() {
            self.reset();
        }
        None
    }

    fn reset(&self) {
        let mut runs = std::iter::repeat_with(|| self.costsect("reset --journal ../../j"));
        self.assert_put_back(&runs.find_map(|run| run).unwrap());
    }

    fn story(&self, run: &Run) -> String {
        let [kills, wrong] = ["../kills", "../wrong"].map(|file| self.sandbox.read(file));
        format!("killed\n{kills}{wrong}{}", run.stderr)
    }

    fn assert_put_back(&self, run: &Run) {
        let story = self.story(run);
        assert_eq!(run.status, Some(0), "{story}");
        assert_eq!(awkward::snapshot(self.sandbox), self.before, "{story}");
        assert_eq!(self.sandbox.sh("find .. -name '*.worktree*' -o -name 'new*'"), "", "{story}");
    }

    fn has_begun(&self) -> bool {
        self.sandbox.read("../j").contains('\n')
    }

    fn search(&self, flags: &str, culprit: usize) -> Run {
        let mode = if flags.contains("--no-checkout") { "--no-checkout" } else { "" };
        let start = format!(
            "git --good c0 --bad c{LAST} {flags} --confirm 0 --journal ../../j --json -- ../test.sh {culprit} {mode}"
        );
        loop {
            let line = if self.has_begun() { "resume ../../j --json" } else { &start };
            if let Some(run) = self.costsect(line) {
                return run;
            }
        }
    }

    /// A person's search, who starts it again after a kill, which goes on from its journal.
    fn step(&self, flags: &str, culprit: usize) -> Run {
        let start = format!("start --good c0 --bad c{LAST} {flags} --journal ../../j --json");
        let top = if flags.contains("new") { "../new" } else { "." };
        let mut line = start.clone();
        let ended = loop {
            let Some(run) = self.costsect(&line) else {
                line = start.clone();
                continue;
            };
            if run.status != Some(0) || run.result()["status"] != "open" {
                break run;
            }
            let test = self
                .sandbox
                .shell(&format!("cd {top}; git rev-parse HEAD; ./test.sh {culprit} --by-hand"));
            assert_eq!(run.result()["next"][0], test.stdout.trim());
            let verdict = ["good", "bad"].get(test.status.unwrap() as usize);
            line = format!(
                "{} --json",
                verdict.unwrap_or_else(|| panic!("{}", self.sandbox.read("../wrong")))
            );
        };
        self.reset();
        ended
    }
}

fn survives_kills(search: impl Fn(&Trial, usize) -> Run, flags: &str) {
    let setting = |name| std::env::var(name).ok();
    let seed = setting("COSTSECT_SEED").map_or(1, |seed| seed.parse().unwrap());
    let searches = setting("COSTSECT_KILLS").map_or(2, |count| count.parse().unwrap_or(usize::MAX));
    let mut random = fastrand::Rng::with_seed(seed + flags.len() as u64);
    for has_submodules in [false, true] {
        let sandbox = awkward::project(has_submodules);
        if flags.contains("side") {
            awkward::add_worktree(&sandbox);
        }
        if flags == "steps" {
            sandbox.sh("echo edit >> tracked.mine");
        }
        sandbox.script("../bin/git", GIT);
        let before = awkward::snapshot(&sandbox);
        let culprit = random.usize(1..=3);
        let expected = awkward::hash(&sandbox, culprit);
        let attempt = |kills: Vec<Kill>| {
            sandbox.sh("rm -rf ../j ../j.logs; : > ../calls; : > ../kills");
            let trial =
                Trial { sandbox: &sandbox, before: &before, kills: kills.into(), killed: 0.into() };
            let run = search(&trial, culprit);
            trial.assert_put_back(&run);
            assert_eq!(run.result()["first_bad"], expected, "{}", trial.story(&run));
            trial.killed.get()
        };

        attempt(Vec::new());
        let calls = sandbox.read("../calls").lines().count();
        let mut firsts: Vec<Kill> = (1..=calls)
            .flat_map(|call| ["before", "after"].map(|when| (call, when)))
            .map(|(call, when)| Kill { call, when, then_reset: random.u8(..4) == 0 })
            .collect();
        random.shuffle(&mut firsts);
        let mut killed = 0;
        for &first in firsts.iter().take(searches) {
            let later = |_| Kill {
                call: random.usize(1..=calls / 4),
                when: random.choice(["before", "during", "after"]).unwrap(),
                then_reset: random.u8(..4) == 0,
            };
            killed += attempt((0..3).map(later).chain([first]).collect());
        }
        assert!(killed > 0);
        println!(
            "{flags:?}, submodules {has_submodules}: {killed} kills, in {} of {} searches",
            searches.min(firsts.len()),
            firsts.len()
        );
    }
}

fn running_survives_kills(flags: &str) {
    survives_kills(|trial, culprit| trial.search(flags, culprit), flags);
}

#[test]
fn in_a_new_worktree() {
    running_survives_kills("");
}

#[test]
fn in_a_worktree_for_each_job() {
    running_survives_kills("--jobs 2 --worktree ../../new");
}

#[test]
fn in_place() {
    running_survives_kills("--in-place");
}

#[test]
fn in_a_worktree_of_the_users() {
    running_survives_kills("--worktree ../../side");
}

#[test]
fn with_no_checkout() {
    running_survives_kills("--no-checkout");
}

#[test]
fn step_by_step_with_an_edit() {
    survives_kills(|trial, culprit| trial.step("", culprit), "steps");
}

#[test]
fn step_by_step_in_a_new_worktree() {
    let flags = "--worktree ../../new --copy ../test.sh";
    survives_kills(|trial, culprit| trial.step(flags, culprit), flags);
}
