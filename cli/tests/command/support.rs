//! Runs the `diverge` binary in the repository or in a temporary directory.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use serde_json::Value as Json;
use tempfile::TempDir;

pub const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");
pub const CASE_DIRECTORY: &str = "checker-core/tests/data/cases";
pub const TRACE_DIRECTORY: &str = "crates/trace-format/tests/data/traces";
pub const DELIVERY_DIRECTORY: &str = "public/models/session-delivery";

pub struct CommandResult {
    pub exit_code: i32,
    pub stdout: String,
    /// Standard output, followed by standard error.
    pub output: String,
}

impl From<Output> for CommandResult {
    fn from(Output { status, stdout, stderr }: Output) -> CommandResult {
        let [stdout, stderr] = [stdout, stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        let output = format!("{stdout}{stderr}");
        let exit_code = status.code().unwrap_or_else(|| panic!("{status}\n{output}"));
        CommandResult { exit_code, stdout, output }
    }
}

impl CommandResult {
    #[track_caller]
    pub fn assert_output(&self, expected_exit_code: i32, expected_fragments: &[&str]) -> &Self {
        assert_eq!(self.exit_code, expected_exit_code, "{:.4000}", self.output);
        for fragment in expected_fragments {
            assert!(self.output.contains(fragment), "no {fragment:?} in\n{:.4000}", self.output);
        }
        self
    }

    #[track_caller]
    pub fn assert_absent(&self, fragment: &str) {
        assert!(!self.output.contains(fragment), "{fragment:?} in\n{:.4000}", self.output);
    }

    #[track_caller]
    pub fn parse_json(&self) -> Json {
        let json = serde_json::from_str(&self.stdout);
        json.unwrap_or_else(|error| panic!("{error} in\n{:.4000}", self.output))
    }
}

/// Creates a `diverge` command that runs in `directory`. `arguments` are separated by spaces.
pub fn create_command(directory: &Path, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_diverge"));
    command.current_dir(directory).env_remove("CLASSPATH").args(arguments.split(' '));
    command
}

/// Runs `diverge` with `arguments` in the repository's root directory.
pub fn run_diverge(arguments: &str) -> CommandResult {
    create_command(Path::new(ROOT), arguments).output().unwrap().into()
}

/// Runs `diverge` with `flags` on the sample spec Lamp and the config `Lamp{config_suffix}.cfg`.
pub fn check_lamp(flags: &str, config_suffix: &str) -> CommandResult {
    run_diverge(format!("{flags} -config Lamp{config_suffix} {TRACE_DIRECTORY}/Lamp").trim_start())
}

/// A temporary directory that is the working directory of a test's commands.
pub struct Workspace(TempDir);

impl Workspace {
    pub fn new() -> Workspace {
        Workspace(tempfile::tempdir().unwrap())
    }

    /// Creates a workspace with `body` in `T.tla` and `config` in `T.cfg`.
    pub fn with_spec(body: &str, config: &str) -> Workspace {
        let workspace = Workspace::new();
        workspace.write_module("T.tla", &format!("EXTENDS Integers, Sequences, TLC\n{body}"));
        workspace.write_file("T.cfg", config);
        workspace
    }

    /// Creates a workspace with a copy of the files in `directory`, relative to the repository's
    /// root.
    pub fn copy_from(directory: &str) -> Workspace {
        let workspace = Workspace::new();
        for entry in fs::read_dir(Path::new(ROOT).join(directory)).unwrap().flatten() {
            fs::copy(entry.path(), workspace.0.path().join(entry.file_name())).unwrap();
        }
        workspace
    }

    pub fn get_path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write_file(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.get_path(name).parent().unwrap()).unwrap();
        fs::write(self.get_path(name), content).unwrap();
    }

    pub fn write_module(&self, name: &str, body: &str) {
        let module_name = Path::new(name).file_stem().unwrap().display();
        self.write_file(name, format!("---- MODULE {module_name} ----\n{body}\n====\n"));
    }

    pub fn read_file(&self, name: &str) -> String {
        fs::read_to_string(self.get_path(name)).unwrap()
    }

    pub fn read_json(&self, name: &str) -> Json {
        serde_json::from_str(&self.read_file(name)).unwrap()
    }

    #[track_caller]
    pub fn replace_text(&self, name: &str, old_text: &str, new_text: &str) {
        let text = self.read_file(name);
        assert!(text.contains(old_text), "no {old_text:?} in {name}");
        self.write_file(name, text.replace(old_text, new_text));
    }

    pub fn create_command(&self, arguments: &str) -> Command {
        create_command(self.0.path(), arguments)
    }

    pub fn run(&self, arguments: &str) -> CommandResult {
        self.create_command(arguments).output().unwrap().into()
    }
}
