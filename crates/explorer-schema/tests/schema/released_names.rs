//! Asserts every released JSON key and enum value, so that a test fails if renaming a Rust
//! identifier changes the serialized format. Never edit these strings: users' files and links
//! contain them.

use explorer_schema::catalogue::{Catalogue, ExpectedResult, StepSelector, ViolationKind};
use explorer_schema::frame::{ConsistencyStatus, Frame, InvariantStatus};
use explorer_schema::screen::{Change, ChipStatus, RowHighlight, StepKind, ViewLabels};
use explorer_schema::share_link::SharePayload;
use explorer_schema::text::Text;
use explorer_schema::tour::Tour;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value as Json, json};

/// Asserts that deserializing `json` as `T` and serializing the result reproduces `json`.
fn assert_round_trip<T: Serialize + DeserializeOwned>(json: Json) {
    let value: T = serde_json::from_str(&json.to_string()).unwrap();
    assert_eq!(json!(value), json);
}

#[test]
fn frames_and_view_records_keep_their_keys() {
    let avatar = json!({ "text": "A", "tint": 1 });
    let chip = json!({ "text": "t", "tone": "good", "change": "added" });
    let button = json!({ "label": "l", "tap": "t", "whyNot": "w", "primary": true, "step": "s" });
    let row = json!({
        "key": "k", "title": "t", "detail": "d", "avatar": avatar, "chips": [chip],
        "buttons": [button], "change": "changed", "alarm": "absent",
    });
    let section = json!({ "key": "k", "title": "t", "rows": [row], "empty": "e" });
    let phone = json!({
        "title": "t", "avatar": avatar, "sections": [section], "status": "s", "footer": "f",
        "imagined": true, "statusChanged": true, "footerChanged": true,
    });
    let panel = json!({ "title": "t", "sections": [section], "code": true });
    let annotation = json!({
        "says": "s", "marks": [{ "section": "s", "row": "r", "absent": "a" }], "title": "t",
        "saw": [chip], "was": [chip], "harmless": true,
    });
    let step = json!({
        "lane": "l", "laneTitle": "t", "label": "l", "says": "s", "toCome": ["c"], "line": "l",
        "key": "k", "tint": 2, "anyTime": true, "kind": "tap", "stale": true,
        "links": [{ "lane": "l", "says": "s", "label": "l" }],
    });
    assert_round_trip::<Frame>(json!({
        "action": "a", "step": step, "name": "n", "system_step": "s", "group": "g",
        "screen": {
            "phones": [phone], "panels": [panel],
            "disagreements": [annotation], "notices": [annotation],
        },
        "standing": "agree", "invariants": { "Inv": "holds" },
    }));
    let phrase = json!({ "short": "s", "headline": "h", "note": "n", "noteAtRest": "r" });
    assert_round_trip::<ViewLabels>(json!({
        "ribbon": "r", "inFlight": "i", "agree": phrase, "canHeal": phrase, "pastHealing": phrase,
    }));
    let parts = json!([{ "upper": "a" }, { "whole": ["b", 1] }]);
    assert_eq!(Text::try_from(parts), Ok(Text("Ab1".into())));
}

