//! A viewport on a [`GraphLayout`], with pan, zoom and node navigation by pointer or keyboard.

use std::sync::Arc;

use leptos::ev::{KeyboardEvent, MouseEvent, PointerEvent, WheelEvent};
use leptos::prelude::*;
use leptos::svg::Svg;

use super::layout::{GraphLayout, Point};

const ZOOM_RANGE: (f64, f64) = (0.5, 60.0);
const ZOOM_STEP: f64 = 1.4;
/// The pointer movement, in pixels, above which a click becomes a drag.
const DRAG_THRESHOLD: f64 = 4.0;
/// The maximum distance in pixels between the pointer and a node for hit testing.
const HIT_RADIUS: f64 = 9.0;

#[derive(Clone, Copy, PartialEq)]
pub struct Camera {
    zoom: f64,
    /// The offset of the view's center from the layout's center, in layout units.
    offset: Point,
}

const FITTED_CAMERA: Camera = Camera { zoom: 1.0, offset: (0.0, 0.0) };

#[derive(Clone, Copy)]
pub struct GraphViewport {
    pub layout: RwSignal<Arc<GraphLayout>>,
    /// The index of the node that contains the current state.
    pub current_node: Memo<Option<usize>>,
    /// The index of the node that is under the pointer or has the keyboard focus.
    pub hovered_node: RwSignal<Option<usize>>,
    pub camera: RwSignal<Camera>,
    svg: NodeRef<Svg>,
}

impl GraphViewport {
    pub fn new(cursor: Memo<usize>) -> GraphViewport {
        let layout = RwSignal::new(Arc::new(GraphLayout::default()));
        let current_node = Memo::new(move |_| *layout.read().trace_nodes.get(cursor.get())?);
        GraphViewport {
            layout,
            current_node,
            hovered_node: RwSignal::default(),
            camera: RwSignal::new(FITTED_CAMERA),
            svg: NodeRef::new(),
        }
    }

    /// Returns the layout point at the view's center, and the scale in pixels per layout unit.
    pub fn get_view_transform(self) -> Option<(Point, f64)> {
        let (bounds, (width, height)) =
            (self.svg.get()?.get_bounding_client_rect(), self.layout.read().size);
        let Camera { zoom, offset } = self.camera.get();
        Some((
            (width / 2.0 + offset.0, height / 2.0 + offset.1),
            (bounds.width() / width).min(bounds.height() / height) * zoom,
        ))
    }

    /// Sets `self.layout` to `layout`. If the size differs, adjusts `camera` so that every layout
    /// point keeps its screen position.
    pub fn resize_layout(self, layout: GraphLayout) {
        let ((width, height), old_transform) = (layout.size, untrack(|| self.get_view_transform()));
        let is_resized = self.layout.read_untracked().size != layout.size;
        self.layout.set(Arc::new(layout));
        if let Some((((x, y), old_scale), (_, new_scale))) =
            old_transform.zip(untrack(|| self.get_view_transform()))
            && is_resized
            && new_scale > 0.0
        {
            let zoom = self.camera.get_untracked().zoom * old_scale / new_scale;
            self.camera.set(Camera { zoom, offset: (x - width / 2.0, y - height / 2.0) });
        }
    }

    pub fn fit_camera(self) {
        self.camera.set(FITTED_CAMERA);
    }

    fn get_pointer_point(self, event: &MouseEvent) -> Option<Point> {
        let (((x, y), scale), bounds) =
            (self.get_view_transform()?, self.svg.get()?.get_bounding_client_rect());
        let (offset_x, offset_y) = get_client_position(event);
        Some((
            x + (offset_x - bounds.x() - bounds.width() / 2.0) / scale,
            y + (offset_y - bounds.y() - bounds.height() / 2.0) / scale,
        ))
    }

    fn find_node_under_pointer(self, event: &MouseEvent) -> Option<usize> {
        let (point, hit_radius) =
            (self.get_pointer_point(event)?, HIT_RADIUS / self.get_view_transform()?.1);
        let layout = self.layout.get();
        let distances = layout.nodes.iter().map(|node| node.get_distance(point)).enumerate();
        distances
            .filter(|(_, distance)| *distance <= hit_radius)
            .min_by(|left, right| left.1.total_cmp(&right.1))
            .map(|(node, _)| node)
    }

    /// Zooms by `factor` around `anchor`, which defaults to the hovered or current node.
    fn zoom_by(self, factor: f64, anchor: Option<Point>) -> Option<()> {
        let (view_center, _) = self.get_view_transform()?;
        let node = self
            .hovered_node
            .get()
            .or(self.current_node.get())
            .and_then(|index| Some(self.layout.read().nodes.get(index)?.center));
        let (x, y) = anchor.or(node).unwrap_or(view_center);
        self.camera.update(|camera| {
            let zoom = (camera.zoom * factor).clamp(ZOOM_RANGE.0, ZOOM_RANGE.1);
            let anchor_weight = 1.0 - camera.zoom / zoom;
            *camera = Camera {
                zoom,
                offset: (
                    camera.offset.0 + (x - view_center.0) * anchor_weight,
                    camera.offset.1 + (y - view_center.1) * anchor_weight,
                ),
            };
        });
        Some(())
    }

