use explorer::outline::outline_module;
use explorer_schema::share_link::SharePayload;
use tla_syntax::paths::get_stem;
use tla_syntax::source::SourceFile;
use trace_format::itf::Trace;

use super::Project;
use super::merge::{OpenProject, assign_paths};
use super::prompt::ProjectPrompt;
use super::remote::assign_url_paths;
use crate::scenario::file_kind::is_module;
use crate::scenario::terminal::format_project_command;

const LOCK: &str =
    "CONSTANT Procs VARIABLE holder Init == holder = 0 Next == holder' = 0 Mutex == TRUE";
const QUEUE: &str =
    "CONSTANT Size VARIABLE items Init == items = 0 Next == items' = 0 Bounded == TRUE";
const LOCK_CONFIG: &str = "INIT Init NEXT Next CONSTANT Procs = 2 INVARIANT Mutex";
const QUEUE_CONFIG: &str = "INIT Init NEXT Next CONSTANT Size = 2 INVARIANT Bounded";

/// Creates a file at `path`. If `path` is a module, wraps `text` in a module header and footer.
fn create_file(path: &str, text: &str) -> SourceFile {
    let text = match is_module(path) {
        true => format!("---- MODULE {} ----\n{text}\n====", get_stem(path)),
        false => text.to_owned(),
    };
    SourceFile { name: path.to_owned(), text }
}

fn create_payload(files: &[(&str, &str)]) -> SharePayload {
    let files = assign_paths(files.iter().map(|(path, text)| create_file(path, text)).collect());
    SharePayload { files, asks_when_ambiguous: true, ..SharePayload::default() }
}

fn create_project(SharePayload { files, .. }: &SharePayload) -> Project {
    let modules = files.iter().filter(|file| is_module(&file.name));
    Project::new(files, modules.map(|module| outline_module(module, files)).collect())
}

/// Formats each pairing of `payload` as `config: specs`, with `?` after a draft config.
fn format_pairings(payload: &SharePayload) -> Vec<String> {
    let project = create_project(payload);
    let pairings = project.list_pairings(payload).into_iter().map(|pairing| {
        let specs: Vec<&str> = pairing.specs.iter().map(|spec| spec.path()).collect();
        format!(
            "{}{}: {}",
            pairing.config,
            if pairing.is_draft { "?" } else { "" },
            specs.join(" ")
        )
    });
    pairings.collect()
}

fn find_default_prompt(payload: &SharePayload) -> Option<ProjectPrompt> {
    let project = create_project(payload);
    project.find_prompt(&project.list_pairings(payload)[0], payload)
}

#[test]
fn copy_in_a_subdirectory_is_not_paired_with_the_original_config() {
    let original_body = format!("{LOCK} CONSTANT Added");
    let payload = create_payload(&[
        ("work/Archive/Lock.tla", LOCK),
        ("work/Lock.tla", &original_body),
        ("work/Small.cfg", LOCK_CONFIG),
    ]);
    assert_eq!(format_pairings(&payload), ["Small: Lock.tla", "Archive/Lock?: Archive/Lock.tla"]);
}

#[test]
fn original_without_a_config_opens_before_a_copy_with_one() {
    let payload = create_payload(&[
        ("old/Lock.cfg", LOCK_CONFIG),
        ("old/Lock.tla", LOCK),
        ("Lock.tla", LOCK),
    ]);
    assert_eq!(format_pairings(&payload), ["Lock?: Lock.tla", "old/Lock: old/Lock.tla"]);
}

#[test]
fn config_pairs_with_the_compatible_spec_regardless_of_its_name() {
    let payload = create_payload(&[
        ("Lock.tla", LOCK),
        ("Queue.tla", QUEUE),
        ("LockFree.cfg", QUEUE_CONFIG),
        ("models/Small.cfg", LOCK_CONFIG),
        ("Typo.cfg", &QUEUE_CONFIG.replace("Bounded", "Bonded")),
    ]);
    let expected = ["LockFree: Queue.tla", "models/Small: Lock.tla", "Typo: Queue.tla"];
    assert_eq!(format_pairings(&payload), expected);
}

