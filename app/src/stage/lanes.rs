//! Groups a trace's steps into lanes, one for each operation. Lanes are derived from the steps,
//! because the state has no record of a finished operation.

use std::ops::Range;

use explorer_schema::frame::Frame;
use explorer_schema::screen::StepDescription;
use indexmap::IndexMap;

pub struct Lane<'left> {
    /// The lane title, with a numeric suffix if an earlier lane has the same title.
    pub title: String,
    /// The steps of one operation, each with the index of its target frame. Never empty.
    pub steps: Vec<(usize, &'left StepDescription)>,
}

impl Lane<'_> {
    pub fn get_frame_range(&self) -> Range<usize> {
        self.steps[0].0..self.steps[self.steps.len() - 1].0 + 1
    }

    pub fn list_remaining_steps(&self) -> impl Iterator<Item = String> {
        self.steps[self.steps.len() - 1].1.remaining_steps.iter().map(ToString::to_string)
    }
}

pub fn group_into_lanes(frames: &[Frame]) -> Vec<Lane<'_>> {
    let (mut lane_indexes, mut title_counts, mut lanes) =
        (IndexMap::new(), IndexMap::new(), Vec::new());
    for (index, frame) in frames.iter().enumerate() {
        let Some(step) = &frame.step else { continue };
        let lane_index = *lane_indexes.entry(&step.lane.0).or_insert(lanes.len());
        if lane_index == lanes.len() {
            let title = match title_counts
                .entry(&step.lane_title.0)
                .and_modify(|count| *count += 1)
                .or_insert(1_usize)
            {
                1 => step.lane_title.to_string(),
                number => format!("{} ({number})", step.lane_title),
            };
            lanes.push(Lane { title, steps: Vec::new() });
        }
        lanes[lane_index].steps.push((index, step));
    }
    lanes
}

/// Returns the lanes that are active in the last of `frames`: the unfinished lanes, the lane of the
/// last step, and the lanes whose frame range overlaps that lane's.
pub fn list_active_lanes(frames: &[Frame]) -> Vec<Lane<'_>> {
    let mut lanes = group_into_lanes(frames);
    let start_index = lanes
        .iter()
        .map(Lane::get_frame_range)
        .find(|range| range.end == frames.len())
        .map_or(0, |range| range.start);
    lanes.retain(|lane| {
        lane.get_frame_range().end > start_index || lane.list_remaining_steps().next().is_some()
    });
    lanes
}

#[cfg(test)]
mod tests {
    use explorer_schema::text::{Key, Text};

    use super::*;

    fn create_frames(steps: &[(&str, usize)]) -> Vec<Frame> {
        let create_frame = |&(lane, remaining_count): &(&str, usize)| {
            let (lane_title, remaining_steps) =
                (Text(lane.into()), vec![Text::default(); remaining_count]);
            let step = StepDescription {
                lane: Key(lane.into()),
                lane_title,
                remaining_steps,
                ..StepDescription::default()
            };
            Frame { step: Some(step), ..Frame::default() }
        };
        std::iter::once(Frame::default()).chain(steps.iter().map(create_frame)).collect()
    }

    #[test]
    fn finished_lane_stays_active_only_if_the_current_lane_overlaps_it() {
        let frames =
            create_frames(&[("early", 0), ("slow", 1), ("quick", 0), ("slow", 0), ("late", 1)]);
        let list_titles = |count| {
            list_active_lanes(&frames[..count])
                .into_iter()
                .map(|lane| lane.title)
                .collect::<Vec<_>>()
        };
        assert!(list_titles(1).is_empty());
        assert_eq!(list_titles(4), ["slow", "quick"]);
        assert_eq!(list_titles(5), ["slow", "quick"]);
        assert_eq!(list_titles(6), ["late"]);
    }

    #[test]
    fn duplicate_lane_titles_are_numbered() {
        let mut frames = create_frames(&[("send", 0), ("again", 0)]);
        frames[2].step.as_mut().unwrap().lane_title = Text("send".into());
        assert_eq!(group_into_lanes(&frames)[1].title, "send (2)");
    }
}
