//! Hints about where commits are checked out.

use costsect_search::hint::CheckoutHint;

pub fn words(hint: &CheckoutHint) -> String {
    match hint {
        CheckoutHint::InPlace => {
            "to probe in your own checkout, as git bisect does, search again with --in-place".into()
        }
        CheckoutHint::InPlaceToCheckOut => {
            "another commit could not be checked out in the new worktree either. If that takes \
             something which only your checkout has, search again with --in-place".into()
        }
        CheckoutHint::NewWorktree => {
            "or search in a new worktree, without --in-place, --no-checkout or a --worktree of yours".into()
        }
        CheckoutHint::Copy(file) => {
            let file = file.to_string_lossy();
format!("to bring it along, search again with --copy {}", shlex::try_quote(&file).unwrap_or_default())
        }
        CheckoutHint::Patch => {
            "if a commit or a diff fixes what keeps these from being tested, resume with --patch COMMIT \
             or --patch FILE".into()
        }
        CheckoutHint::NoSubmodules => {
            "if the test does not need it, resume with --no-submodules".into()
        }
        CheckoutHint::OtherClone => {
            "or name another clone with --repo".into()
        }
        CheckoutHint::StopOtherSearch => {
            "stop that one first".into()
        }
        CheckoutHint::ResumeOrReset => {
            "once that is fixed, resume the search or run costsect reset".into()
        }
        CheckoutHint::ResumeOrDropEdits(home) => {
            format!("resume it, which puts the checkout back, or drop all edits there with git checkout --force {home}")
        }
        CheckoutHint::ResumeOrRemoveWorktree => {
            "resume that, or remove it with git worktree remove --force".into()
        }
        CheckoutHint::FinishSteps => {
            "finish it with costsect resume -- COMMAND, or end it with costsect reset".into()
        }
        CheckoutHint::FinishStep => {
            "finish it with costsect resume, or name the commit that you tested".into()
        }
        CheckoutHint::LiteralBraces => {
            "if you meant a literal {}, write {{}}".into()
        }
    }
}
