//! The closing comparison, against what `git bisect run` really probes.

use fastrand::Rng;

use crate::support::repository::{self, Parents};
use crate::support::sandbox::Sandbox;

const LAST: usize = 40;

/// Four branches whose commits take turns, and which merge one another now and then.
fn interleaved(random: &mut Rng) -> Parents {
    let (mut history, mut tips) = (vec![Vec::new()], [0; 4]);
    for commit in 1..LAST {
        let (own, other) = (random.usize(..4), tips[random.usize(..4)]);
        let merged = Some(other).filter(|&other| other != tips[own] && random.u8(..4) == 0);
        history.push([tips[own]].into_iter().chain(merged).collect());
        tips[own] = commit;
    }
    history.push(tips.into());
    history
}

#[test]
fn the_comparison_is_with_the_commits_that_git_probes() {
    for seed in 0..8 {
        let (sandbox, mut random) = (Sandbox::new(), Rng::with_seed(seed));
        let history = interleaved(&mut random);
        // In order, all in one second, in batches as a rebase leaves them, and by wrong clocks.
        let date = |commit| [commit, 0, commit / 8, random.usize(..LAST)][seed as usize % 4];
        let dates = Vec::from_iter((0..=LAST).map(date));
        let hashes = repository::build_dated(&sandbox, &history, &dates);
        // A sum of these costs tells which commits were probed.
        let rows =
            hashes.iter().zip(0..).map(|(hash, commit)| format!("{hash},{}\n", 1u64 << commit));
        sandbox.write("../costs.csv", format!("commit,cost\n{}", String::from_iter(rows)));

        for culprit in (0..4).map(|_| random.usize(1..=LAST)) {
            let (good, broken) = (&hashes[0], &hashes[culprit]);
            let test = format!(
                "echo $(cat n) >> $HOME/probed; ! git merge-base --is-ancestor {broken} HEAD"
            );
            sandbox.script("../test", &test);
            let probed = sandbox.sh(&format!(
                ": > ../probed; git bisect start main {good} >&2; git bisect run $HOME/test >&2
                 git bisect reset >&2; cat ../probed"
            ));
            let cost: u64 =
                probed.lines().map(|commit| 1u64 << commit.parse::<u32>().unwrap()).sum();

            let search = format!(
                "costsect git --good {good} --bad main --costs ../costs.csv --confirm 0 --json"
            );
            let run = sandbox.shell(&format!("{search} -- $HOME/test"));
            let result = run.assert_found(broken.as_str()).result();
            assert_eq!(result["midpoint"]["cost"], cost, "seed {seed}: git probed {probed:?}");
        }
    }
}