#[test]
fn syntax_error_does_not_move_a_config_to_another_spec() {
    let invalid_body = format!("{LOCK} (");
    let payload = create_payload(&[
        ("Lock.tla", &invalid_body),
        ("Spin.tla", LOCK),
        ("Lock2.cfg", LOCK_CONFIG),
    ]);
    assert_eq!(format_pairings(&payload)[0], "Lock2: Lock.tla");
}

#[test]
fn config_matching_two_specs_prompts_except_in_a_released_link() {
    let mut payload =
        create_payload(&[("Spin.tla", LOCK), ("Ticket.tla", LOCK), ("Small.cfg", LOCK_CONFIG)]);
    let released_payload = SharePayload { asks_when_ambiguous: false, ..payload.clone() };
    assert_eq!(format_pairings(&released_payload)[0], "Small: Spin.tla");
    find_default_prompt(&payload).unwrap().choices[1].apply_to_payload(&mut payload);
    assert_eq!(format_pairings(&payload), ["Small: Ticket.tla", "Spin?: Spin.tla"]);
    assert_eq!(find_default_prompt(&payload), None);
}

#[test]
fn module_outside_spec_directory_requires_user_selection() {
    let mut payload = create_payload(&[
        ("a/MC.tla", "EXTENDS Lock"),
        ("a/MC.cfg", LOCK_CONFIG),
        ("b/Lock.tla", LOCK),
        ("c/Lock.tla", QUEUE),
    ]);
    let prompt = find_default_prompt(&payload).unwrap();
    let labels: Vec<&str> = prompt.choices.iter().map(|choice| &*choice.label).collect();
    assert_eq!(labels, ["Use b/Lock.tla", "Use c/Lock.tla"]);
    prompt.choices[0].apply_to_payload(&mut payload);
    let project = create_project(&payload);
    let spec = project.find_module("a/MC.tla");
    assert_eq!(project.list_dependencies(spec, None), ["a/Lock.tla"]);
    assert_eq!(spec.unwrap().outline.variables, ["holder"]);
}

#[test]
fn toolbox_model_opens_first_and_an_outdated_copy_prompts() {
    let create_toolbox_payload = |original_body: &str| {
        create_payload(&[
            ("Lock.tla", original_body),
            ("Lock.toolbox/A_SnapShot_1/MC.cfg", LOCK_CONFIG),
            ("Lock.toolbox/A_SnapShot_1/MC.tla", "EXTENDS Lock"),
            ("Lock.toolbox/A_SnapShot_1/Lock.tla", LOCK),
            ("Lock.toolbox/Model/MC.cfg", LOCK_CONFIG),
            ("Lock.toolbox/Model/MC.tla", "EXTENDS Lock"),
            ("Lock.toolbox/Model/Lock.tla", LOCK),
        ])
    };
    let expected = [
        "Lock.toolbox/Model/MC: Lock.toolbox/Model/MC.tla",
        "Lock?: Lock.tla",
        "Lock.toolbox/A_SnapShot_1/MC: Lock.toolbox/A_SnapShot_1/MC.tla",
    ];
    assert_eq!(format_pairings(&create_toolbox_payload(LOCK)), expected);
    assert_eq!(find_default_prompt(&create_toolbox_payload(LOCK)), None);
    let mut payload = create_toolbox_payload(&LOCK.replace("TRUE", "FALSE"));
    find_default_prompt(&payload).unwrap().choices[0].apply_to_payload(&mut payload);
    assert!(payload.find_file("Lock.toolbox/Model/Lock.tla").unwrap().text.contains("FALSE"));
    assert_eq!(find_default_prompt(&payload), None);
}