    /// Sets `hovered_node` to the nearest node in the direction `(dx, dy)`, and centers the camera
    /// on that node if `camera.zoom > 1.0`.
    fn move_focus(self, (dx, dy): Point) -> Option<()> {
        let layout = self.layout.get();
        let (x, y) = layout
            .nodes
            .get(self.hovered_node.get().or(self.current_node.get()).unwrap_or(0))?
            .center;
        let costs = layout.nodes.iter().enumerate().filter_map(|(index, node)| {
            let (offset_x, offset_y) = (node.center.0 - x, node.center.1 - y);
            let (forward_distance, lateral_distance) =
                (offset_x * dx + offset_y * dy, (offset_x * dy - offset_y * dx).abs());
            (forward_distance > 0.01).then_some((
                index,
                forward_distance + lateral_distance * if dy == 0.0 { 6.0 } else { 0.3 },
            ))
        });
        let (node, _) = costs.min_by(|left, right| left.1.total_cmp(&right.1))?;
        self.hovered_node.set(Some(node));
        let ((x, y), (width, height)) = (layout.nodes[node].center, layout.size);
        self.camera.maybe_update(|camera| {
            camera.zoom > 1.0
                && std::mem::replace(&mut camera.offset, (x - width / 2.0, y - height / 2.0))
                    != camera.offset
        });
        Some(())
    }

    fn handle_keydown(self, event: &KeyboardEvent, on_select: Callback<usize>) {
        match event.key().as_str() {
            "ArrowLeft" => self.move_focus((-1.0, 0.0)),
            "ArrowRight" => self.move_focus((1.0, 0.0)),
            "ArrowUp" => self.move_focus((0.0, -1.0)),
            "ArrowDown" => self.move_focus((0.0, 1.0)),
            "+" | "=" => self.zoom_by(ZOOM_STEP, None),
            "-" => self.zoom_by(1.0 / ZOOM_STEP, None),
            "0" => self.camera.try_set(FITTED_CAMERA).map(drop),
            "Enter" | " " => self
                .hovered_node
                .get()
                .filter(|node| *node < self.layout.read().nodes.len())
                .map(|node| on_select.run(node)),
            _ => return,
        };
        event.prevent_default();
    }

    /// Renders `content` in an SVG element with pan and zoom controls, in front of `background`.
    /// Calls `on_select` with the index of a selected node.
    pub fn render_viewport(
        self,
        label: &'static str,
        on_select: Callback<usize>,
        background: Option<AnyView>,
        content: AnyView,
    ) -> AnyView {
        // The pointer position and the camera at `pointerdown`, and whether a drag has started.
        let drag_state = StoredValue::new(None::<(Point, Camera, bool)>);
        let on_move = move |event: PointerEvent| {
            let Some(((x, y), start_camera, is_drag)) =
                drag_state.get_value().filter(|_| event.buttons() != 0)
            else {
                let node = self.find_node_under_pointer(&event);
                return self
                    .hovered_node
                    .maybe_update(|previous_node| std::mem::replace(previous_node, node) != node);
            };
            let (dx, dy) = (get_client_position(&event).0 - x, get_client_position(&event).1 - y);
            if let Some((_, scale)) =
                self.get_view_transform().filter(|_| is_drag || dx.hypot(dy) > DRAG_THRESHOLD)
            {
                self.svg.get().map(|svg| svg.set_pointer_capture(event.pointer_id()));
                drag_state.set_value(Some(((x, y), start_camera, true)));
                self.camera.set(Camera {
                    offset: (
                        start_camera.offset.0 - dx / scale,
                        start_camera.offset.1 - dy / scale,
                    ),
                    ..start_camera
                });
            }
        };
        let on_click = move |event: MouseEvent| {
            let was_drag = drag_state.write_value().take().is_some_and(|drag| drag.2);
            self.find_node_under_pointer(&event)
                .filter(|_| !was_drag)
                .into_iter()
                .for_each(|node| on_select.run(node));
        };
        let on_wheel = move |event: WheelEvent| {
            event.prevent_default();
            self.zoom_by((-event.delta_y() / 400.0).exp(), self.get_pointer_point(&event));
        };
        let view_box = move || {
            let ((width, height), Camera { zoom, offset: (x, y) }) =
                (self.layout.read().size, self.camera.get());
            let (visible_width, visible_height) = (width / zoom, height / zoom);
            format!(
                "{} {} {visible_width} {visible_height}",
                (width - visible_width) / 2.0 + x,
                (height - visible_height) / 2.0 + y
            )
        };
        view! {
            <div class="viewport">
                {background}
                <svg
                    node_ref=self.svg
                    viewBox=view_box
                    role="application"
                    tabindex="0"
                    aria-label=label
                    class:has-hovered-node=move || self.hovered_node.read().is_some()
                    on:wheel=on_wheel
                    on:pointerdown=move |event| {
                        drag_state.set_value(Some((get_client_position(&event), self.camera.get(), false)))
                    }
                    on:pointermove=on_move
                    on:pointerleave=move |_| self.hovered_node.set(None)
                    on:click=on_click
                    on:keydown=move |event| self.handle_keydown(&event, on_select)
                >
                    <g aria-hidden="true">{content}</g>
                </svg> <div class="zoom">
                    <button
                        class="button"
                        aria-label="Zoom in"
                        on:click=move |_| _ = self.zoom_by(ZOOM_STEP, None)
                    >
                        "+"
                    </button>
                    <button
                        class="button"
                        aria-label="Zoom out"
                        on:click=move |_| _ = self.zoom_by(1.0 / ZOOM_STEP, None)
                    >
                        "−"
                    </button>
                    <button class="button" on:click=move |_| self.fit_camera()>
                        "Fit"
                    </button>
                </div>
            </div>
        }
        .into_any()
    }
}

fn get_client_position(event: &MouseEvent) -> Point {
    (f64::from(event.client_x()), f64::from(event.client_y()))
}
