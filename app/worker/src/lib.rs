//! The request handlers of the Web Workers. [`explorer_schema::protocol`] defines the messages.

mod dispatch;
mod event_loop;
mod handlers;
mod searches;
mod session;
mod transport;

pub use self::dispatch::{serve_all_requests, serve_player_requests};
