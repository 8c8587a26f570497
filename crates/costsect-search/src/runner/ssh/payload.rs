//! What a host needs in order to run the test: the user's files, and perhaps commits.

use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io::{self, Read};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{FileExt, MetadataExt};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use crate::error::{Error, Result};
use crate::script::{commands_in, inner_commands, is_line, is_text, script_place};
use crate::shell::{RemoteTest, Script, Shipment, Upload};
use crate::statement::rules::Rules;
use crate::workspace::substitute;

/// In a word, this stands for the folder of the slot's checkout, which only the host knows.
pub const WORKTREE: &str = "/costsect-worktree";

/// Makes the shipment of a candidate, for a host with these receipts.
pub type Ship = Box<dyn Fn(&str, &[String]) -> Shipment + Send + Sync>;

#[derive(Default)]
pub struct Payload {
    words: Vec<Word>,
    setup: Option<String>,
    /// Whether the slot's folder is named within a line for a shell, where it cannot be quoted.
    needs_plain_path: bool,
    files: Vec<Sent>,
    /// Where the test runs, from the top of the slot's folder.
    subfolder: PathBuf,
    ship: Option<Ship>,
}

enum Word {
    Text(OsString),
    /// The path of a file that was sent.
    File(usize),
}

struct Sent {
    /// It is kept open, so that the user is free to switch branches.
    file: Arc<File>,
    /// Within the host's folder of files.
    name: PathBuf,
    /// Where it goes in the slot's folder, and whether a commit's own version is preferred.
    place: Option<(PathBuf, bool)>,
}

impl Payload {
    /// For a search that is not of commits: the files within `directory` that the command or the
    /// setup names, and those of `--copy`.
    pub fn of_folder(rules: &Rules, directory: &Path) -> Result<Payload> {
        let setup = rules.setup_command().into_iter().flat_map(commands_in);
        let inner = inner_commands(&rules.command).chain(setup).flatten();
        let named = rules.command.iter().cloned().chain(inner);
        let named = named.filter(|word| is_within(word) && directory.join(word).is_file());
        let setup = rules.setup_command().map(String::from);
        let mut payload = Payload { setup, ..Payload::default() };
        for path in named.chain(rules.workers.copies.iter().cloned()) {
            payload.add(&directory.join(&path), Some((path.into(), false)))?;
        }
        let words = rules.command.iter().map(OsString::from).collect();
        payload.with_words(words, rules, directory)
    }

    /// `test` is for a checkout at [`WORKTREE`], and `top` is that of the user's checkout.
    pub fn of_commits(
        rules: &Rules,
        directory: &Path,
        top: &Path,
        test: RemoteTest,
        ship: Ship,
    ) -> Result<Payload> {
        let subfolder = directory.strip_prefix(top).unwrap_or(Path::new("")).into();
        let lines = (0..test.words.len()).filter(|&place| is_line(&test.words, place));
        let mut lines =
            lines.filter_map(|place| test.words[place].to_str()).chain(test.setup.as_deref());
        let needs_plain_path = lines.any(|line| line.contains(WORKTREE));
        let mut payload = Payload {
            setup: test.setup,
            needs_plain_path,
            subfolder,
            ship: Some(ship),
            ..Payload::default()
        };
        for place in test.files {
            payload.add(&top.join(&place.0), Some(place))?;
        }
        payload.with_words(test.words, rules, directory)
    }

    /// Any other file is sent too if it is the test script, or was named by a relative path.
    fn with_words(mut self, words: Vec<OsString>, rules: &Rules, here: &Path) -> Result<Payload> {
        let script = script_place(&rules.command, here);
        for (place, (word, typed)) in words.into_iter().zip(&rules.command).enumerate() {
            let path = here.join(&word);
            let is_sent = !is_within(&word)
                && path.is_file()
                && (Path::new(typed).is_relative() || script == Some(place) && is_text(&path));
            let word = if is_sent { Word::File(self.add(&path, None)?) } else { Word::Text(word) };
            self.words.push(word);
        }
        Ok(self)
    }

