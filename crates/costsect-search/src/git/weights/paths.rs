//! What a path says of its file, by conventions that most languages share.

/// What a file is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum FileKind {
    Source,
    Test,
    Document,
}

const DOCUMENT_FOLDERS: [&str; 4] = ["doc", "docs", "documentation", "man"];
const DOCUMENT_EXTENSIONS: [&str; 4] = ["md", "rst", "adoc", "txt"];
const DOCUMENT_STEMS: [&str; 6] = ["authors", "changelog", "changes", "license", "news", "readme"];
/// Build files that have a document's extension.
const BUILD_STEMS: [&str; 2] = ["cmakelists", "requirements"];
const TEST_FOLDERS: [&str; 6] = ["test", "tests", "testsuite", "testdata", "__tests__", "spec"];
const TEST_PREFIXES: [&str; 3] = ["test_", "test-", "Test"];
const TEST_SUFFIXES: [&str; 11] = [
    "_test",
    "_tests",
    "_unittest",
    "_spec",
    "-test",
    ".test",
    ".spec",
    "Test",
    "Tests",
    "TestCase",
    "Spec",
];

pub(super) fn kind(path: &str) -> FileKind {
    let is_one_of = |word: &str, list: &[&str]| list.iter().any(|it| it.eq_ignore_ascii_case(word));
    let is_under = |list| path.rsplit('/').skip(1).any(|folder| is_one_of(folder, list));
    let (stem, extension) = stem_and_extension(path);
    if is_under(&TEST_FOLDERS) || without_test_affix(stem).is_some() {
        FileKind::Test
    } else if is_under(&DOCUMENT_FOLDERS)
        || extension.is_empty() && is_one_of(stem, &DOCUMENT_STEMS)
        || is_one_of(extension, &DOCUMENT_EXTENSIONS) && !is_one_of(stem, &BUILD_STEMS)
    {
        FileKind::Document
    } else {
        FileKind::Source
    }
}

/// The stem of the file that a test is about: `foo` for `test_foo.py`, or for `tests/foo.rs`.
pub(super) fn subject(path: &str) -> Option<&str> {
    let (stem, _) = stem_and_extension(path);
    without_test_affix(stem).or((kind(path) == FileKind::Test).then_some(stem))
}

pub(super) fn file_name(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, name)| name)
}

pub(super) fn stem_and_extension(path: &str) -> (&str, &str) {
    let name = file_name(path);
    name.rsplit_once('.').unwrap_or((name, ""))
}

fn without_test_affix(stem: &str) -> Option<&str> {
    let suffixed = TEST_SUFFIXES.iter().filter_map(|suffix| stem.strip_suffix(suffix));
    let prefixed = TEST_PREFIXES.iter().filter_map(|prefix| stem.strip_prefix(prefix));
    suffixed.chain(prefixed).find(|subject| !subject.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn files_are_told_apart() {
        for path in ["src/contest.c", "CMakeLists.txt", "app/news.py", "doc", ".gitignore"] {
            assert_eq!(kind(path), FileKind::Source, "{path}");
        }
        for path in ["README.md", "NEWS", "docs/conf.py", "man/man8/ip.8"] {
            assert_eq!(kind(path), FileKind::Document, "{path}");
        }
        for path in ["test_foo.py", "a/foo_test.go", "foo.spec.ts", "tests/foo.rs", "fooTest.kt"] {
            assert_eq!((kind(path), subject(path)), (FileKind::Test, Some("foo")), "{path}");
        }
    }
}
