//! A history with every change that makes checking out hard, and a test that makes a mess.
//!
//! What each probe should see comes from a fresh `git clone`, which shares nothing with costsect.

use std::fs;
use std::sync::OnceLock;

use crate::support::sandbox::Sandbox;

pub const LAST: usize = 6;

/// The user's own files end in `.mine`, and build output in `.o`. A fresh checkout has neither.
const FINGERPRINT: &str = r#"
    find . \( -name .git -o -name '*.mine' -o -name '*.o' -o -name test.sh \) -prune -o \
        -type l -print -o -type f -perm -100 -print -o -type f -exec cksum {} + | sort"#;

const HISTORY: &str = r#"
    git config --global protocol.file.allow always
    git config --global init.defaultBranch main
    git config --global advice.detachedHead false
    printf '*.o\nenv.mine\n' > ../ignored; git config --global core.excludesFile "$HOME/ignored"
    commit() { git add -A; git commit -qm "$1"; git tag "$1"; }
    step() { echo $1 > n; echo $1 > only-$1; rm -f only-$(($1 - 1)); commit c$1; }
    if [ "$SUBMODULES" ]; then
        for name in inner old unused; do
            git init -q ../$name; (cd ../$name; step 0; step 1)
        done
        git init -q ../lib
        (cd ../lib; step 0; git submodule -q add ../inner; git -C inner checkout -q c0; step 1
         git -C inner checkout -q c1; step 2)
    fi
    modules() { [ -z "$SUBMODULES" ] || eval "$1"; }
    lib() { git -C lib checkout -q $1; git -C lib submodule -q update --init; }

    git init -q; echo text > f.txt; echo lock > lock; touch tracked.mine; echo file > shape; mkdir lib; echo vendored > lib/n
    modules 'git submodule -q add ../old'; step 0
    echo '*.txt text eol=crlf' > .gitattributes; chmod +x shape; step 1
    rm -r shape lib; mkdir -p shape/deep; echo folder > shape/deep/file
    modules 'git rm -qf old; git submodule -q add ../unused'; step 2
    modules 'git submodule -q add ../lib; git -C lib checkout -q c0'; step 3
    rm -r shape .gitattributes; ln -s f.txt shape; modules 'lib c1'; step 4
    mkdir pkg; echo new > pkg/file; step 5
    modules 'lib c2'; step 6
    git checkout -q -b fix; echo fixed > fixed; commit fixed; git checkout -q main
    modules 'git submodule -q deinit -f unused; git -C lib checkout -q -b work'
"#;

const USER_FILES: &str = "
    mkdir empty.mine; echo notes > notes.mine
    for folder in . pkg lib lib/inner; do [ ! -d $folder ] || echo secret > $folder/env.mine; done";

/// Compares what it sees with a fresh checkout, does its worst, and fails from the commit `$1` on.
const TEST: &str = r#"
    PATH=$(cat "$HOME/path"); cd "$(dirname "$0")"
    n=$(git show "${COSTSECT_PROBE:-HEAD}:n")
    if [ "$2" = --no-checkout ]; then
        [ "$(git rev-parse BISECT_HEAD)" = "$COSTSECT_PROBE" ] || exit 255
    else
        sh "$HOME/fingerprint" | diff "$HOME/fresh-$n" - >> "$HOME/wrong" || exit 255
        ! git rev-parse -q --verify MERGE_HEAD || exit 255
        touch build.o
        [ "$2" = --by-hand ] || {
            git merge -q -s ours --no-commit --no-ff fix
            echo built >> lock; rm f.txt; git add -A
            [ ! -e lib/.git ] || echo built >> lib/n
        }
    fi
    [ $n -lt $1 ]"#;

/// All that a user could miss, in the checkout at the current folder and in its submodules.
const SNAPSHOT: &str = r#"
    export GIT_OPTIONAL_LOCKS=0
    rm -f build.o; ls -di pkg; git worktree list
    find . -name .git -prune -o -type f -exec cksum {} + -o -print | sort
    for marker in $(find . -name .git -prune -print | sort); do (
        cd $marker/.. 2> /dev/null || cd $(dirname $marker)
        git for-each-ref; git ls-files -s; git status -sb; git config --local -l
        git rev-parse HEAD; git rev-parse -q --verify BISECT_HEAD || true
        ls "$(git rev-parse --git-dir)" | grep -E 'costsect|lock|MERGE_(HEAD|MSG)' || true
    ) done"#;

/// Unpacks a copy of the project, which is built only once.
pub fn project(has_submodules: bool) -> Sandbox {
    static ARCHIVES: [OnceLock<Vec<u8>>; 2] = [const { OnceLock::new() }; 2];
    let archive = ARCHIVES[usize::from(has_submodules)].get_or_init(|| {
        let sandbox = build(has_submodules);
        sandbox.sh(r#"cd; pwd > home; tar -cf archive --exclude=archive --exclude='*.sample' .gitconfig *"#);
        fs::read(sandbox.path("../archive")).unwrap()
    });
    let sandbox = Sandbox::new();
    sandbox.write("../archive", archive);
    sandbox.sh(r#"cd; tar -xf archive
        find . -name '*config' -type f -exec sed -i.old "s|$(cat home)|$HOME|" {} +
        cd work; git submodule -q foreach --recursive git status; git status"#);
    sandbox
}

fn build(has_submodules: bool) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("../fingerprint", FINGERPRINT);
    sandbox.sh(&format!("SUBMODULES={}\n{HISTORY}", if has_submodules { "yes" } else { "" }));
    sandbox.sh(&format!(
        r#"echo "$PATH" > ../path
        for n in $(seq 0 {LAST}); do (
            git clone -q -b c$n "$PWD" ../fresh; cd ../fresh
            git -c submodule.unused.update=none submodule -q update --init --recursive
            sh ../fingerprint > ../fresh-$n; cd ..; rm -rf fresh
        ) done"#
    ));
    sandbox.script("test.sh", TEST);
    sandbox.sh(USER_FILES);
    sandbox
}

/// Adds the user's second worktree, `../side`.
pub fn add_worktree(sandbox: &Sandbox) {
    sandbox.sh(&format!(
        "git worktree add -q -b side ../side; cd ../side
         [ ! -e .gitmodules ] || git submodule -q update --init --recursive lib
         {USER_FILES}"
    ));
}

pub fn snapshot(sandbox: &Sandbox) -> String {
    sandbox
        .sh(&format!("for top in work side; do [ ! -d ../$top ] || (cd ../$top; {SNAPSHOT}); done"))
}

pub fn hash(sandbox: &Sandbox, commit: usize) -> String {
    sandbox.sh(&format!("git rev-parse c{commit}"))
}

#[test]
fn every_probe_sees_a_fresh_checkout_and_everything_is_put_back() {
    let sandbox = project(true);
    add_worktree(&sandbox);
    let before = snapshot(&sandbox);
    for flags in ["", "--jobs 3", "--in-place", "--worktree ../../side"] {
        for culprit in [1, 5] {
            let run = sandbox.shell(&format!(
                "cd pkg; costsect git --confirm 0 --good c0 {flags} --json -- ../test.sh {culprit}"
            ));
            assert_eq!(sandbox.read("../wrong"), "", "{flags}: {}", run.stderr);
            run.assert_found(hash(&sandbox, culprit));
            assert_eq!(snapshot(&sandbox), before, "{flags}");
        }
    }
}
