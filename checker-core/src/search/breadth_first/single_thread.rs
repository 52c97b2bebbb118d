//! Replaces the thread pool in WebAssembly, which has no threads, so that Rayon is not linked.

pub enum ThreadPool {}

pub fn create_thread_pool(_thread_count: usize) -> Option<ThreadPool> {
    None
}

/// Calls `task` with a thread count of 1.
pub fn run_on_pool<T>(_pool: Option<&ThreadPool>, task: impl FnOnce(usize) -> T) -> T {
    task(1)
}

/// Calls `run_job` for each of `jobs` in order, with the first of `workers`.
pub fn run_in_parallel<W, J>(
    workers: &mut [W],
    jobs: impl Iterator<Item = J>,
    run_job: impl Fn(&mut W, J),
) {
    jobs.for_each(|job| run_job(&mut workers[0], job));
}
