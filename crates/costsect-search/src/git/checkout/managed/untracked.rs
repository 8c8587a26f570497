//! The untracked files that a search puts in a checkout, and those that it takes out.

use std::fs;
use std::path::{Path, PathBuf};

use super::{Managed, Use};
use crate::error::{Error, Result};
use crate::git::checkout::carried::Carried;
use crate::git::checkout::files;
use crate::git::checkout::record::Addition;
use crate::git::checkout::repository::Repository;
use crate::terminal;

impl Managed {
    /// Puts `file` in its place until the next checkout.
    pub fn add_file(&mut self, file: &Carried) -> Result<()> {
        let (top, path) = (self.root.top.clone(), &file.path);
        // Where the user may work, whatever is there stays.
        let may_replace = self.is_own && self.purpose == Use::Probes;
        if files::exists(&top.join(path))
            && (!may_replace || file.yields_to_commit && self.root.is_tracked(path)?)
        {
            return Ok(());
        }
        if files::has_link_on_the_way(&top, path) {
            return Err(Error::unfinished(format!(
                "cannot copy to {}: this commit has a symbolic link on the way there",
                top.join(path).display()
            )));
        }
        self.add_folder(path.parent().unwrap_or(path))?;
        let modified = file.modified().filter(|_| self.purpose == Use::Steps);
        self.record.additions.push(Addition { path: path.clone(), modified });
        self.record.save()?;
        file.write(&top)
    }

    /// Makes sure of a folder until the next checkout.
    pub fn add_folder(&mut self, path: &Path) -> Result<()> {
        let missing = path.ancestors().take_while(|step| !files::exists(&self.root.top.join(step)));
        let missing: Vec<_> =
            missing.map(|step| Addition { path: step.into(), modified: None }).collect();
        if !missing.is_empty() {
            self.record.additions.extend(missing.into_iter().rev());
            self.record.save()?;
        }
        files::make_folder(&self.root.top.join(path))
    }

    pub(super) fn remove_additions(&mut self) -> Result<()> {
        let (top, is_lent) = (&self.root.top, self.record.is_lent());
        for Addition { path, modified } in self.record.additions.iter().rev() {
            let Ok(metadata) = top.join(path).symlink_metadata() else { continue };
            let is_edited = modified.is_some_and(|given| metadata.modified().ok() != Some(given));
            if is_edited || files::has_link_on_the_way(top, path) {
                continue;
            }
            if metadata.is_dir() {
                // Only if it is empty.
                let _ = fs::remove_dir(top.join(path));
            } else if is_lent || !self.root.is_tracked(path)? {
                files::remove(&top.join(path))?;
            }
        }
        if !std::mem::take(&mut self.record.additions).is_empty() {
            self.record.save()?;
        }
        Ok(())
    }

    /// Removes what probes have left that is neither tracked nor ignored, and names some of it.
    pub fn clean(&mut self) -> Result<Option<PathBuf>> {
        self.remove_additions()?;
        let mut example = None;
        for entry in self.record.entries.iter().filter(|it| self.is_own && it.lent.is_some()) {
            let Some(Repository { git, top, .. }) = self.root.inner(&entry.path)? else { continue };
            let list = [
                "ls-files",
                "-z",
                "--others",
                "--exclude-standard",
                "--directory",
                "--no-empty-directory",
            ];
            // After a switch that was cut short, the commit's own files are among them.
            let first =
                git.read_fields(&list)?.into_iter().next().filter(|_| entry.intent.is_none());
            example = example.or(first.map(|path| entry.path.join(path)));
            if git.ask(&["clean", "-ffdq"])?.is_none() && self.mentioned.insert(top.clone()) {
                terminal::warn(format!(
                    "some untracked files in {} cannot be removed, so later probes see them",
                    top.display()
                ));
            }
        }
        Ok(example)
    }
}
