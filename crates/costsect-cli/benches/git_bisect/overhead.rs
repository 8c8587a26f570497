//! What a whole search takes beyond its test: time with a quick test, and work in a large tree.

use std::fmt::Write;
use std::process::Stdio;
use std::time::Instant;

use wait4::Wait4;

use crate::sandbox::Sandbox;

const LAST: usize = 1024;

/// Seconds on the clock and of the processor, and probes, summed over several searches.
#[derive(Default)]
struct Usage {
    clock: f64,
    processor: f64,
    probes: usize,
}

/// A test of 0.1 s. With Python, it imports a file that keeps its size in every commit.
pub fn quick() {
    let python = "python3 -Sc 'import m, sys; sys.exit(m.N >= 1000 + int(sys.argv[1]))' $1";
    for (extension, test) in [("c", "[ $(cat n) -lt $1 ]"), ("py", python)] {
        let sandbox = project(200, extension, &format!("sleep 0.1; {test}"));
        for (place, ours, gits) in compare(&sandbox, &[337, 700]) {
            println!(
                "a test of 0.1 s, .{extension} files, {place}: {:.2} s and {} probes against git's \
                 {:.2} s and {}, {:.2} times as long",
                ours.clock,
                ours.probes,
                gits.clock,
                gits.probes,
                ours.clock / gits.clock
            );
        }
    }
}

pub fn wide() {
    let sandbox = project(50_000, "c", "[ $(cat n) -lt $1 ]");
    for (place, ours, gits) in compare(&sandbox, &[337]) {
        println!(
            "50,000 files, {place}: {:.2} s of processor time against git's {:.2} s, {:.2} times as much",
            ours.processor,
            gits.processor,
            ours.processor / gits.processor
        );
    }
}

/// Each commit changes `n`, `m.EXTENSION` and one of the other files.
fn project(files: usize, extension: &str, test: &str) -> Sandbox {
    let mut stream = String::new();
    for commit in 0..=LAST {
        let time = 1_700_000_000 + commit;
        writeln!(
            stream,
            "commit refs/heads/main\ncommitter T <t@example.com> {time} +0000\ndata 0"
        )
        .unwrap();
        let mut add = |path: String, text: String| {
            writeln!(stream, "M 100644 inline {path}\ndata {}\n{text}", text.len()).unwrap();
        };
        add("n".into(), commit.to_string());
        add(format!("m.{extension}"), format!("N = {}", 1000 + commit));
        let changed = commit * 7919 % files;
        for file in if commit == 0 { 0..files } else { changed..changed + 1 } {
            add(
                format!("{}/{}/{file}.{extension}", file / 2500, file / 25),
                format!("{file} {commit}"),
            );
        }
    }
    let sandbox = Sandbox::new();
    sandbox.write("../stream", stream);
    // Git reads every file again for as long as the index is no newer than they are.
    sandbox.sh("git init -q -b main; git fast-import --quiet < ../stream; git reset -q --hard
                echo __pycache__ > .git/info/exclude; sleep 1; git status");
    sandbox.script("../test", &format!(r#"echo >> "$HOME/probes"; {test}"#));
    sandbox
}

fn compare(sandbox: &Sandbox, culprits: &[usize]) -> [(&'static str, Usage, Usage); 2] {
    [("in place", "--in-place"), ("in a new worktree", "")].map(|(place, flag)| {
        let (mut ours, mut gits) = (Usage::default(), Usage::default());
        for &culprit in culprits {
            let (good, test) = (format!("main~{LAST}"), format!("../test {culprit}"));
            let search =
                format!("costsect git --good {good} --confirm 0 --weight 1 {flag} -- {test}");
            ours.add(sandbox, &search, culprit);
            // Git does nothing about stale bytecode, and would name the wrong commit.
            let search = format!(
                "rm -rf __pycache__; export PYTHONDONTWRITEBYTECODE=1
                 git bisect start main {good}; git bisect run {test}; git bisect reset"
            );
            gits.add(sandbox, &search, culprit);
        }
        (place, ours, gits)
    })
}

impl Usage {
    fn add(&mut self, sandbox: &Sandbox, search: &str, culprit: usize) {
        let mut shell = sandbox.command("sh");
        let script = format!("exec > ../said 2> /dev/null; : > ../probes; {search}");
        let started = Instant::now();
        let ended =
            shell.args(["-ec", &script]).stdin(Stdio::null()).spawn().unwrap().wait4().unwrap();
        self.clock += started.elapsed().as_secs_f64();
        self.processor += (ended.rusage.utime + ended.rusage.stime).as_secs_f64();
        self.probes += sandbox.sh("wc -l < ../probes").parse::<usize>().unwrap();
        let hash = sandbox.sh(&format!("git rev-parse main~{}", LAST - culprit));
        let said = sandbox.sh("cat ../said");
        assert!(said.contains(&format!("{hash} is the first bad commit")), "{search}\n{said}");
    }
}
