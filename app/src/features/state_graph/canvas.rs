//! Draws a layout that has too many nodes for SVG on a canvas: first the nodes, then one batch of
//! edges per animation frame. A camera change restarts drawing, so panning never blocks.

use futures::channel::oneshot;
use leptos::html::Canvas;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{CanvasRenderingContext2d, HtmlCanvasElement};

use super::layout::{GraphLayout, Point};
use super::viewport::GraphViewport;
use crate::platform::tasks::spawn_reactive_task;

const EDGES_PER_FRAME: usize = 400;

pub fn render_canvas(viewport: GraphViewport) -> AnyView {
    let (canvas_ref, resize_trigger) = (NodeRef::<Canvas>::new(), Trigger::new());
    let resize_listener =
        window_event_listener(leptos::ev::resize, move |_| resize_trigger.notify());
    on_cleanup(move || resize_listener.remove());
    spawn_reactive_task(move || {
        resize_trigger.track();
        viewport.camera.track();
        let (canvas, layout) = (canvas_ref.get()?, viewport.layout.get());
        Some(async move {
            wait_for_animation_frame().await;
            paint_graph(&canvas, &layout, untrack(|| viewport.get_view_transform())).await;
        })
    });
    view! { <canvas node_ref=canvas_ref aria-hidden="true"></canvas> }.into_any()
}

async fn wait_for_animation_frame() {
    let (sender, receiver) = oneshot::channel();
    request_animation_frame(move || _ = sender.send(()));
    receiver.await.ok();
}

async fn paint_graph(
    canvas: &HtmlCanvasElement,
    layout: &GraphLayout,
    view_transform: Option<(Point, f64)>,
) -> Option<()> {
    let (((x, y), scale), pixel_ratio) = (view_transform?, window().device_pixel_ratio());
    let (width, height) = (
        f64::from(canvas.client_width()) * pixel_ratio,
        f64::from(canvas.client_height()) * pixel_ratio,
    );
    canvas.set_width(width as u32);
    canvas.set_height(height as u32);
    let canvas_context: CanvasRenderingContext2d = canvas.get_context("2d").ok()??.unchecked_into();
    let scale = scale * pixel_ratio;
    let to_pixel = |node: usize| {
        let center = layout.nodes[node].center;
        ((center.0 - x) * scale + width / 2.0, (center.1 - y) * scale + height / 2.0)
    };
    let is_visible = |(x, y): Point| (0.0..width).contains(&x) && (0.0..height).contains(&y);
    // Colors depend on the theme, so they are read from the computed style.
    let get_color = |class: &str| {
        canvas.set_class_name(class);
        window().get_computed_style(canvas).ok()??.get_property_value("color").ok()
    };
    for status_class in ["good", "warn", "bad"] {
        canvas_context.set_fill_style_str(&get_color(status_class)?);
        for (index, node) in layout.nodes.iter().enumerate().filter(|(index, node)| {
            node.status_class == status_class && is_visible(to_pixel(*index))
        }) {
            let ((x, y), radius) = (to_pixel(index), (node.half_size.0 * scale).max(0.6));
            if node.is_square || radius < 3.0 {
                canvas_context.fill_rect(x - radius, y - radius, 2.0 * radius, 2.0 * radius);
            } else {
                canvas_context.begin_path();
                canvas_context.arc(x, y, radius, 0.0, std::f64::consts::TAU).ok();
                canvas_context.fill();
            }
        }
    }
    let edges: Vec<_> = layout
        .edges
        .iter()
        .filter(|edge| is_visible(to_pixel(edge.from)) || is_visible(to_pixel(edge.to)))
        .collect();
    canvas_context.set_stroke_style_str(&get_color("")?);
    canvas_context.set_global_alpha((8.0 / (edges.len() as f64).sqrt()).clamp(0.02, 0.8));
    canvas_context.set_global_composite_operation("destination-over").ok();
    for batch in edges.chunks(EDGES_PER_FRAME) {
        wait_for_animation_frame().await;
        for edge in batch {
            canvas_context.begin_path();
            canvas_context.move_to(to_pixel(edge.from).0, to_pixel(edge.from).1);
            canvas_context.line_to(to_pixel(edge.to).0, to_pixel(edge.to).1);
            canvas_context.stroke();
        }
    }
    Some(())
}
