//! The files of a repository that a failure's output, a stack trace or a bug report names.
//!
//! No tool's format is parsed. Words that look like paths are matched with the repository's own.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};

use super::paths::{FileKind, file_name, kind, stem_and_extension, subject};

/// So much is read from each end of a long output: a compiler's first error is near the start,
/// and a test runner's summary near the end.
const END_BYTES: u64 = 1 << 19;
/// A name that fits more files than this, as `index.js` may, says nothing.
const MOST_NAMESAKES: usize = 4;
/// Output that names more files than this is a listing, as of a build, so only its last count.
const MOST_FILES: usize = 32;

/// The start and the end of what is left of `file`, or all if that is short. Only a pipe is read through.
pub fn excerpt(mut file: File) -> io::Result<String> {
    let mut bytes = Vec::new();
    (&mut file).take(END_BYTES).read_to_end(&mut bytes)?;
    let length = file.metadata()?.len();
    if length > END_BYTES && length - END_BYTES > file.stream_position()? {
        file.seek(SeekFrom::Start(length - END_BYTES))?;
    }
    let is_regular = file.metadata()?.is_file();
    // A log can grow while it is read, if the test left a process behind.
    let mut rest = file.take(if is_regular { END_BYTES } else { u64::MAX });
    let (head, end) = (bytes.len(), END_BYTES as usize);
    while (&mut rest).take(END_BYTES).read_to_end(&mut bytes)? > 0 {
        bytes.drain(head..bytes.len().saturating_sub(end).max(head));
    }
    Ok(String::from_utf8_lossy(&bytes).into())
}

/// Those of `paths` that `text` names, and the subjects of any tests among them. Sources come
/// first.
///
/// If some are named with a line number, as in a stack trace, the others are left out.
pub fn named_files(text: &str, paths: &[&str]) -> Vec<String> {
    let text = anstream::adapter::strip_str(text).to_string().replace('\\', "/");
    let mut by_name: HashMap<&str, Vec<&str>> = HashMap::new();
    for &path in paths {
        by_name.entry(file_name(path)).or_default().push(path);
    }

    let mut known: HashMap<&str, Vec<&str>> = HashMap::new();
    let mut mentions = Vec::new();
    for (word, has_line) in path_like_words(&text) {
        let Some(namesakes) = by_name.get(file_name(word)) else { continue };
        let files = known.entry(word).or_insert_with(|| best_matches(word, namesakes));
        mentions.extend(files.iter().map(|&file| (file, has_line)));
    }
    if mentions.iter().any(|&(_, has_line)| has_line) {
        mentions.retain(|&(_, has_line)| has_line);
    }
    let mut files = Vec::new();
    for (file, _) in mentions.into_iter().rev() {
        if files.len() < MOST_FILES && !files.contains(&file) {
            files.push(file);
        }
    }

    for stem in files.iter().filter_map(|file| subject(file)).collect::<Vec<_>>() {
        let is_subject =
            |path: &&str| stem_and_extension(path).0 == stem && kind(path) == FileKind::Source;
        let mut subjects: Vec<&str> = paths.iter().copied().filter(is_subject).collect();
        if subjects.len() <= MOST_NAMESAKES {
            subjects.retain(|path| !files.contains(path));
            files.extend(subjects);
        }
    }
    files.sort_by_key(|file| kind(file) != FileKind::Source);
    files.into_iter().map(String::from).collect()
}

/// Each word whose last part has a dot, and whether a line number follows it.
fn path_like_words(text: &str) -> impl Iterator<Item = (&str, bool)> {
    let is_in_path = |c: char| c.is_alphanumeric() || "/._-+@".contains(c);
    let mut rest = text;
    let words = std::iter::from_fn(move || {
        let start = &rest[rest.find(is_in_path)?..];
        let (word, after) = start.split_at(start.find(|c| !is_in_path(c)).unwrap_or(start.len()));
        rest = after;
        let numbered = [":", "(", ":[", "\", line ", " line ", ":line "];
        let mut numbers = numbered.iter().filter_map(|gap| after.strip_prefix(gap));
        let has_line = numbers.any(|number| number.starts_with(|c: char| c.is_ascii_digit()));
        Some((word.trim_end_matches('.'), has_line))
    });
    words.filter(|(word, _)| file_name(word).contains('.'))
}

