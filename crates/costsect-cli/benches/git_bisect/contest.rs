//! Both tools on one repository. The test script keeps the score, so neither is taken at its word.

use std::collections::HashMap;

use crate::repository::{self, Parents};
use crate::sandbox::Sandbox;

pub struct Contest {
    sandbox: Sandbox,
    history: Parents,
    hashes: Vec<String>,
    commits: HashMap<String, usize>,
    random: fastrand::Rng,
}

impl Contest {
    pub fn new(history: Parents) -> Contest {
        let sandbox = Sandbox::new();
        let hashes = repository::build(&sandbox, &history);
        sandbox.script(
            "../test",
            r#"! git rev-parse HEAD | tee -a "$HOME/probed" | grep -qFf "$HOME/bad""#,
        );
        let commits = hashes.iter().cloned().zip(0..).collect();
        Contest { sandbox, history, hashes, commits, random: fastrand::Rng::with_seed(375) }
    }

    pub fn list_cached(&self, is_cached: impl Fn(usize) -> bool) {
        let cached = (0..self.hashes.len()).filter(|&commit| is_cached(commit));
        let rows: String = cached.map(|commit| format!("{},1m\n", self.hashes[commit])).collect();
        self.sandbox.write("../cached.csv", rows);
    }

    /// What costsect and git spend on average, on culprits drawn at random.
    pub fn averages(
        &mut self,
        searches: u32,
        flags: &str,
        price: impl Fn(usize) -> f64,
    ) -> (f64, f64) {
        let good = &self.hashes[0];
        let costsect =
            format!("costsect git --good {good} --bad main --confirm 0 {flags} -- ../test");
        let git = format!("git bisect start main {good}; git bisect run ../test; git bisect reset");
        let (mut ours, mut gits) = (0.0, 0.0);
        for _ in 0..searches {
            let culprit = self.random.usize(1..self.history.len());
            let failures = repository::failures(&self.history, culprit);
            let bad = self.hashes.iter().zip(failures).filter(|(_, fails)| *fails);
            self.sandbox
                .write("../bad", bad.map(|(hash, _)| format!("{hash}\n")).collect::<String>());
            ours += self.probes(&costsect, culprit).into_iter().map(&price).sum::<f64>();
            gits += self.probes(&git, culprit).into_iter().map(&price).sum::<f64>();
        }
        (ours / f64::from(searches), gits / f64::from(searches))
    }

    fn probes(&self, search: &str, culprit: usize) -> Vec<usize> {
        self.sandbox.write("../probed", "");
        let output = self.sandbox.sh(search);
        assert!(
            output.contains(&format!("{} is the first bad commit", self.hashes[culprit])),
            "{output}"
        );
        self.sandbox.sh("cat ../probed").lines().map(|hash| self.commits[hash]).collect()
    }
}
