//! Repositories that are set up in the less usual ways that git documents.

use crate::support::sandbox::Sandbox;

const TEST: &str = "--json -- sh -c '[ $(cat n) -lt 3 ]'";

#[test]
fn pathspecs_in_a_subfolder_mean_what_they_mean_to_git() {
    let sandbox = Sandbox::new();
    sandbox.sh("git init -q; mkdir -p sub/docs; n=0
                for file in n sub/a sub/a sub/docs/a sub/docs/a sub/docs/a n sub/a n; do
                    n=$((n + 1)); echo $n > $file; git add .; git commit -qm $n
                done");
    for paths in [
        ". :!docs",
        ". :^docs",
        ". :(exclude)docs",
        ":!docs",
        ":/n",
        ":(top)n",
        "../n",
        ":(icase)DOCS",
        ". :!/sub/a",
        ":(glob)**/a",
        "::a",
    ] {
        let quoted =
            |flag| paths.split(' ').map(|path| format!("{flag} '{path}' ")).collect::<String>();
        let listed = sandbox.sh(&format!("cd sub; git rev-list HEAD~8..HEAD -- {}", quoted("")));
        // The fault is in the newest commit that git lists, so only those and its parent are probed.
        let culprit = listed.lines().next().unwrap();
        let (limit, parent) =
            (sandbox.sh(&format!("git log -1 --format=%s {culprit}")), format!("{culprit}~"));
        let parent = sandbox.sh(&format!("git rev-parse {parent}"));
        let run = sandbox.shell(&format!(
            "cd sub; costsect git --confirm 0 --no-check-ends --no-checkout --good HEAD~8 {} --json \
             -- sh -c '[ $(git log -1 --format=%s {{}}) -lt {limit} ]'",
            quoted("--path")
        ));
        for probe in run.assert_found(culprit).probed() {
            let probe = probe.as_str().unwrap();
            let child = sandbox.sh(&format!("git rev-list {probe}..HEAD | tail -n 1"));
            let splits = listed.contains(probe) || !child.is_empty() && listed.contains(&child);
            assert!(splits || probe == parent, "{paths}: {}", run.stderr);
        }
    }
}

#[test]
fn a_subject_is_read_as_utf8_whatever_git_would_print() {
    let (sandbox, _) = Sandbox::with_history(2);
    sandbox.sh("echo 3 > n; git commit -qam Größe; git config i18n.logOutputEncoding ISO-8859-1");
    assert!(
        sandbox.costsect("git --confirm 0 --good HEAD~3 -- grep -v 3 n").text().contains("Größe")
    );
}

#[test]
fn unknown_hashes_start_no_fetch_in_a_partial_clone() {
    let (sandbox, hashes) = Sandbox::with_history(4);
    sandbox.sh("git config uploadpack.allowFilter true; git clone -q --filter=blob:none file://$PWD ../partial");
    sandbox.write(
        "../costs.csv",
        (1..=9).map(|digit| format!("a{},5\n", digit.to_string().repeat(39))).collect::<String>(),
    );
    let search = "costsect git --confirm 0 --good HEAD~4 --cost 1 --costs ../costs.csv";
    sandbox
        .shell(&format!("cd ../partial; GIT_TRACE=$HOME/trace {search} --dry-run"))
        .assert_status(0);
    assert!(!sandbox.read("../trace").contains("upload-pack"));
    sandbox.shell(&format!("cd ../partial; {search} {TEST}")).assert_found(&*hashes[3]);
}

#[test]
#[cfg(target_os = "linux")]
fn paths_need_not_be_utf8() {
    let (sandbox, hashes) = Sandbox::with_history(4);
    sandbox.script("../test", "[ $(cat ../n) -lt 3 ]");
    let odd = r#"odd=$(printf 'caf\351')"#;
    sandbox.sh(&format!(
        "{odd}; git clone -q . ../$odd/clone; mv ../test ../$odd; cd ../$odd/clone
                         git checkout -qb $odd; mkdir $odd; touch $odd/$odd"
    ));
    for (number, place) in ["", "--in-place", "--worktree ../../$odd"].into_iter().enumerate() {
        let journal = format!("$HOME/j{number}");
        let run = sandbox.shell(&format!(
            "{odd}; cd ../$odd/clone/$odd
             costsect git --confirm 0 --good HEAD~4 {place} --journal {journal} --abort-status 1 -- ../../test
             costsect resume {journal} --bad-status 1 --json && [ $(git branch --show-current) = $odd ]"
        ));
        run.assert_found(&*hashes[3]);
    }
}

#[test]
fn an_unfinished_cherry_pick_is_seen_however_refs_are_stored() {
    let (sandbox, _) = Sandbox::with_history(4);
    // Before git 2.45 there are only files.
    sandbox.sh("GIT_DEFAULT_REF_FORMAT=reftable git clone -q . ../clone; cd ../clone; ! git cherry-pick HEAD");
    sandbox
        .shell("cd ../clone; costsect git --confirm 0 --good HEAD~4 --in-place -- true")
        .assert_refused(&["in the middle of"]);
}

#[test]
fn a_sparse_checkout_stays_sparse_and_hidden_edits_are_spared() {
    let sandbox = Sandbox::new();
    sandbox.sh("git init -q -b main; mkdir far; echo old > config
                for n in 0 1 2 3 4; do echo $n > n; echo $n > far/n; git add .; git commit -qm $n; done
                git sparse-checkout init --cone");
    let culprit = sandbox.sh("git rev-parse HEAD~1");
    sandbox
        .costsect(
            "git --confirm 0 --good HEAD~4 --in-place --json -- sh -c '[ ! -e far ] && [ $(cat n) -lt 3 ]'",
        )
        .assert_found(&*culprit);

    sandbox.sh(
        "git sparse-checkout disable; git update-index --skip-worktree config; echo mine > config",
    );
    sandbox
        .costsect(&format!("git --confirm 0 --good HEAD~4 --in-place {TEST}"))
        .assert_found(&*culprit);
    sandbox.sh("git update-index --skip-worktree far/n; echo mine > far/n");
    sandbox
        .costsect(&format!("git --confirm 0 --good HEAD~4 --in-place {TEST}"))
        .assert_status(1)
        .assert_says(&["far/n would be overwritten"]);
    assert_eq!(sandbox.sh("cat config far/n; git status -sb"), "mine\nmine\n## main");
}

#[test]
fn a_git_that_is_too_old_is_refused() {
    let (sandbox, _) = Sandbox::with_history(2);
    sandbox.script("../bin/git", "echo git version 2.29.3");
    sandbox
        .shell("PATH=$HOME/bin:$PATH costsect git --confirm 0 --good HEAD~2 -- true")
        .assert_refused(&["git 2.30 or later"]);
}
