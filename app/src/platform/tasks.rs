//! Asynchronous tasks that are cancelled when the component that spawned them is unmounted.

use futures::FutureExt;
use futures::future::{AbortHandle, LocalBoxFuture, abortable};
use leptos::prelude::*;
use leptos::task::spawn_local;

/// Spawns the future that `create_task` returns. When a signal read by `create_task` changes,
/// cancels that future and calls `create_task` again.
pub fn spawn_reactive_task<F: Future<Output = ()> + 'static>(
    create_task: impl Fn() -> Option<F> + 'static,
) {
    let slot = TaskSlot::default();
    Effect::new(move || slot.replace_task(create_task().map(FutureExt::boxed_local)));
}

/// Holds at most one task, which is cancelled when the slot's reactive owner is disposed.
#[derive(Clone, Copy, Default)]
pub struct TaskSlot(StoredValue<Option<AbortOnDrop>>);

struct AbortOnDrop(AbortHandle);

impl TaskSlot {
    pub fn start_task(self, task: impl Future<Output = ()> + 'static) {
        self.replace_task(Some(task.boxed_local()));
    }

    pub fn cancel_task(self) {
        self.replace_task(None);
    }

    fn replace_task(self, task: Option<LocalBoxFuture<'static, ()>>) {
        let abort_guard = task.map(|task| {
            let (task, abort_handle) = abortable(task);
            spawn_local(task.map(drop));
            AbortOnDrop(abort_handle)
        });
        self.0.try_set_value(abort_guard);
    }
}

impl Drop for AbortOnDrop {
    fn drop(&mut self) {
        self.0.abort();
    }
}

/// Runs `futures` concurrently, and returns the outputs in order. Erases the type `F`, because each
/// monomorphization of [`futures::future::join_all`] adds kilobytes to the player's binary.
pub async fn join_all<F: Future>(futures: impl IntoIterator<Item = F>) -> Vec<F::Output> {
    let futures = Vec::from_iter(futures);
    let mut outputs = Vec::from_iter(futures.iter().map(|_| None));
    let tasks = (futures.into_iter().zip(&mut outputs))
        .map(|(future, output)| async move { *output = Some(future.await) }.boxed_local());
    futures::future::join_all(Vec::from_iter(tasks)).await;
    outputs.into_iter().flatten().collect()
}