    fn add(&mut self, path: &Path, place: Option<(PathBuf, bool)>) -> Result<usize> {
        let file = File::open(path).map(Arc::new).map_err(|error| {
            Error::unfinished(format!("cannot read {}, to send it: {error}", path.display()))
        })?;
        let number = self.files.len();
        let name = Path::new(&number.to_string()).join(path.file_name().unwrap_or_default());
        self.files.push(Sent { file, name, place });
        Ok(number)
    }

    pub(super) fn files(&self) -> io::Result<Vec<Upload>> {
        let upload = |Sent { file, name, .. }: &Sent| {
            let metadata = file.metadata()?;
            let (size, mode) = (metadata.len(), format!("{:o}", metadata.mode() & 0o777 | 0o600));
            let mut script = Script::default();
            script.call(
                "receive_file",
                &[name.as_os_str(), size.to_string().as_ref(), mode.as_ref()],
            );
            let data = Box::new(FromStart { file: file.clone(), offset: 0 }.take(size));
            Ok(Upload { script, data, receipts: Vec::new() })
        };
        self.files.iter().map(upload).collect()
    }

    pub(super) fn ship(&self, candidate: &str, receipts: &[String]) -> Shipment {
        self.ship.as_ref().map_or(Ok(Default::default()), |ship| ship(candidate, receipts))
    }

    /// The opening of a probe's script. With no `checkout`, the slot's folder stays as it is,
    /// and the setup is not run.
    pub(super) fn opening(&self, candidate: &str, checkout: Option<&Script>) -> Script {
        let mut script = Script::new(include_str!("prepare.sh"));
        script.set("_cs_subfolder", &self.subfolder).code("_cs_prepare() {\n");
        if self.needs_plain_path {
            script.code("_cs_check_plain_path || return\n");
        }
        if let Some(checkout) = checkout {
            script.code("(\nset -e\nmkdir -p \"$_cs_work\"\n").append(checkout);
            for Sent { name, place, .. } in &self.files {
                if let Some((path, is_committed)) = place {
                    let command =
                        if *is_committed { "_cs_place_if_untracked" } else { "_cs_place" };
                    script.call(command, &[name, path]);
                }
            }
            script.code("mkdir -p \"$_cs_work/$_cs_subfolder\"\n)\n[ $? = 0 ] || return\n");
        }
        script.code("cd \"$_cs_work/$_cs_subfolder\"\n}\n_cs_setup=");
        let setup = checkout.and(self.setup.as_deref()).unwrap_or_default();
        add_word(&mut script, setup.as_ref(), str::to_owned);
        script.code("\nset --");
        for word in &self.words {
            script.code(" ");
            match word {
                Word::Text(text) => add_word(&mut script, text, |text| substitute(text, candidate)),
                Word::File(file) => {
                    script.code("\"$_cs_files\"/").word(&self.files[*file].name);
                }
            }
        }
        script.code("\n");
        script
    }
}

fn is_within(path: impl AsRef<Path>) -> bool {
    path.as_ref().components().all(|step| matches!(step, Component::Normal(_) | Component::CurDir))
}

/// Adds `word`, with the slot's folder in place of each [`WORKTREE`], and the rest passed through
/// `fill`.
fn add_word(script: &mut Script, word: &OsStr, fill: impl Fn(&str) -> String) {
    script.word("");
    for chunk in word.as_bytes().utf8_chunks() {
        for (place, part) in chunk.valid().split(WORKTREE).enumerate() {
            if place > 0 {
                script.code("\"$_cs_work\"");
            }
            script.word(fill(part));
        }
        script.word(OsStr::from_bytes(chunk.invalid()));
    }
}

/// Reads a file that others are reading too.
struct FromStart {
    file: Arc<File>,
    offset: u64,
}

impl Read for FromStart {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.file.read_at(buffer, self.offset)?;
        self.offset += length as u64;
        Ok(length)
    }
}
