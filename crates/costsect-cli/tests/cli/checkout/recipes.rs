//! The recipes of docs/git.md that need a project, each run as the manual has it.

use std::fs;
use std::path::Path;

use crate::support::sandbox::Sandbox;

/// Runs the shell block under `heading`, and checks that it names `culprit` in the end.
fn check(sandbox: &Sandbox, heading: &str, culprit: &str) -> Option<()> {
    // A packaged crate comes without the manual.
    let page =
        fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs/git.md")).ok()?;
    let section = page.split_once(&format!("### {heading}\n")).unwrap().1;
    let recipe = section.split("```").nth(1).unwrap().strip_prefix("sh\n").unwrap();
    let printed = sandbox.sh(&format!("PATH=$HOME/bin:$PATH\n{recipe}"));
    let culprit = sandbox.sh(&format!("git rev-parse {culprit}"));
    assert!(printed.contains(&format!("{culprit} is the first bad commit")), "{printed}");
    Some(())
}

/// Commits `v1.0` to `v1.8`, each made by the shell line `change` from its number `$n`.
fn project(change: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.sh(&format!(
        "git init -q -b main
         for n in 0 1 2 3 4 5 6 7 8; do {change}; git add .; git commit -qm $n; git tag v1.$n; done"
    ));
    sandbox
}

#[test]
fn a_python_project() {
    let sandbox =
        project(r#"mkdir -p src tests; echo .venv > .gitignore; echo "N = $n" > src/lib.py"#);
    sandbox.write("tests/test_bug.py", "import lib; assert lib.N < 5");
    sandbox.sh("python3 -m venv --without-pip .venv; cd .venv/lib/*/site-packages
                echo $HOME/work/src > lib.pth; echo 'import runpy, sys; runpy.run_path(sys.argv[-1])' > pytest.py");
    check(&sandbox, "A Python project", "v1.5");
}

#[test]
fn ccache_hits_in_a_second_search() {
    let sandbox = project(
        r#"echo "int main(void) { return $n > 4; }" > main.c; printf 'app\n*.o\n' > .gitignore
           printf 'app: main.o\n\t$(CC) -o app main.o\nmain.o: main.c\n\t$(CC) -g -c $(CURDIR)/main.c\ncheck:\n\t./app\n' > Makefile"#,
    );
    if sandbox.shell("ccache -V && make -v && cc -v").status != Some(0) {
        return eprintln!("skipped: ccache, make or cc is not installed");
    }
    let misses = || {
        check(&sandbox, "ccache", "v1.5");
        sandbox.sh("ccache --print-stats | grep ^cache_miss")
    };
    assert_eq!(misses(), misses());
}

#[test]
fn builds_that_can_be_downloaded() {
    let sandbox = project(
        r#"echo app > .gitignore; echo "[ $n -lt 5 ]" > source; printf 'app: source\n\tcp source app\n' > Makefile"#,
    );
    sandbox.script("test.sh", "sh ./app");
    sandbox.sh("mkdir ../builds; for n in 2 4 6; do git show v1.$n:source > ../builds/$(git rev-parse v1.$n); done");
    // Stands in for the server, and notes each download.
    sandbox.script(
        "../bin/curl",
        r#"for word; do case $word in https:*) file=$HOME/builds/${word##*/} ;; esac; done
           [ -e "$file" ] || exit 22
           case $1 in *I*) ;; *) cp "$file" app; echo >> "$HOME/downloads" ;; esac"#,
    );
    if check(&sandbox, "Builds that can be downloaded", "v1.5").is_some() {
        assert!(sandbox.read("../downloads").len() >= 2);
    }
}

#[test]
fn releases_and_then_the_commits_between_two() {
    let sandbox = project(r#"mkdir -p src; echo "N = $n" > src/mylib.py"#);
    sandbox.write("bug.py", "import mylib; assert mylib.N < 5");
    // Stands in for pip and its index, which has every third commit.
    sandbox.script(
        "../bin/pip",
        r#"[ $1 != index ] || exec printf 'mylib (1.8)\nAvailable versions: 1.8, 1.6, 1.3, 1.0\n'
           for word; do release=${word##*==}; done
           mkdir -p "$4"; git show v$release:src/mylib.py > "$4/mylib.py""#,
    );
    check(&sandbox, "Releases, and then commits", "v1.5");
}
