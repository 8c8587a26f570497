//! Sending commits to a host that has git, and checking them out there.
//!
//! The history and its tags go once, as a pack, so that a build can run `git describe`. A partial
//! clone would have to fetch everything for that, so from it only the probed commits go.

use std::ffi::OsString;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::io::{self, Cursor, Read};
use std::iter::successors;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::{env, fs};

use etcetera::BaseStrategy;
use etcetera::base_strategy::Xdg;

use super::checkout::context::Context;
use super::checkout::patch::{self, Patched};
use super::checkout::redirect::Redirect;
use super::checkout::scripts::Scripts;
use super::checkout::submodules::{self, Original};
use super::command::{Git, LOCATION_VARIABLES, lines};
use crate::error::{Error, Result};
use crate::hint::RunnerHint;
use crate::script::Outline;
use crate::shell::{RemoteTest, Script, Shipment, Upload};
use crate::statement::commits::{Checkout, Commits};
use crate::statement::rules::Rules;
use crate::workspace::PrepareError;

const REPLACE_REFS: &str = "refs/replace/";
/// It gives the same names in every run, so that a resumed search sends nothing twice.
const FIXED_HASHER: BuildHasherDefault<DefaultHasher> = BuildHasherDefault::new();

pub struct Shipper {
    root: Repository,
    commits: Commits,
}

#[derive(Clone)]
struct Repository {
    git_dir: PathBuf,
    /// The same, as the source of the user's choices. A bare repository has none.
    original: Option<Original>,
    /// From the top of the outermost.
    path: PathBuf,
}

#[derive(Hash)]
struct Ref {
    name: String,
    object: String,
    is_commit: bool,
}

/// What to pack, by hash.
struct Wanted {
    /// The first is the one to check out. Each becomes a receipt.
    commits: Vec<String>,
    /// What refs point to.
    objects: Vec<String>,
}

/// The test as it runs in a checkout at `worktree`, with the user's files that must go there.
pub fn test_for(context: &Context, rules: &Rules, worktree: &Path) -> Result<RemoteTest> {
    let Context { directory, commits, .. } = context;
    let own = Commits { checkout: Checkout::Own { path: worktree.into() }, ..commits.clone() };
    let setup = rules.setup_command();
    let scripts = Scripts::gather(&rules.command, setup, directory, &own, worktree)?;
    // A host may share our file system, and must not reach the user's checkout any more than a
    // worktree here does.
    let (command, setup) = match &commits.top {
        Some(top) => {
            let carried = scripts.files.iter().map(|file| file.path.as_path()).collect();
            let redirect = Redirect::new(context, top, carried);
            redirect.check(&Outline::new(&rules.command, setup, directory))?;
            redirect.command_and_setup(rules, worktree)?
        }
        None => (rules.command.clone(), setup.map(String::from)),
    };
    let mut words: Vec<OsString> = command.into_iter().map(OsString::from).collect();
    scripts.redirect(&mut words);
    let files = scripts.files.into_iter().map(|file| (file.path, file.yields_to_commit)).collect();
    Ok(RemoteTest { words, setup, files })
}

impl Shipper {
    pub fn new(commits: &Commits) -> Shipper {
        let (git_dir, top) = (commits.git_dir.clone(), commits.top.clone());
        let original = top.is_some().then(|| Original { git_dir: git_dir.clone(), top });
        let root = Repository { git_dir, original, path: PathBuf::new() };
        Shipper { root, commits: commits.clone() }
    }

    /// The shipment of `candidate`, with the user's patches, for a host with these `receipts`.
    pub fn ship(&self, candidate: &str, receipts: &[String]) -> Shipment {
        match patch::apply(&self.commits, candidate).map_err(PrepareError::Candidate)? {
            Patched::Commit(commit) => {
                self.ship_commit(candidate, &commit, receipts).map_err(PrepareError::Workspace)
            }
            Patched::Conflict(cause) => Err(PrepareError::Skip(cause)),
        }
    }

