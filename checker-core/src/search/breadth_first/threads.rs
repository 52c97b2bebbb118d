//! The thread pool, and a work-stealing scheduler for a fixed list of jobs.

use std::collections::VecDeque;
use std::sync::{Mutex, PoisonError};

pub use rayon_core::ThreadPool;
use rayon_core::ThreadPoolBuilder;

use super::STACK_BYTES;

/// Creates one pool for the whole search, because spawning threads takes longer than a typical
/// phase. Uses fewer than `thread_count` threads if spawning fails. Returns `None` if fewer than
/// two threads are available.
pub fn create_thread_pool(thread_count: usize) -> Option<ThreadPool> {
    let build_pool =
        |count| ThreadPoolBuilder::new().num_threads(count).stack_size(STACK_BYTES).build();
    (2..=thread_count).rev().find_map(|count| build_pool(count).ok())
}

/// Calls `task` with the available thread count. Runs `task` in `pool`, or on the calling thread if
/// `pool` is `None`.
pub fn run_on_pool<T: Send>(pool: Option<&ThreadPool>, task: impl FnOnce(usize) -> T + Send) -> T {
    match pool {
        Some(pool) => pool.install(|| task(pool.current_num_threads())),
        None => task(1),
    }
}

/// Calls `run_job` once for each of `jobs`. Each of `workers` runs on one thread of the current
/// pool.
pub fn run_in_parallel<W: Send, J: Send>(
    workers: &mut [W],
    jobs: impl Iterator<Item = J>,
    run_job: impl Fn(&mut W, J) + Sync,
) {
    // Each worker starts with a contiguous range of `jobs`, because adjacent jobs use the same
    // cached data.
    let (mut jobs, mut job_queues) = (VecDeque::from_iter(jobs), Vec::new());
    for remaining_count in (1..=workers.len()).rev() {
        job_queues.push(VecDeque::from_iter(jobs.drain(..jobs.len().div_ceil(remaining_count))));
    }
    let job_queues = Mutex::new(job_queues);
    let take_job = |worker_index: usize| {
        let mut job_queues = job_queues.lock().unwrap_or_else(PoisonError::into_inner);
        job_queues[worker_index]
            .pop_front()
            .or_else(|| job_queues.iter_mut().max_by_key(|queue| queue.len())?.pop_back())
    };
    let run_worker = &|worker_index, worker: &mut W| {
        std::iter::from_fn(|| take_job(worker_index)).for_each(|job| run_job(worker, job))
    };
    match workers {
        [] => {}
        [worker] => run_worker(0, worker),
        [first_worker, other_workers @ ..] => rayon_core::scope(|scope| {
            for (worker_index, worker) in (1..).zip(other_workers) {
                scope.spawn(move |_| run_worker(worker_index, worker));
            }
            run_worker(0, first_worker);
        }),
    }
}
