//! Fetches the site's static files: the bundled models, their tours and their recorded traces.

use std::sync::{Arc, Mutex};

use explorer_schema::catalogue::Catalogue;
use explorer_schema::site_layout::SiteLayout;
use explorer_schema::tour::Tour;
use futures::FutureExt;
use futures::future::{Either, LocalBoxFuture, select};
use gloo::net::http::Request;
use gloo::timers::future::TimeoutFuture;
use indexmap::IndexMap;
use tla_syntax::config_entries::ConfigEntries;
use tla_syntax::source::{Diagnostic, SourceFile};
use trace_format::itf::Trace;
use web_sys::RequestCache;

use super::tasks::join_all;
use super::worker_client::create_error;

/// The maximum time that the first paint waits for a recorded trace.
const RECORDED_TRACE_TIMEOUT_MILLISECONDS: u32 = 2_000;

/// The entries of a model's configs, by config name.
pub type ConfigEntriesByName = IndexMap<String, ConfigEntries>;

/// The result of fetching a recorded trace, which is `None` after a fetch or parse error.
pub enum RecordedTrace {
    Finished(Option<Box<Trace>>),
    /// The download has exceeded `RECORDED_TRACE_TIMEOUT_MILLISECONDS`, and may never finish.
    Pending(LocalBoxFuture<'static, Option<Box<Trace>>>),
}

#[derive(Clone, Default)]
pub struct SiteClient {
    pub layout: SiteLayout,
    /// Each model's catalogue, by the name of the model's directory.
    pub models: IndexMap<String, Arc<Catalogue>>,
    /// The parsed entries of the bundled configs by model name, cached for state count estimates.
    config_cache: Arc<Mutex<IndexMap<String, ConfigEntriesByName>>>,
}

impl SiteClient {
    /// Fetches the model index and every catalogue of the site at `root_url`.
    pub async fn load(root_url: &str) -> Result<SiteClient, Diagnostic> {
        let mut site = SiteClient { layout: SiteLayout::new(root_url), ..SiteClient::default() };
        let index_url = site.layout.locate_model_index();
        let models: Vec<String> =
            serde_json::from_str(&fetch_text(&index_url).await?).map_err(|error| {
                create_error(&format!("{index_url} is not a list of directory names: {error}."))
            })?;
        let locate_catalogue =
            |model: &String| site.layout.locate_model_file(model, Catalogue::FILE_NAME);
        let texts = fetch_texts(&Vec::from_iter(models.iter().map(locate_catalogue))).await;
        for (model, text) in models.into_iter().zip(texts) {
            let catalogue = Catalogue::parse(&text?).map_err(|error| create_error(&error))?;
            site.models.insert(model, Arc::new(catalogue));
        }
        Ok(site)
    }

    pub async fn fetch_model_file(
        &self,
        model: &str,
        file_name: &str,
    ) -> Result<SourceFile, Diagnostic> {
        let text = fetch_text(&self.layout.locate_model_file(model, file_name)).await?;
        Ok(SourceFile { name: file_name.to_owned(), text })
    }

    /// Fetches the recorded trace of `config` in `model`. The trace only speeds up the first paint,
    /// so a failure yields `None` instead of an error.
    pub async fn fetch_recorded_trace(&self, model: &str, config: &str) -> RecordedTrace {
        let url = self.layout.locate_recorded_trace(model, config);
        let download: LocalBoxFuture<_> =
            Box::pin(async move { serde_json::from_str(&fetch_text(&url).await.ok()?).ok() });
        match select(download, TimeoutFuture::new(RECORDED_TRACE_TIMEOUT_MILLISECONDS)).await {
            Either::Left((trace, _)) => RecordedTrace::Finished(trace),
            Either::Right(((), download)) => RecordedTrace::Pending(download),
        }
    }

    /// Returns the entries of each config of `model` that can be fetched and parsed.
    pub async fn load_config_entries(&self, model: &str) -> ConfigEntriesByName {
        let lock_cache = || self.config_cache.lock().ok();
        if let Some(entries) = lock_cache().and_then(|cache| cache.get(model).cloned()) {
            return entries;
        }
        let fetch_entries = async |config: &String| {
            let file = self.fetch_model_file(model, &format!("{config}.cfg")).await.ok()?;
            Some((config.clone(), ConfigEntries::parse(&file).ok()?))
        };
        let scenarios = self.models.get(model).into_iter().flat_map(|model| &model.scenarios);
        let entries = join_all(scenarios.map(|scenario| fetch_entries(&scenario.config))).await;
        let entries: ConfigEntriesByName = entries.into_iter().flatten().collect();
        if let Some(mut cache) = lock_cache() {
            cache.insert(model.to_owned(), entries.clone());
        }
        entries
    }

    pub async fn fetch_tour(&self, model: &str) -> Result<Tour, Diagnostic> {
        let file_name = self.models.get(model).and_then(|catalogue| catalogue.tour.as_ref());
        let file_name = file_name.ok_or_else(|| create_error("This model has no tour."))?;
        let file = self.fetch_model_file(model, file_name).await?;
        Tour::parse(&file.text).map_err(|error| create_error(&error))
    }
}

/// Fetches the response body of `url` as text. The future is boxed to prevent inlining into
/// callers.
pub fn fetch_text(url: &str) -> LocalBoxFuture<'_, Result<String, Diagnostic>> {
    let create_fetch_error =
        move |reason: &str| create_error(&format!("Could not load {url}: {reason}."));
    async move {
        // Bypasses the HTTP cache, because a stale spec would produce an outdated verdict.
        let response =
            Request::get(url).cache(RequestCache::NoCache).send().await.map_err(|_| {
                create_fetch_error(
                    "there was no answer, or its server does not let this page read it",
                )
            })?;
        if !response.ok() {
            return Err(create_fetch_error(&format!("the server answered {}", response.status())));
        }
        response.text().await.map_err(|_| create_fetch_error("the download was interrupted"))
    }
    .boxed_local()
}

/// Fetches `urls` concurrently, and returns the results in order.
pub async fn fetch_texts(urls: &[String]) -> Vec<Result<String, Diagnostic>> {
    join_all(urls.iter().map(|url| fetch_text(url))).await
}