#[test]
fn enums_keep_their_values() {
    use ConsistencyStatus::{Consistent, Recoverable, Unknown, Unrecoverable};
    assert_eq!(
        json!([Consistent, Recoverable, Unrecoverable, Unknown]),
        json!(["agree", "canHeal", "pastHealing", "unknown"])
    );
    assert_eq!(
        json!([InvariantStatus::Holds, InvariantStatus::Violated, InvariantStatus::Unknown]),
        json!(["holds", "violated", "unknown"])
    );
    assert_eq!(
        json!([ChipStatus::Plain, ChipStatus::Pending, ChipStatus::Good, ChipStatus::Bad]),
        json!(["plain", "pending", "good", "bad"])
    );
    assert_eq!(
        json!([Change::Same, Change::Added, Change::Changed, Change::Removed]),
        json!(["same", "added", "changed", "removed"])
    );
    assert_eq!(
        json!([
            RowHighlight::None,
            RowHighlight::Disagrees,
            RowHighlight::Absent,
            RowHighlight::Noted
        ]),
        json!(["none", "disagrees", "absent", "noted"])
    );
    assert_eq!(
        json!([StepKind::System, StepKind::Tap, StepKind::Fault, StepKind::FaultyTap]),
        json!(["system", "tap", "fault", "faultyTap"])
    );
    assert_eq!(
        serde_json::from_str::<[ViolationKind; 3]>(r#"["bug", "success", "expected"]"#).unwrap(),
        [ViolationKind::Bug, ViolationKind::Success, ViolationKind::Expected]
    );
}

/// The catalogue's types reject unknown keys, so parsing tests each key.
#[test]
fn catalogue_keeps_its_keys() {
    let json = json!({
        "version": 1, "title": "t", "about": "a", "credit": "c", "caveat": "c", "spec": "S.tla",
        "view": "V.tla", "tour": "tour.json", "modules": ["M.tla"], "constants": { "N": "n" },
        "invariants": { "Inv": { "title": "t", "standing": "s", "violation": "bug" } },
        "designs": [{
            "id": "d", "title": "t", "status": "s", "about": "a", "too_strong": ["Inv"],
            "constants": { "N": "2" }, "bounds": "A", "smaller": { "N": "1" },
        }],
        "example": [["tap", { "fault": "f" }, { "lane": "l" }]],
        "scenarios": [
            {
                "config": "A", "title": "t", "small": "B", "fix": "d", "states_searched": 9,
                "expect": { "verdict": "violated", "invariant": "Inv", "trace_states": 4 },
            },
            {
                "config": "B", "title": "t",
                "expect": { "verdict": "holds", "distinct": 1, "generated": 2, "depth": 3 },
            },
            { "config": "C", "title": "t", "expect": { "verdict": "deadlock", "trace_states": 5 } },
        ],
    });
    let catalogue = Catalogue::parse(&json.to_string()).unwrap();
    let expected_selectors = [
        StepSelector::Tap("tap".into()),
        StepSelector::Fault { fault: "f".into() },
        StepSelector::System { lane: "l".into() },
    ];
    assert_eq!(catalogue.example, [expected_selectors]);
    assert_eq!(
        Vec::from_iter(catalogue.scenarios.into_iter().map(|scenario| scenario.expected)),
        [
            ExpectedResult::Violated { invariant: "Inv".into(), trace_states: 4, loop_start: None },
            ExpectedResult::Holds { distinct_count: 1, generated_count: Some(2), depth: Some(3) },
            ExpectedResult::Deadlock { trace_states: 5 },
        ]
    );
}

/// The tour's types reject unknown keys, so parsing tests each key.
#[test]
fn tour_keeps_its_keys() {
    let challenge = json!({
        "goal": "g", "standing": "canHeal", "without": ["crash"], "hint": "h", "solution": "r",
        "praise": "p",
    });
    let json = json!({
        "version": 1, "terms": { "term": "t" },
        "runs": { "r": { "title": "t", "config": "A", "moves": ["tap"] } },
        "stops": [{
            "title": "t", "says": ["s"], "run": "r", "step": 1, "shows": "TRUE",
            "question": { "asks": "a", "answers": { "yes": "TRUE" }, "reveals": 2, "because": "b" },
            "challenge": challenge,
        }],
    });
    assert_eq!(json!(Tour::parse(&json.to_string()).unwrap().steps[0].challenge), challenge);
}

#[test]
fn share_payload_keeps_its_keys() {
    assert_round_trip::<SharePayload>(json!({
        "files": [{ "name": "S.tla", "text": "t" }], "spec": "S.tla", "config": "S.cfg",
        "pairings": { "S.cfg": "S.tla" }, "translations": { "S.tla": [[1, 2]] }, "view": "V.tla",
        "asksWhenAmbiguous": true,
    }));
    let json = r##"{"trace": {"#meta": {"format": "ITF", "source": "", "diverge": {}},
        "vars": ["x"], "states": [{"x": true}]}}"##;
    let payload: SharePayload = serde_json::from_str(json).unwrap();
    assert_eq!(json!(payload)["trace"]["states"], json!([{ "x": true }]));
}
