//! A folder to search in, cut off from the user's state folder and git configuration.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

pub struct Sandbox {
    _folder: TempDir,
    root: PathBuf,
}

impl Sandbox {
    pub fn new() -> Sandbox {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path().canonicalize().unwrap();
        fs::create_dir(root.join("work")).unwrap();
        Sandbox { _folder: folder, root }
    }

    /// A path from the folder in which commands run. Probes know its parent as `$HOME`.
    pub fn path(&self, relative: &str) -> PathBuf {
        self.root.join("work").join(relative)
    }

    /// Runs `program` with nothing of the user's environment but the search path.
    pub fn command(&self, program: &str) -> Command {
        let binary = Path::new(env!("CARGO_BIN_EXE_costsect"));
        let path =
            format!("{}:{}", binary.parent().unwrap().display(), std::env::var("PATH").unwrap());
        let mut command = Command::new(program);
        command.current_dir(self.path("")).env_clear().env("PATH", path).env("HOME", &self.root);
        command.env("GIT_CONFIG_NOSYSTEM", "1").env("GIT_CEILING_DIRECTORIES", &self.root);
        for who in ["AUTHOR", "COMMITTER"] {
            command
                .env(format!("GIT_{who}_NAME"), "Test")
                .env(format!("GIT_{who}_EMAIL"), "test@example.com");
        }
        command
    }

    /// The trimmed output of shell commands that must succeed.
    #[track_caller]
    pub fn sh(&self, script: &str) -> String {
        let output = self.command("sh").args(["-ec", script]).output().unwrap();
        assert!(output.status.success(), "{script}\n{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8_lossy(&output.stdout).trim().into()
    }

    pub fn write(&self, relative: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(relative).parent().unwrap()).unwrap();
        fs::write(self.path(relative), contents).unwrap();
    }

    pub fn script(&self, relative: &str, body: &str) {
        // A file that this process had open for writing may be held by another test's child
        // between its fork and its exec, and could not be run then. So `cp` makes it.
        self.write("../draft", format!("#!/bin/sh\n{body}\n"));
        fs::create_dir_all(self.path(relative).parent().unwrap()).unwrap();
        self.sh(&format!("cp ../draft '{relative}'"));
        fs::set_permissions(self.path(relative), fs::Permissions::from_mode(0o755)).unwrap();
    }
}