#[test]
fn different_files_with_the_same_name_are_retained_and_prompt() {
    let changed_body = LOCK.replace("TRUE", "FALSE");
    let mut payload = create_payload(&[
        ("Lock.tla", LOCK),
        ("Lock.tla", &changed_body),
        ("Lock.tla", LOCK),
        ("Lock.cfg", LOCK_CONFIG),
    ]);
    assert_eq!(payload.files.len(), 3);
    find_default_prompt(&payload).unwrap().choices[1].apply_to_payload(&mut payload);
    assert!(payload.find_file("Lock.tla").unwrap().text.contains("FALSE"));
    assert!(payload.find_file("duplicate-2/Lock.tla").unwrap().text.contains("TRUE"));
    assert_eq!(find_default_prompt(&payload), None);
}

#[test]
fn numbered_name_is_a_duplicate_only_if_its_base_name_exists() {
    let payload = create_payload(&[("A.cfg", "first"), ("A (1).cfg", "second"), ("B (1).cfg", "")]);
    let paths: Vec<&str> = payload.files.iter().map(|file| &*file.name).collect();
    assert_eq!(paths, ["A.cfg", "duplicate-2/A.cfg", "B (1).cfg"]);
}

#[test]
fn view_applies_only_to_compatible_specs() {
    let find_views = |view_path: &str, view: &str| {
        let project = create_project(&create_payload(&[
            ("Lock.tla", LOCK),
            ("Spin.tla", LOCK),
            ("Queue.tla", QUEUE),
            (view_path, view),
        ]));
        ["Lock.tla", "Spin.tla", "Queue.tla"]
            .map(|spec| project.find_view(project.find_module(spec), None).is_some())
    };
    assert_eq!(find_views("Phones.tla", "EXTENDS Views VARIABLE holder"), [true, true, false]);
    assert_eq!(find_views("SpinView.tla", "EXTENDS Views VARIABLE holder"), [false, true, false]);
    assert_eq!(find_views("QueueView.tla", "EXTENDS Views ("), [false, false, true]);
}

#[test]
fn config_merges_into_the_open_project_only_if_it_matches_its_spec() {
    let project = create_project(&create_payload(&[("Lock.tla", LOCK)]));
    let open_project =
        OpenProject { project: &project, spec: project.modules.first(), is_user_provided: false };
    let accepts_config =
        |text| open_project.can_merge(&create_project(&create_payload(&[("New.cfg", text)])));
    assert!(accepts_config(LOCK_CONFIG));
    assert!(accepts_config("INIT Init NEXT Next CONSTANT Procs = 2 INVARIANT Mutx"));
    assert!(!accepts_config(QUEUE_CONFIG));
    assert!(!accepts_config("INIT Init NEXT Next"));
}

#[test]
fn exported_config_is_renamed_if_a_different_one_has_its_name() {
    let mut payload = create_payload(&[("Lock.tla", LOCK), ("Lock.cfg", LOCK_CONFIG)]);
    let mut trace = Trace::default();
    trace.metadata.diverge.files = vec![
        create_file("Lock.tla", QUEUE),
        create_file("Lock.cfg", &LOCK_CONFIG.replace('2', "3")),
    ];
    payload.import_trace(trace);
    assert_eq!(format_pairings(&payload), ["Lock: Lock.tla", "Lock_Trace: Lock.tla"]);
    assert!(payload.files[0].text.contains("holder"));
}

#[test]
fn urls_keep_their_directories_only_where_names_collide() {
    let assign_paths_of =
        |urls: &[&str]| assign_url_paths(&Vec::from_iter(urls.iter().map(|url| url.to_string())));
    assert_eq!(assign_paths_of(&["/a/Lock.tla?raw=1", "/b/Lock.cfg"]), ["Lock.tla", "Lock.cfg"]);
    assert_eq!(assign_paths_of(&["/a/Lock.tla", "/a/old/Lock.tla"]), ["Lock.tla", "old/Lock.tla"]);
}

#[test]
fn terminal_command_runs_in_the_directory_of_the_spec() {
    assert_eq!(
        format_project_command("my specs/Lock.tla", "models/it's.cfg"),
        r"cd 'my specs' && diverge check -workers auto -config '../models/it'\''s.cfg' Lock.tla"
    );
}
