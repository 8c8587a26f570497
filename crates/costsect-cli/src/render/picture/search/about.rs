//! What was tested, for a reader who did not run the search.

use std::path::Path;

use costsect_bisect::{Candidate, Candidates, Role};
use costsect_search::Search;
use costsect_search::statement::Statement;
use costsect_search::statement::rules::Metric;

use crate::render::search::words;
use crate::terminal::printable_lines;

pub struct Fact {
    pub name: &'static str,
    pub value: String,
    /// Whether it is a command, a path or a pattern.
    pub is_code: bool,
}

impl Fact {
    fn text(name: &'static str, value: &str) -> Fact {
        Fact { name, value: printable_lines(value), is_code: false }
    }

    fn code(name: &'static str, value: &str) -> Fact {
        Fact { is_code: true, ..Fact::text(name, value) }
    }
}

pub fn facts(search: &Search) -> Vec<Fact> {
    let statement = &search.statement;
    let mut facts = test(statement);
    facts.extend(place(statement));
    facts.extend(ends(search));
    facts.extend(start_time(&statement.id).map(|time| Fact::text("Started", &time)));
    facts
}

fn test(statement: &Statement) -> Vec<Fact> {
    let rules = &statement.rules;
    let mut facts = vec![match rules.command.is_empty() {
        true => Fact::text("Test", "none is recorded: the verdicts were given to the search"),
        false => Fact::code("Test", &shell_line(&rules.command)),
    }];
    facts.extend(rules.setup_command().map(|setup| Fact::code("Setup", setup)));
    facts.extend(rules.failure_pattern.as_ref().map(|it| Fact::code("A failure matches", it)));
    match &rules.metric {
        Some(Metric::Time) => facts.push(Fact::text("Measured", "how long the test takes")),
        Some(Metric::Output { regex, name, file }) => {
            facts.push(Fact::text("Measured", name.as_deref().unwrap_or("what the test reports")));
            facts.extend(file.as_ref().map(|file| Fact::code("Read from", file)));
            facts.extend(regex.as_ref().map(|regex| Fact::code("Read by", regex)));
        }
        None => {}
    }
    facts.extend(rules.timeout.map(|limit| Fact::text("Time limit", &words::duration(limit))));
    if let jobs @ 2.. = rules.worker_count() {
        facts.push(Fact::text("Jobs", &jobs.to_string()));
    }
    facts
}

fn place(statement: &Statement) -> Vec<Fact> {
    let path = |name, path: &Path| Fact::code(name, &path.to_string_lossy());
    let Some(commits) = statement.commits() else {
        let has_test = !statement.rules.command.is_empty();
        return Vec::from_iter(has_test.then(|| path("Folder", &statement.directory)));
    };
    let mut facts = vec![path("Repository", commits.top.as_ref().unwrap_or(&commits.git_dir))];
    let subfolder = commits.subfolder(&statement.directory);
    if !subfolder.as_os_str().is_empty() {
        facts.push(path("Folder", subfolder));
    }
    if !commits.paths.is_empty() {
        facts.push(Fact::code("Paths", &shell_line(&commits.paths)));
    }
    facts.extend(commits.contents.patches.iter().map(|patch| Fact::code("Patch", &patch.name)));
    facts
}

fn ends(search: &Search) -> Vec<Fact> {
    let (catalog, mut facts) = (&search.catalog, Vec::new());
    if let Candidates::List { .. } = catalog.candidates() {
        facts.push(Fact::text("First row", &catalog.title(Candidate::new(1))));
    }
    for end in catalog.candidates().ends() {
        let name = match end.role() {
            Role::Good => "Good end",
            Role::Bad => "Bad end",
            Role::MergeBase => "Merge base",
        };
        facts.push(Fact::text(name, &catalog.title(end.candidate())));
    }
    facts
}

fn shell_line(words: &[String]) -> String {
    shlex::try_join(words.iter().map(String::as_str)).unwrap_or_else(|_| words.join(" "))
}

/// A search's id begins with its start in UTC, as in `20260131-235959-k3x9qa`.
fn start_time(id: &str) -> Option<String> {
    let part = |range| id.get(range).filter(|it: &&str| it.bytes().all(|it| it.is_ascii_digit()));
    let [year, month, day, hour, minute] = [0..4, 4..6, 6..8, 9..11, 11..13].map(part);
    Some(format!("{}-{}-{} {}:{} UTC", year?, month?, day?, hour?, minute?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_start_is_read_from_an_id_that_has_one() {
        assert_eq!(start_time("20260131-235959-k3x9qa").unwrap(), "2026-01-31 23:59 UTC");
        assert!(start_time(&costsect_search::statement::new_id()).is_some());
        assert_eq!([start_time(""), start_time("an id of another kind")], [None, None]);
    }
}
