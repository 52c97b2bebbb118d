//! Encoding and decoding of share link payloads, and their limits.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use explorer_schema::share_link::SharePayload;
use fastrand::Rng;
use tla_syntax::source::SourceFile;
use trace_format::readers::import_traces;

const SAMPLE_DIRECTORY: &str =
    concat!(env!("CARGO_MANIFEST_DIR"), "/../../crates/trace-format/tests/data/traces");

fn create_file(name: &str, text: &str) -> SourceFile {
    SourceFile { name: name.into(), text: text.into() }
}

fn read_sample(name: &str) -> SourceFile {
    create_file(name, &std::fs::read_to_string(format!("{SAMPLE_DIRECTORY}/{name}")).unwrap())
}

fn create_depot_payload() -> SharePayload {
    SharePayload {
        files: vec![read_sample("Depot.tla"), read_sample("Depot.cfg")],
        spec: Some("Depot.tla".into()),
        config: Some("Depot.cfg".into()),
        trace: Some(import_traces(&read_sample("console.log")).unwrap().traces.remove(0)),
        ..SharePayload::default()
    }
}

#[test]
fn payload_round_trips_through_base64url() {
    let mut random_generator = Rng::with_seed(1);
    let mut generate_text = || {
        (0..random_generator.usize(..300)).map(|_| random_generator.char(..)).collect::<String>()
    };
    let random_payloads = (0..50).map(|_| SharePayload {
        files: vec![create_file(&generate_text(), &generate_text())],
        ..SharePayload::default()
    });
    for payload in random_payloads.chain([SharePayload::default(), create_depot_payload()]) {
        let encoded_payload = payload.encode_payload().unwrap();
        assert!(
            encoded_payload
                .chars()
                .all(|character| character.is_ascii_alphanumeric() || "-_".contains(character))
        );
        assert_eq!(SharePayload::decode_payload(&encoded_payload), Ok(payload));
    }
    assert_eq!(serde_json::to_string(&SharePayload::default()).unwrap(), "{}");
}

#[test]
fn truncated_or_corrupted_link_never_decodes_to_another_payload() {
    let (payload, mut random_generator) = (create_depot_payload(), Rng::with_seed(2));
    let encoded_payload = payload.encode_payload().unwrap();
    for index in 0..encoded_payload.len() {
        assert!(
            SharePayload::decode_payload(&encoded_payload[..index])
                .unwrap_err()
                .contains("cut off"),
            "{index}"
        );
        let corrupted_text = format!(
            "{}{}{}",
            &encoded_payload[..index],
            random_generator.char('!'..='é'),
            &encoded_payload[index + 1..]
        );
        assert!(
            SharePayload::decode_payload(&corrupted_text)
                .ok()
                .is_none_or(|decoded_payload| decoded_payload == payload),
            "{index}"
        );
    }
    assert!(SharePayload::decode_payload("not a link").unwrap_err().contains("damaged"));
}

#[test]
fn payload_over_the_size_limit_is_rejected() {
    let create_payload = |text: String| SharePayload {
        files: vec![create_file("A.tla", &text)],
        ..SharePayload::default()
    };
    let mut random_generator = Rng::with_seed(3);
    let oversized_payload = miniz_oxide::deflate::compress_to_vec_zlib(&vec![b' '; 17 << 20], 1);
    for message in [
        create_payload(" ".repeat(17 << 20)).encode_payload().unwrap_err(),
        create_payload((0..1_100_000).map(|_| random_generator.alphanumeric()).collect())
            .encode_payload()
            .unwrap_err(),
        SharePayload::decode_payload(&URL_SAFE_NO_PAD.encode(oversized_payload)).unwrap_err(),
        SharePayload::decode_payload(&"A".repeat(1_000_001)).unwrap_err(),
    ] {
        assert!(message.contains("too large"), "{message}");
    }
}

#[test]
fn nesting_limit_ignores_brackets_in_strings() {
    let value = "[".repeat(100_000) + &"]".repeat(100_000);
    let json = format!(r#"{{"trace":{{"vars":["x"],"states":[{{"x":{value}}}]}}}}"#);
    let nested_payload = miniz_oxide::deflate::compress_to_vec_zlib(json.as_bytes(), 1);
    assert!(
        SharePayload::decode_payload(&URL_SAFE_NO_PAD.encode(nested_payload))
            .unwrap_err()
            .contains("nest")
    );
    let payload = SharePayload {
        files: vec![create_file("A.tla", &format!("\\\"{value}"))],
        ..SharePayload::default()
    };
    assert_eq!(SharePayload::decode_payload(&payload.encode_payload().unwrap()), Ok(payload));
}
