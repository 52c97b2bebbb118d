//! Browser bindings for workers, tasks, downloads and HTTP requests, independent of the page state.

pub mod browser;
pub mod layout;
pub mod site_client;
pub mod tasks;
pub mod worker_client;
