//! The page's Web Worker. The page keeps one worker for the active trace, and starts another worker
//! for each search. This binary is a separate package so that it is optimized for speed, while the
//! `worker` package is optimized for size.

fn main() {
    worker_core::serve_all_requests();
}
