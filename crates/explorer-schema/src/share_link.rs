//! The payload of a share link: JSON, compressed with zlib and encoded as base64url.
//!
//! Encoding and decoding apply the same size and nesting limits, so every encoded link decodes.

use std::collections::BTreeMap;
use std::ops::Not;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use miniz_oxide::deflate::compress_to_vec_zlib;
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_zlib_with_limit};
use serde::{Deserialize, Serialize};
use tla_syntax::paths::get_stem;
use tla_syntax::source::SourceFile;
use trace_format::itf::Trace;

/// The value of the `v` parameter in the page's URL.
pub const URL_FORMAT_VERSION: u32 = 1;

/// The maximum length of an encoded payload. Firefox limits a URL to 1 MiB.
const MAX_ENCODED_LENGTH: usize = 1_000_000;
const MAX_JSON_BYTES: usize = 16 << 20;
/// Decoding a state recurses once per JSON level, so this limit prevents a stack overflow.
const MAX_NESTING_DEPTH: usize = 2_000;
const BEST_COMPRESSION: u8 = 9;

const SIZE_LIMIT_MESSAGE: &str = "This is too large for a link, which holds up to 16 MiB, \
    packed into 1,000,000 characters. Share the files instead.";
const NESTING_LIMIT_MESSAGE: &str =
    "A link cannot hold values that nest this deep. Share the files instead.";
const TRUNCATED_LINK_MESSAGE: &str = "This link is cut off. Ask for it again, or for the files.";
const CORRUPTED_LINK_MESSAGE: &str = "This link is damaged. Ask for it again, or for the files.";

/// The user-provided files and trace.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct SharePayload {
    /// The user's source files. The `name` of each is its relative path.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub files: Vec<SourceFile>,
    /// The path in `files` of the spec.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub spec: Option<String>,
    /// The path in `files` of the config.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub config: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub trace: Option<Trace>,
    /// Maps the path of each config to the path of the spec that was selected for that config.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub pairings: BTreeMap<String, String>,
    /// Maps the path of a PlusCal module to the `(algorithm, translation)` fingerprints of its
    /// earlier versions.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub translations: BTreeMap<String, Vec<(u32, u32)>>,
    /// The path of the preferred view, if several views match the spec.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub view: Option<String>,
    /// Whether the page prompts the user if a config matches several specs equally. If false, the
    /// config is paired with the first matching spec.
    #[serde(skip_serializing_if = "Not::not")]
    pub asks_when_ambiguous: bool,
}

impl SharePayload {
    pub fn find_file(&self, path: &str) -> Option<&SourceFile> {
        self.files.iter().find(|file| file.name == path)
    }

    /// Replaces the entry of `files` whose name is `file.name`, or else appends `file`.
    pub fn upsert_file(&mut self, file: SourceFile) {
        match self.files.iter_mut().find(|existing_file| existing_file.name == file.name) {
            Some(existing_file) => *existing_file = file,
            None => self.files.push(file),
        }
    }

    /// Returns the path of the spec that was selected for the config at `config_path`.
    pub fn get_spec_for(&self, config_path: &str) -> Option<&str> {
        let is_selected_config = self.config.as_ref().is_none_or(|config| config == config_path);
        self.pairings
            .get(config_path)
            .or(self.spec.as_ref().filter(|_| is_selected_config))
            .map(String::as_str)
    }

    /// Stores `trace` in `self.trace`, and moves the files embedded in `trace` to `self.files`.
    /// Never replaces an existing file: an embedded config that differs from the existing file of
    /// the same name is renamed to `NAME_Trace.cfg`.
    pub fn import_trace(&mut self, mut trace: Trace) {
        let spec = trace.metadata.diverge.spec.take();
        for mut file in std::mem::take(&mut trace.metadata.diverge.files) {
            if file.name.ends_with(".cfg") {
                if self.find_file(&file.name).is_some_and(|existing_file| *existing_file != file) {
                    file.name = format!("{}_Trace.cfg", get_stem(&file.name));
                }
                self.pairings.extend(spec.clone().map(|spec| (file.name.clone(), spec)));
            }
            if self.find_file(&file.name).is_none() {
                self.files.push(file);
            }
        }
        self.trace = Some(trace);
    }

    pub fn encode_payload(&self) -> Result<String, String> {
        let json = serde_json::to_string(self).map_err(|error| error.to_string())?;
        if json.len() > MAX_JSON_BYTES {
            return Err(SIZE_LIMIT_MESSAGE.to_owned());
        }
        check_nesting_depth(&json)?;
        // The zlib checksum prevents a corrupted link from decoding to a different spec.
        let encoded_payload =
            URL_SAFE_NO_PAD.encode(compress_to_vec_zlib(json.as_bytes(), BEST_COMPRESSION));
        if encoded_payload.len() > MAX_ENCODED_LENGTH {
            Err(SIZE_LIMIT_MESSAGE.to_owned())
        } else {
            Ok(encoded_payload)
        }
    }

    pub fn decode_payload(encoded_payload: &str) -> Result<SharePayload, String> {
        if encoded_payload.len() > MAX_ENCODED_LENGTH {
            return Err(SIZE_LIMIT_MESSAGE.to_owned());
        }
        let compressed_bytes = URL_SAFE_NO_PAD.decode(encoded_payload).or_else(|_| {
            // A truncated link can end inside a four-character base64 group.
            URL_SAFE_NO_PAD
                .decode(&encoded_payload.as_bytes()[..encoded_payload.len() / 4 * 4])
                .map_err(|_| CORRUPTED_LINK_MESSAGE)
        })?;
        let json = decompress_to_vec_zlib_with_limit(&compressed_bytes, MAX_JSON_BYTES).map_err(
            |error| match error.status {
                TINFLStatus::HasMoreOutput => SIZE_LIMIT_MESSAGE,
                TINFLStatus::FailedCannotMakeProgress => TRUNCATED_LINK_MESSAGE,
                _ => CORRUPTED_LINK_MESSAGE,
            },
        )?;
        let json = str::from_utf8(&json).map_err(|_| CORRUPTED_LINK_MESSAGE)?;
        check_nesting_depth(json)?;
        serde_json::from_str(json).map_err(|error| format!("This link cannot be read: {error}."))
    }

    /// Returns the URL that opens this payload in the page at `base_url`.
    pub fn format_url(&self, base_url: &str) -> Result<String, String> {
        let page_url = base_url.split_once('#').map_or(base_url, |(page_url, _)| page_url);
        Ok(format!("{page_url}#/own?v={URL_FORMAT_VERSION}&with={}", self.encode_payload()?))
    }
}

fn check_nesting_depth(json: &str) -> Result<(), &'static str> {
    let (mut bytes, mut depth, mut is_in_string) = (json.bytes(), 0_usize, false);
    while let Some(byte) = bytes.next() {
        match byte {
            b'\\' => _ = bytes.next(),
            b'"' => is_in_string = !is_in_string,
            _ if is_in_string => {}
            b'[' | b'{' if depth == MAX_NESTING_DEPTH => return Err(NESTING_LIMIT_MESSAGE),
            b'[' | b'{' => depth += 1,
            b']' | b'}' => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    Ok(())
}
