//! Translates command-line arguments from TLC's syntax to clap's syntax.

use std::ffi::OsString;

/// The values of the first argument for which the default subcommand `check` is not inserted.
const COMMANDS: [&str; 10] =
    ["check", "convert", "verify", "help", "-h", "-help", "--help", "-V", "-version", "--version"];

/// The TLC flags that do not affect the result, as pairs of lowercase name and value count.
const IGNORED_FLAGS: [(&str, usize); 17] = [
    ("checkpoint", 1),
    ("cleanup", 0),
    ("coverage", 1),
    ("fp", 1),
    ("fpbits", 1),
    ("fpmem", 1),
    ("gzip", 0),
    ("lncheck", 1),
    ("metadir", 1),
    ("modelcheck", 0),
    ("nogeneratespecte", 0),
    ("nogeneratespectebin", 0),
    ("note", 0),
    ("notebin", 0),
    ("nowarning", 0),
    ("terse", 0),
    ("tespecoutdir", 1),
];

/// The TLC flags that are rejected, as pairs of lowercase name and hint for the error message.
const UNSUPPORTED_FLAGS: [(&str, &str); 17] = [
    ("aril", "-seed alone repeats a simulation."),
    ("debug", ""),
    ("debugger", ""),
    ("dfid", "The search is always breadth-first."),
    ("generate", "Use -simulate."),
    ("generatespecte", "-itf FILE saves the counterexample."),
    ("inv", "Name the invariant in the config."),
    ("invlevel", ""),
    ("loadtrace", "The explorer replays a trace."),
    ("maxsetsize", "A set holds up to 10 million elements."),
    ("messagesaserrors", ""),
    ("postcondition", ""),
    ("recover", "There are no checkpoints."),
    ("suppressmessages", ""),
    ("tool", "-json prints a machine-readable result."),
    ("userfile", ""),
    ("view", ""),
];

/// Translates `arguments`, which start with the program name, to clap's syntax. Inserts `check`
/// unless the first argument after the program name is in `COMMANDS`.
pub fn translate_arguments(
    arguments: impl Iterator<Item = OsString>,
) -> Result<Vec<OsString>, String> {
    let mut arguments = arguments.peekable();
    let mut translated_arguments: Vec<OsString> = arguments.next().into_iter().collect();
    if arguments
        .peek()
        .is_some_and(|first_argument| !COMMANDS.iter().any(|command| first_argument == command))
    {
        translated_arguments.push("check".into());
    }
    while let Some(argument) = arguments.next() {
        let Some(name) = parse_flag_name(&argument) else {
            translated_arguments.push(argument);
            continue;
        };
        let lowercase_name = name.to_lowercase();
        if let Some((_, hint)) = UNSUPPORTED_FLAGS.iter().find(|(flag, _)| *flag == lowercase_name)
        {
            return Err(format!("Diverge does not support TLC's -{name}. {hint}")
                .trim_end()
                .into());
        }
        if let Some(&(_, count)) = IGNORED_FLAGS.iter().find(|(flag, _)| *flag == lowercase_name) {
            if arguments.by_ref().take(count).count() < count {
                return Err(format!("-{name} requires a value."));
            }
            continue;
        }
        let value = arguments
            .peek()
            .and_then(|next_argument| next_argument.to_str())
            .unwrap_or_default()
            .to_owned();
        translated_arguments.push(match lowercase_name.as_str() {
            "simulate" if arguments.next_if(|_| is_simulation_setting(&value)).is_some() => {
                format!("--simulate={value}").into()
            }
            "dump" if value.split(',').next() != Some("dot") => {
                return Err("Diverge supports -dump only as `-dump dot FILE`.".to_owned());
            }
            "dumptrace" if !value.eq_ignore_ascii_case("json") => {
                return Err(format!(
                    "Diverge does not support -{name} {value}, only -{name} json."
                ));
            }
            "dumptrace" => {
                arguments.next();
                "--dumpTrace".into()
            }
            _ => format!("--{name}").into(),
        });
    }
    Ok(translated_arguments)
}

/// Returns the flag name in `argument`, or `None` for a value, a negative number or a one-letter
/// flag.
fn parse_flag_name(argument: &OsString) -> Option<&str> {
    let text = argument.to_str()?;
    let name = text.strip_prefix("--").or(text.strip_prefix('-'))?;
    (name.len() > 1 && name.starts_with(char::is_alphabetic)).then_some(name)
}

/// Returns whether `argument` has the form `name=value`.
fn is_simulation_setting(argument: &str) -> bool {
    let name = argument.split_once('=').map_or("", |(name, _)| name);
    !name.is_empty() && name.chars().all(char::is_alphabetic)
}
