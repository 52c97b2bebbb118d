//! The Web Worker of an embedded player. It is optimized for binary size.

fn main() {
    worker_core::serve_player_requests();
}