    fn ship_commit(
        &self,
        candidate: &str,
        commit: &str,
        receipts: &[String],
    ) -> Result<(Vec<Upload>, Script)> {
        let mut library = Script::default();
        library.set("format", if commit.len() == 64 { "sha256" } else { "sha1" });
        library.code(include_str!("ship.sh"));
        let upload = |function, arguments: &[&str], data, receipts| {
            let mut script = library.clone();
            script.call(function, arguments);
            Upload { script, data, receipts }
        };
        let mut trees = vec![(self.root.clone(), commit.to_owned())];
        if !self.commits.contents.no_submodules {
            self.root.add_submodules(commit, &mut trees)?;
        }
        let (mut uploads, mut checkout) = (Vec::new(), library.clone());
        checkout.call("begin", &trees[1..].iter().map(|(it, _)| &it.path).collect::<Vec<_>>());
        for (repository, commit) in trees {
            let is_root = repository.path == Path::new("");
            let is_partial = repository.is_partial()?;
            let mut wanted = Wanted { commits: vec![commit.clone()], objects: Vec::new() };
            let bisect_head = if is_root { candidate } else { &commit };
            if bisect_head != commit {
                wanted.commits.push(bisect_head.into());
            }
            let mut new_receipts = Vec::new();
            if is_root && !is_partial && !receipts.contains(&self.commits.bad) {
                let tags = repository.tags(&self.commits.bad)?;
                wanted.commits.push(self.commits.bad.clone());
                wanted.objects.extend(tags.iter().map(|tag| tag.object.clone()));
                uploads.push(upload("receive_refs", &["tags"], packed_refs(&tags), Vec::new()));
            }
            // A worktree shares the user's replacements. Its submodules are clones, which do not.
            let replacements = match is_root {
                true => repository.replacements(is_partial.then_some(&commit))?,
                false => Vec::new(),
            };
            let name = format!("replacements-{:x}", FIXED_HASHER.hash_one(&replacements));
            if !replacements.is_empty() && !receipts.contains(&name) {
                uploads.push(upload(
                    "receive_refs",
                    &[&name],
                    packed_refs(&replacements),
                    Vec::new(),
                ));
                new_receipts.push(name.clone());
                for Ref { object, is_commit, .. } in replacements {
                    let is_shallow = is_partial && is_commit;
                    if is_shallow { &mut wanted.commits } else { &mut wanted.objects }.push(object);
                }
            }
            if let Some(pack) = repository.pack(&wanted, receipts, is_partial)? {
                new_receipts.extend(wanted.commits);
                uploads.push(upload("receive_pack", &[], Box::new(pack), new_receipts));
            }
            let shallow = if is_partial {
                format!("{commit}\n{bisect_head}\n")
            } else {
                repository.own_file("shallow")?
            };
            checkout
                .set("shallow", shallow)
                .set("refs", if is_root { format!("tags {name}") } else { String::new() });
            repository.set_checkout_rules(&mut checkout, is_root)?;
            checkout.call(
                "check_out",
                &[repository.path.into(), OsString::from(&commit), bisect_head.into()],
            );
        }
        checkout.code("finish\n");
        Ok((uploads, checkout))
    }
}

impl Repository {
    /// The stated top overrides a `core.worktree` that may be long gone.
    fn git(&self) -> Git {
        Git::at(&self.git_dir, &self.git_dir)
    }

    fn is_partial(&self) -> Result<bool> {
        let pattern = r"^(remote\..*\.promisor|extensions\.partialclone)$";
        Ok(self.git().ask(&["config", "--get-regexp", pattern])?.is_some())
    }

    /// Sets the variables of `ship.sh` that decide which files a checkout has, and how they are
    /// written, to what a new worktree would have here.
    fn set_checkout_rules(&self, script: &mut Script, is_root: bool) -> Result<()> {
        let own = |name| if is_root { self.own_file(name) } else { Ok(String::new()) };
        let ignored = self.global_file("core.excludesFile", "ignore")?
            + "\n"
            + &self.own_file("info/exclude")?;
        let is_sparse =
            self.setting("--bool", "core.sparseCheckout")?.is_some_and(|it| it == "true");
        let setting = |key, default: &str| {
            Ok::<_, Error>(self.setting("--no-type", key)?.unwrap_or(default.into()))
        };
        script
            .set("ignored", ignored)
            .set("attributes", own("info/attributes")?)
            .set("global_attributes", self.global_file("core.attributesFile", "attributes")?)
            .set("grafts", own("info/grafts")?)
            .set("sparse", if is_sparse { own("info/sparse-checkout")? } else { String::new() })
            .set("autocrlf", setting("core.autocrlf", "false")?)
            .set("eol", setting("core.eol", "native")?);
        Ok(())
    }

    fn setting(&self, kind: &str, key: &str) -> Result<Option<String>> {
        self.git().ask(&["config", kind, "--get", key])
    }

    /// The text of a file in the git folder, which is empty if there is no such file.
    fn own_file(&self, name: &str) -> Result<String> {
        Ok(read_lossily(&self.git().path_of(name)?))
    }

    /// The same for the file that the setting `key` names, or else `name` among git's settings.
    fn global_file(&self, key: &str, name: &str) -> Result<String> {
        let stated = self.setting("--path", key)?.map(PathBuf::from);
        let path = stated.or_else(|| Some(Xdg::new().ok()?.config_dir().join("git").join(name)));
        Ok(path.as_deref().map(read_lossily).unwrap_or_default())
    }

    fn tags(&self, tip: &str) -> Result<Vec<Ref>> {
        self.refs(&["--merged", tip, "refs/tags"])
    }

    /// What `git replace` has recorded, if git obeys it here. With `only`, the replacements of
    /// other commits are left out, since a partial clone would have to fetch their files.
    fn replacements(&self, only: Option<&String>) -> Result<Vec<Ref>> {
        /// Git follows no longer chain of replacements.
        const MAX_DEPTH: usize = 5;
        if env::var_os("GIT_NO_REPLACE_OBJECTS").is_some()
            || self.setting("--bool", "core.useReplaceRefs")?.is_some_and(|it| it == "false")
        {
            return Ok(Vec::new());
        }
        let base = env::var("GIT_REPLACE_REF_BASE").unwrap_or(REPLACE_REFS.into());
        let mut refs = self.refs(&[&base])?;
        for Ref { name, .. } in &mut refs {
            *name = format!("{REPLACE_REFS}{}", name.rsplit('/').next().unwrap_or_default());
        }
        if let Some(commit) = only {
            let replacement =
                |of: &String| Some(refs.iter().find(|it| it.name.ends_with(of))?.object.clone());
            let chain: Vec<String> =
                successors(replacement(commit), replacement).take(MAX_DEPTH).collect();
            refs.retain(|it| !it.is_commit || chain.contains(&it.object));
        }
        Ok(refs)
    }

