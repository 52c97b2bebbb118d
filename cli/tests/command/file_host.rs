//! Tests the lookup order of configs, modules and Java overrides against the paths that TLC reads.

use std::io::Cursor;

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::support::{CommandResult, Workspace};

/// Creates a workspace with a config or module at each of `paths`, and with the spec `sub/S.tla`,
/// which prints the paths of the loaded config and of the loaded module `M`.
fn create_workspace(paths: &[&str]) -> Workspace {
    let workspace = Workspace::new();
    let body = r#"EXTENDS M, TLC CONSTANT Config ASSUME PrintT(<<Config, Module>>)"#;
    workspace.write_module("sub/S.tla", body);
    for path in paths {
        match path.ends_with(".tla") {
            true => workspace.write_module(path, &format!("Module == {path:?}")),
            false => workspace.write_file(path, format!("CONSTANT Config = {path:?}")),
        }
    }
    workspace
}

#[test]
fn config_and_module_lookup_follows_tlc() {
    // `directories` contain the files. `relative_match` and `absolute_match` are the directories
    // expected to be read for a relative and an absolute spec path.
    for (directories, relative_match, absolute_match) in [
        (&["", "sub/"][..], "", Some("sub/")),
        (&["sub/"], "sub/", Some("sub/")),
        (&[""], "", None),
    ] {
        let create_paths =
            |name: &str| Vec::from_iter(directories.iter().map(|prefix| format!("{prefix}{name}")));
        let paths = ["M.tla", "C.cfg", "nested/C.cfg"].map(create_paths).concat();
        let paths =
            Vec::from_iter(paths.iter().map(String::as_str).chain(["S.cfg", "sub/S.cfg", "C"]));
        let workspace = create_workspace(&paths);
        let absolute_spec = workspace.get_path("sub/S.tla").display().to_string();
        let absolute_config = format!("-config {} ", workspace.get_path("S.cfg").display());
        for (spec, directory) in [
            ("sub/S.tla", Some(relative_match)),
            ("./sub/S", Some(relative_match)),
            (&absolute_spec, absolute_match),
        ] {
            let Some(directory) = directory else {
                workspace.run(spec).assert_output(150, &["Cannot read module M"]);
                continue;
            };
            for (flags, config) in [
                ("", "sub/S.cfg".to_owned()),
                ("-config C.cfg ", format!("{directory}C.cfg")),
                ("-config C ", format!("{directory}C.cfg")),
                ("-config nested/C ", format!("{directory}nested/C.cfg")),
                (&absolute_config, "S.cfg".to_owned()),
            ] {
                let expected = format!(r#"<<"{config}", "{directory}M.tla">>"#);
                workspace.run(&format!("{flags}{spec}")).assert_output(0, &[&expected]);
            }
        }
    }
}

#[test]
fn default_config_is_never_read_from_the_current_directory() {
    create_workspace(&["M.tla", "S.cfg"])
        .run("sub/S")
        .assert_output(255, &["Cannot read sub/S.cfg"]);
}

#[test]
fn config_that_tlc_would_not_find_is_read_from_the_current_directory() {
    let workspace = create_workspace(&["sub/M.tla", "C.cfg"]);
    let arguments = format!("-config C {}", workspace.get_path("sub/S").display());
    workspace.run(&arguments).assert_output(0, &[r#"<<"C.cfg", "sub/M.tla">>"#]);
}

fn create_jar(entry_name: &str) -> Vec<u8> {
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    writer.start_file(entry_name, SimpleFileOptions::default()).unwrap();
    writer.finish().unwrap().into_inner()
}

#[test]
fn class_file_of_a_module_in_use_is_rejected() {
    for class_path in
        ["sub/M.class", "M.class", "sub/S.class", "sub/TLC.class", "tlc2/module/M.class"]
    {
        let workspace = create_workspace(&["sub/M.tla", "sub/S.cfg"]);
        workspace.write_file(class_path, "");
        for flags in ["check", "-simulate num=1"] {
            let result = workspace.run(&format!("{flags} sub/S"));
            result.assert_output(255, &["Java override", class_path]).assert_absent("No error");
        }
    }
}

#[test]
fn jar_with_the_class_of_a_module_in_use_is_rejected() {
    for (jar_path, class_path, entry_name) in [
        ("sub/overrides.jar", "", "M.class"),
        ("overrides.jar", "", "tlc2/overrides/M.class"),
        ("lib/overrides.jar", "lib/overrides.jar", "M.class"),
        ("lib/overrides.jar", "lib/*", "tlc2/module/M.class"),
    ] {
        let workspace = create_workspace(&["sub/M.tla", "sub/S.cfg"]);
        workspace.write_file(jar_path, create_jar(entry_name));
        let output =
            workspace.create_command("sub/S").env("CLASSPATH", class_path).output().unwrap();
        CommandResult::from(output).assert_output(255, &[&format!("{entry_name} in {jar_path}")]);
    }
}

#[test]
fn unrelated_classes_and_tlc_jars_are_ignored() {
    let workspace = create_workspace(&["sub/M.tla", "sub/S.cfg"]);
    workspace.write_file("sub/Unused.class", "");
    workspace.write_file("sub/tla2tools.jar", create_jar("tlc2/module/TLC.class"));
    workspace.write_file("sub/corrupt.jar", "not a zip file");
    workspace.run("sub/S").assert_output(0, &["sub/M.tla"]);
}
