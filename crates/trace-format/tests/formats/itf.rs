//! Tests that the serialized keys of ITF and of `#meta.diverge` remain backward compatible.

use serde_json::json;
use tla_syntax::source::SourceFile;
use trace_format::itf::Trace;
use trace_format::readers::import_traces;

#[test]
fn every_released_key_round_trips() {
    for verdict in ["invariant", "property", "liveness", "deadlock", "error", "violation"] {
        let diverge_metadata = json!({
            "version": 1, "violates": "Inv", "verdict": verdict, "error": "Overflow.",
            "checker": "TLC", "loopAction": "Reset", "stutters": true, "lossy": true,
            "modelValues": ["a"], "wording": { "ribbon": "Log" }, "frames": [{ "phones": [] }],
            "notes": { "1": "Start" }, "files": [{ "name": "M.cfg", "text": "" }], "spec": "M.tla",
        });
        let document = json!({
            "#meta": {
                "format": "ITF", "source": "M.tla", "diverge": diverge_metadata, "varTypes": {},
            },
            "params": ["N"],
            "vars": ["x"],
            "states": [{ "#meta": { "index": 0, "action": "Init", "picks": { "n": 1 } }, "x": 1 }],
            "loop": 0,
        });
        let file = SourceFile { name: "M.itf.json".into(), text: document.to_string() };
        let trace = import_traces(&file).unwrap().traces.remove(0);
        assert_eq!(json!(trace), document);
        assert_eq!(serde_json::from_str::<Trace>(&file.text).unwrap(), trace);
    }
}