/// The `namesakes` that share the most folders with `word`.
///
/// One must end with the other, or they must share a folder, as an installed copy does. So the
/// `utils.py` of a library does not stand for the repository's.
fn best_matches<'a>(word: &str, namesakes: &[&'a str]) -> Vec<&'a str> {
    let parts = || word.rsplit('/').take_while(|part| ![".", ".."].contains(part));
    let fit = |path: &str| {
        let shared = path.rsplit('/').zip(parts()).take_while(|(a, b)| a == b).count();
        let is_whole = shared == parts().count() || shared == path.split('/').count();
        (is_whole || shared > 1).then_some((shared, shared == path.split('/').count()))
    };
    let Some(best) = namesakes.iter().filter_map(|path| fit(path)).max() else { return Vec::new() };
    let matches: Vec<&str> = namesakes.iter().copied().filter(|it| fit(it) == Some(best)).collect();
    if matches.len() <= MOST_NAMESAKES { matches } else { Vec::new() }
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    const PATHS: [&str; 12] = [
        "lib/parser.c",
        "lib/lexer.c",
        "src/app/core.py",
        "src/app/types.py",
        "tests/test_types.py",
        "src/main/org/Foo.java",
        "src/test/org/FooTest.java",
        "net/dial.go",
        "net/dial_test.go",
        "a/mod.rs",
        "b/mod.rs",
        "web/café.ts",
    ];

    #[test]
    fn the_messages_of_common_tools_name_their_files() {
        let cases: [(&str, &[&str]); 12] = [
            ("cc -c lexer.c\n../lib/parser.c:12:3: error: ‘x’ undeclared", &["lib/parser.c"]),
            ("cannot open ‘lexer.c’, or parser.c.", &["lib/parser.c", "lib/lexer.c"]),
            ("  File \"/v/site-packages/app/core.py\", line 7, in f", &["src/app/core.py"]),
            ("  File \"/usr/lib/python3/json/core.py\", line 7, in f", &[]),
            ("FAILED tests/test_types.py::test_a", &["src/app/types.py", "tests/test_types.py"]),
            ("\x1b[1m\x1b[31msrc/app/core.py\x1b[0m:3: KeyError lexer.c", &["src/app/core.py"]),
            (
                "\tat org.FooTest.run(FooTest.java:31)",
                &["src/main/org/Foo.java", "src/test/org/FooTest.java"],
            ),
            ("    dial_test.go:40: got 1", &["net/dial.go", "net/dial_test.go"]),
            ("thread 'main' panicked at b/mod.rs:2:5:", &["b/mod.rs"]),
            ("    at f (file:///tmp/w/web/café.ts:1:9)", &["web/café.ts"]),
            ("C:\\work\\lib\\lexer.c(10,2): error C2065", &["lib/lexer.c"]),
            ("1.5 != 2.5 ... . / \0", &[]),
        ];
        for (text, files) in cases {
            assert_eq!(named_files(text, &PATHS), files, "{text}");
        }
    }

    #[test]
    fn a_name_that_many_files_have_says_nothing() {
        let paths = ["a/index.js", "b/index.js", "c/index.js", "d/index.js", "e/index.js"];
        assert!(named_files("index.js:3", &paths).is_empty());
        assert_eq!(named_files("index.js:3 /w/d/index.js:9", &paths), ["d/index.js"]);
    }

    #[test]
    fn only_the_ends_of_a_huge_output_are_read() {
        let mut file = tempfile::tempfile().unwrap();
        file.write_all(b"lexer.c:1 ").unwrap();
        file.seek(SeekFrom::Start(1 << 30)).unwrap();
        file.write_all(b" parser.c:2").unwrap();
        file.rewind().unwrap();
        let text = excerpt(file).unwrap();
        assert_eq!(text.len() as u64, 2 * END_BYTES);
        assert_eq!(named_files(&text, &PATHS), ["lib/parser.c", "lib/lexer.c"]);
    }
}
