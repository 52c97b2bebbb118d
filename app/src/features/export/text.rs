//! Exports a trace as a Markdown list, or as a Mermaid sequence diagram.

use super::{TraceReport, describe_loop};
use crate::stage::lanes::group_into_lanes;

impl TraceReport<'_> {
    pub fn to_markdown(&self) -> String {
        let mut text = format!("## {}\n\n", escape_markdown(&self.title));
        text.extend(self.summary_lines.iter().map(|line| format!("{}\n\n", escape_markdown(line))));
        for (index, frame) in self.trace.frames.iter().enumerate() {
            let number = format!("{}. ", index + 1);
            text += &match &frame.step {
                None => format!("{number}The start.\n"),
                Some(step) if step.line.is_empty() => {
                    format!("{number}{}\n", escape_markdown(&step.description))
                }
                Some(step) => {
                    format!(
                        "{number}{} ({})\n",
                        escape_markdown(&step.description),
                        escape_markdown(&step.line)
                    )
                }
            };
            let warnings = self
                .list_new_warnings(index)
                .into_iter()
                .map(|warning| format!("**{}**", escape_markdown(warning.trim())));
            let note =
                self.notes.get(&(index + 1)).map(|note| format!("Note: {}", escape_markdown(note)));
            text.extend(
                warnings.chain(note).map(|line| format!("{}- {line}\n", " ".repeat(number.len()))),
            );
        }
        text.extend(describe_loop(self.trace).map(|sentence| format!("\n**{sentence}**\n")));
        text
    }

    pub fn to_mermaid(&self) -> String {
        let lanes = group_into_lanes(&self.trace.frames);
        let mut lines = vec![format!("title {}", escape_mermaid(&self.title))];
        lines.extend(lanes.iter().enumerate().map(|(index, lane)| {
            format!("participant L{index} as {}", escape_mermaid(&lane.title))
        }));
        lines.push("participant S as The system".to_owned());
        let first_repeated_index = self.trace.get_first_repeated_index();
        for (index, frame) in self.trace.frames.iter().enumerate() {
            if first_repeated_index == Some(index) {
                lines.push("loop repeats for ever".to_owned());
            }
            let lane_index = lanes
                .iter()
                .position(|lane| lane.steps.iter().any(|(step_index, _)| *step_index == index));
            if let Some((step, lane_index)) = frame.step.as_ref().zip(lane_index) {
                let arrow = if step.kind.is_fault() { "-x" } else { "->>" };
                lines.push(format!(
                    "L{lane_index}{arrow}S: {}. {}",
                    index + 1,
                    escape_mermaid(&step.description)
                ));
            }
            let notes = self
                .list_new_warnings(index)
                .into_iter()
                .chain(self.notes.get(&(index + 1)).cloned());
            lines.extend(notes.map(|note| format!("Note over S: {}", escape_mermaid(&note))));
        }
        lines.extend(match first_repeated_index {
            Some(_) => Some("end".to_owned()),
            None => describe_loop(self.trace).map(|sentence| format!("Note over S: {sentence}")),
        });
        lines
            .iter()
            .fold("sequenceDiagram\n".to_owned(), |text, line| format!("{text}    {line}\n"))
    }
}

fn escape_markdown(text: &str) -> String {
    let escape_character = |(offset, character): (usize, char)| match character {
        '\n' => "<br>".to_owned(),
        '\r' => String::new(),
        '\\' | '`' | '*' | '_' | '[' | ']' | '<' | '>' | '&' | '#' | '|' | '~' | '$' | '@' => {
            format!("\\{character}")
        }
        // These characters are Markdown list or heading syntax only if `text[..offset]` consists of
        // whitespace and digits.
        '-' | '+' | '=' | '.' | ')'
            if text[..offset].trim_start().bytes().all(|byte| byte.is_ascii_digit()) =>
        {
            format!("\\{character}")
        }
        _ => character.to_string(),
    };
    text.char_indices().map(escape_character).collect::<String>().trim_start().to_owned()
}

/// Replaces most punctuation in `text` with Mermaid entity codes, such as `#59;`.
fn escape_mermaid(text: &str) -> String {
    let escape_character = |character: char| match character {
        '\n' => "<br/>".to_owned(),
        '\r' => String::new(),
        '.' | ',' | '\'' | '!' | '?' | '(' | ')' | '=' | '/' => character.to_string(),
        _ if character.is_ascii_punctuation() || character.is_control() => {
            format!("#{};", character as u32)
        }
        _ => character.to_string(),
    };
    text.chars().map(escape_character).collect()
}

#[cfg(test)]
mod tests {
    use explorer_schema::frame::Frame;
    use explorer_schema::screen::StepDescription;
    use explorer_schema::text::Text;
    use explorer_schema::trace::RenderedTrace;

    use super::*;

    fn export_sample(formatter: fn(&TraceReport) -> String) -> String {
        let special_characters = "\"a\" <b>; </script>\n# *x*";
        let step = StepDescription {
            lane_title: Text("A: end".into()),
            description: Text(special_characters.into()),
            ..StepDescription::default()
        };
        let frames = vec![Frame::default(), Frame { step: Some(step), ..Frame::default() }];
        let (trace, notes) = (
            &RenderedTrace { frames, ..RenderedTrace::default() },
            &[(2, "- [x](y)".to_owned())].into(),
        );
        let list_violated_titles =
            &|frame: &Frame| frame.step.iter().map(|_| "Safe".to_owned()).collect();
        formatter(&TraceReport {
            title: "T_1".into(),
            summary_lines: vec!["1. Fact.".into()],
            trace,
            notes,
            list_violated_titles,
        })
    }

    #[test]
    fn markdown_export_escapes_special_characters() {
        let expected = r#"## T\_1

1\. Fact.

1. The start.
2. "a" \<b\>; \</script\><br>\# \*x\*
   - **This state breaks “Safe”.**
   - Note: \- \[x\](y)
"#;
        assert_eq!(export_sample(|report| report.to_markdown()), expected);
    }

    #[test]
    fn mermaid_export_escapes_special_characters() {
        let expected = "sequenceDiagram
    title T#95;1
    participant L0 as A#58; end
    participant S as The system
    L0->>S: 2. #34;a#34; #60;b#62;#59; #60;/script#62;<br/>#35; #42;x#42;
    Note over S: This state breaks “Safe”.
    Note over S: #45; #91;x#93;(y)
";
        assert_eq!(export_sample(|report| report.to_mermaid()), expected);
    }
}
