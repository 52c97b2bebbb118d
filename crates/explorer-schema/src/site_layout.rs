//! Defines the paths of the built-in models and recorded traces. No other module hard-codes a path.

/// Builds paths under `root`, which is empty for the page's origin, or else ends in a slash.
#[derive(Clone, Debug, Default)]
pub struct SiteLayout {
    root: String,
}

impl SiteLayout {
    pub fn new(root: &str) -> SiteLayout {
        SiteLayout { root: root.to_owned() }
    }

    /// Returns the layout whose paths are relative to the root of a repository checkout.
    pub fn for_repository() -> SiteLayout {
        SiteLayout::new("public/")
    }

    pub fn locate_model_index(&self) -> String {
        self.locate_in_models("index.json")
    }

    pub fn locate_model_file(&self, model: &str, file_name: &str) -> String {
        self.locate_in_models(&format!("{model}/{file_name}"))
    }

    pub fn locate_recorded_trace(&self, model: &str, config: &str) -> String {
        format!("{}traces/{model}/{config}.itf.json", self.root)
    }

    fn locate_in_models(&self, path: &str) -> String {
        format!("{}models/{path}", self.root)
    }
}
