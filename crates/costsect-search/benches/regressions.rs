//! The commits that a search builds to find real regressions, beside git's halving.
//!
//!     cargo bench -p costsect-search --bench regressions -- FOLDER [SEARCHES]
//!
//! docs/internals/weights.md describes the folder's files. Each regression is placed at random in
//! a window of 512 commits of its history, and found with the default check.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::error::Error;
use std::fs;
use std::ops::Range;

use costsect_bisect::{
    Candidate, Candidates, Finding, Graph, Observation, Policy, Reading, Role, Series, Session,
    Spec, Worker,
};
use costsect_search::git::weights::{mentions, model};
use fastrand::Rng;
use serde::Deserialize;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const COMMITS: usize = 512;
/// How often each project is searched for each row, unless the command says otherwise.
const SEARCHES: usize = 300;

#[derive(Deserialize)]
struct Project {
    paths: Vec<String>,
    /// Oldest first, each as its files: an index into `paths`, lines added and lines deleted.
    commits: Vec<Vec<(usize, u64, u64)>>,
    regressions: Vec<Regression>,
}

#[derive(Deserialize)]
struct Regression {
    culprit: usize,
    /// The files in the failing test's stack trace.
    named: Option<Vec<String>>,
    /// The file that the fix changed.
    fixed_in: Option<String>,
}

fn main() -> Result<()> {
    let mut args = std::env::args().skip(1).filter(|arg| arg != "--bench");
    let Some(folder) = args.next() else {
        println!("Skipped: name a folder of regressions.");
        return Ok(());
    };
    let searches = args.next().map_or(Ok(SEARCHES), |text| text.parse())?;
    let files: BTreeSet<_> =
        fs::read_dir(folder)?.map(|file| Ok(file?.path())).collect::<Result<_>>()?;

    let mut built: BTreeMap<(&str, String), Vec<usize>> = BTreeMap::new();
    for file in files {
        let project: Project = serde_json::from_slice(&fs::read(&file)?)?;
        let name = file.file_stem().unwrap_or_default().to_string_lossy();
        let mut random = Rng::with_seed(375);
        let mut regressions = Vec::from_iter(&project.regressions);
        random.shuffle(&mut regressions);
        for regression in regressions.into_iter().cycle().take(searches) {
            for (known, count) in project.replay(regression, &mut random)? {
                built.entry((known, name.to_string())).or_default().push(count);
                built.entry((known, "(all)".into())).or_default().push(count);
            }
        }
    }
    println!("{:28} {:14} searches  mean built  most", "what is known", "project");
    for ((known, project), counts) in built {
        let mean = counts.iter().sum::<usize>() as f64 / counts.len() as f64;
        let most = counts.iter().max().unwrap_or(&0);
        println!("{known:28} {project:14} {:8} {mean:11.2} {most:5}", counts.len());
    }
    Ok(())
}

impl Project {
    /// The commits built for each thing that a search may know.
    fn replay(
        &self,
        regression: &Regression,
        random: &mut Rng,
    ) -> Result<Vec<(&'static str, usize)>> {
        let culprit = regression.culprit;
        let first = random
            .usize(culprit.saturating_sub(COMMITS - 1)..=culprit.min(self.commits.len() - COMMITS));
        let window = first..first + COMMITS;
        let answer = Candidate::new((culprit - first + 1) as u64);
        let sizes = model::sizes(&self.lines(&window, |_| true));
        let suspecting = |files: &[String]| {
            let lines = self.lines(&window, |path| files.iter().any(|file| file == path));
            let weights = sizes.iter().zip(model::boosts(&lines)).map(|(size, boost)| size + boost);
            let weights = Series::list(Candidate::new(1), weights);
            commits_built(line()?.weights(weights).confirm_auto(), answer)
        };

        let git = line()?.policy(Policy::Midpoint).check_ends(false);
        let mut built = vec![
            ("nothing, by git's halving", commits_built(git, answer)?),
            ("the diffs", suspecting(&[])?),
            ("two wrong files", suspecting(&self.wrong_files(&window, culprit, random))?),
        ];
        if let Some(named) = &regression.named {
            let trace: String = named.iter().map(|name| format!("\tat f({name}:1)\n")).collect();
            let files = mentions::named_files(&trace, &self.paths_in(0..window.end));
            built.push(("the failure's output", suspecting(&files)?));
        }
        if let Some(file) = &regression.fixed_in {
            built.push(("the file that was fixed", suspecting(std::slice::from_ref(file))?));
        }
        Ok(built)
    }

    /// For each commit of `window`, its risky lines in the files that `counts` accepts.
    fn lines(&self, window: &Range<usize>, counts: impl Fn(&str) -> bool) -> Vec<f64> {
        let of_file = |&(path, added, deleted): &(usize, u64, u64)| {
            let path = &self.paths[path];
            counts(path).then(|| model::risky_lines(path, added + deleted))
        };
        let commits = self.commits[window.clone()].iter();
        commits.map(|files| files.iter().filter_map(of_file).sum()).collect()
    }

    fn paths_in(&self, commits: Range<usize>) -> Vec<&str> {
        let paths: BTreeSet<usize> =
            self.commits[commits].iter().flatten().map(|file| file.0).collect();
        paths.into_iter().map(|path| self.paths[path].as_str()).collect()
    }

    /// Two files that other commits of `window` change, and the culprit does not.
    fn wrong_files(&self, window: &Range<usize>, culprit: usize, random: &mut Rng) -> Vec<String> {
        let right = self.paths_in(culprit..culprit + 1);
        let wrong = self.paths_in(window.clone()).into_iter().filter(|path| !right.contains(path));
        random.choose_multiple(wrong.map(String::from), 2)
    }
}

/// A good commit, and the window after it.
fn line() -> Result<Spec> {
    let mut graph = Graph::new();
    let mut last = graph.add(&[])?;
    graph.mark(last, Role::Good)?;
    for _ in 0..COMMITS {
        last = graph.add(&[last])?;
    }
    graph.mark(last, Role::Bad)?;
    Ok(Spec::new(Candidates::Graph(graph)))
}

/// How many distinct commits the search probes. It must find `answer`.
fn commits_built(spec: Spec, answer: Candidate) -> Result<usize> {
    let (mut session, mut built) = (Session::new(spec)?, HashSet::new());
    loop {
        let advice = session.advise(&[Worker::new(0)])?;
        if let Some(finding) = advice.finding() {
            assert_eq!(*finding, Finding::Found(answer));
            return Ok(built.len());
        }
        let commit = advice.start()[0].candidate();
        let reading = if commit < answer { Reading::Pass } else { Reading::Fail };
        session.apply(Observation::new(commit, reading))?;
        built.insert(commit);
    }
}
