//! The state that a worker keeps between requests, and the trait of its request handlers.

use explorer::Explorer;
use explorer_schema::model_files::ModelFiles;
use explorer_schema::protocol::{Request, RequestId, ResponseHeader};
use tla_syntax::error::ErrorKind;
use tla_syntax::source::Diagnostic;

use crate::transport::{post_message, to_json};

#[derive(Default)]
pub struct Session {
    /// The id of the request that is being handled.
    pub request_id: RequestId,
    explorer: Option<Explorer>,
}

pub trait Handler: Request + Sized {
    fn create_response(self, session: &mut Session) -> Result<Self::Response, Diagnostic>;

    fn report_progress(session: &Session, progress: &Self::Progress) {
        post_message(ResponseHeader::Progress(session.request_id), &to_json(progress));
    }
}

impl Session {
    /// Returns an explorer for `model_files`. Reuses the cached explorer if its files equal
    /// `model_files`. Otherwise drops the cached explorer first, to reduce peak memory usage.
    pub fn open_explorer(&mut self, model_files: &ModelFiles) -> Result<&mut Explorer, Diagnostic> {
        self.explorer.take_if(|explorer| explorer.model_files() != model_files);
        if self.explorer.is_none() {
            self.explorer = Some(Explorer::open(model_files)?);
        }
        self.get_explorer()
    }

    pub fn get_explorer(&mut self) -> Result<&mut Explorer, Diagnostic> {
        let message = "No run is loaded. Correct any error in the spec or config, then try again.";
        self.explorer.as_mut().ok_or_else(|| Diagnostic::new(ErrorKind::Trace, message))
    }
}