    fn refs(&self, filter: &[&str]) -> Result<Vec<Ref>> {
        let command = ["for-each-ref", "--format=%(objectname) %(objecttype) %(refname)"];
        let listing = self.git().read(&[&command, filter].concat())?;
        let parse = |line: &str| {
            let (object, rest) = line.split_once(' ')?;
            let (kind, name) = rest.split_once(' ')?;
            Some(Ref { name: name.into(), object: object.into(), is_commit: kind == "commit" })
        };
        Ok(listing.lines().filter_map(parse).collect())
    }

    /// `None` if the host has all that is wanted.
    fn pack(&self, wanted: &Wanted, receipts: &[String], is_partial: bool) -> Result<Option<Pack>> {
        let git = self.git();
        let receipts: Vec<&str> = receipts.iter().map(String::as_str).collect();
        let there: Vec<String> = git.resolve_all(&receipts)?.into_iter().flatten().collect();
        if let ([commit], []) = (&wanted.commits[..], &wanted.objects[..])
            && (there.contains(commit) || !is_partial && git.is_in_history(commit, &there)?)
        {
            return Ok(None);
        }
        let mut request = Vec::new();
        if is_partial {
            // A diff fetches all the files that it lacks at once, and a pack one by one.
            let nothing = git.read(&["hash-object", "-t", "tree", "/dev/null"])?;
            git.run(&["diff", "--shortstat", &nothing, &wanted.commits[0], "--"])?;
            request.extend(there.iter().chain(&wanted.commits).map(|it| format!("--shallow {it}")));
        }
        request.extend(wanted.commits.iter().chain(&wanted.objects).cloned());
        request.extend(there.iter().map(|commit| format!("^{commit}")));

        let mut command = Command::new("git");
        for variable in LOCATION_VARIABLES {
            command.env_remove(variable);
        }
        command.env("GIT_DIR", &self.git_dir).env("GIT_WORK_TREE", &self.git_dir);
        command.args([
            "pack-objects",
            "--quiet",
            "--revs",
            "--thin",
            "--delta-base-offset",
            "--stdout",
        ]);
        // A graft hides a commit's real parents, which the host's git may still look for.
        if !self.own_file("info/grafts")?.is_empty() {
            command.arg("--keep-true-parents");
        }
        command.stdin(lines(request)?).stdout(Stdio::piped()).stderr(Stdio::null());
        let child = command.current_dir(&self.git_dir).spawn();
        Ok(Some(Pack(
            child.map_err(|error| Error::unfinished(format!("cannot run git: {error}")))?,
        )))
    }

    /// At every depth, those that a worktree here would have, with their commits.
    fn add_submodules(&self, commit: &str, trees: &mut Vec<(Repository, String)>) -> Result<()> {
        for submodule in submodules::wanted(&self.git_dir, commit, self.original.as_ref())? {
            let (path, commit) = (self.path.join(&submodule.path), submodule.commit);
            let refuse = |cause: String| {
                Error::unfinished(format!(
                    "the submodule {} cannot be sent, since {cause}",
                    path.display()
                ))
                .hint(RunnerHint::NoSubmodules)
            };
            let Some(git_dir) = submodule.original.as_ref().map(|it| it.git_dir.clone()) else {
                return Err(refuse(
                    "you have no copy of it: search in a clone that has one".into(),
                ));
            };
            let inner = Repository { git_dir, original: submodule.original, path: path.clone() };
            if inner.git().resolve_all(&[&commit])?[0].is_none() {
                return Err(refuse(format!("your copy lacks its commit {commit:.12}: fetch that")));
            }
            trees.push((inner.clone(), commit.clone()));
            inner.add_submodules(&commit, trees)?;
        }
        Ok(())
    }
}

fn packed_refs(refs: &[Ref]) -> Box<dyn Read + Send> {
    let lines: String = refs.iter().map(|it| format!("{} {}\n", it.object, it.name)).collect();
    Box::new(Cursor::new(lines))
}

fn read_lossily(path: &Path) -> String {
    String::from_utf8_lossy(&fs::read(path).unwrap_or_default()).into()
}

/// A pack as git writes it, which may be larger than any room for it here.
struct Pack(Child);

impl Read for Pack {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.0.stdout.as_mut().map_or(Ok(0), |pipe| pipe.read(buffer))?;
        if length == 0 && !self.0.wait()?.success() {
            return Err(io::Error::other("git cannot pack the commits here: try git fsck"));
        }
        Ok(length)
    }
}

impl Drop for Pack {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}
