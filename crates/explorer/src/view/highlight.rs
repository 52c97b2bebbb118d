//! Marks the rows and chips of a screen that the last step changed, or that annotations refer to.

use explorer_schema::screen::{Change, Chip, Row, RowHighlight, Screen};

/// Sets the `change` fields of `screen`, and inserts the rows and chips that were removed.
/// `old_screen` must be unmarked. Sections and rows match by key, and phones by index.
pub fn mark_changes(screen: &mut Screen, old_screen: &Screen) {
    for (phone, old_phone) in screen.phones.iter_mut().zip(&old_screen.phones) {
        phone.has_status_changed = phone.status != old_phone.status;
        phone.has_footer_changed = phone.footer != old_phone.footer;
    }
    for section in screen.iter_sections_mut() {
        let old_section =
            old_screen.iter_sections().find(|old_section| old_section.key == section.key);
        let old_rows = old_section.map_or(&[][..], |old_section| &old_section.rows);
        for row in &mut section.rows {
            match old_rows.iter().find(|old_row| old_row.key == row.key) {
                Some(old_row) => mark_row(row, old_row),
                None => row.change = Change::Added,
            }
        }
        for (index, old_row) in old_rows.iter().enumerate() {
            if section.rows.iter().all(|row| row.key != old_row.key) {
                let removed_row =
                    Row { change: Change::Removed, buttons: Vec::new(), ..old_row.clone() };
                section.rows.insert(index.min(section.rows.len()), removed_row);
            }
        }
    }
}

/// Sets the `change` fields of `row` by comparing `row` with `old_row`. Compares the chips as
/// multisets, and inserts the removed chips before the first added chip.
fn mark_row(row: &mut Row, old_row: &Row) {
    if (&row.title, &row.detail) != (&old_row.title, &old_row.detail) {
        row.change = Change::Changed;
    }
    let mut unmatched_chips = old_row.chips.clone();
    for chip in &mut row.chips {
        match unmatched_chips.iter().position(|old_chip| old_chip == chip) {
            Some(index) => drop(unmatched_chips.remove(index)),
            None => chip.change = Change::Added,
        }
    }
    let removed_chips =
        unmatched_chips.into_iter().map(|chip| Chip { change: Change::Removed, ..chip });
    let first_added_index = row.chips.iter().position(|chip| chip.change == Change::Added);
    let insertion_index = first_added_index.unwrap_or(row.chips.len());
    row.chips.splice(insertion_index..insertion_index, removed_chips);
}

/// Sets the `highlight` of each row of `screen` that an annotation refers to, and adds a
/// placeholder row if the referenced row is missing. A disagreement takes precedence over a notice.
pub fn mark_annotations(screen: &mut Screen) {
    let notices = screen.notices.iter().map(|notice| (notice, RowHighlight::Noted));
    let disagreements =
        screen.disagreements.iter().map(|annotation| (annotation, RowHighlight::Disagrees));
    let marks: Vec<_> = (notices.chain(disagreements))
        .flat_map(|(annotation, highlight)| {
            annotation.marks.iter().map(move |mark| (mark.clone(), highlight))
        })
        .collect();
    for (mark, highlight) in marks {
        let section = screen.iter_sections_mut().find(|section| section.key == mark.section);
        let Some(section) = section else { continue };
        let create_placeholder = |change| Row {
            key: mark.row.clone(),
            title: mark.placeholder.clone(),
            highlight: RowHighlight::Absent,
            change,
            ..Row::default()
        };
        match section.rows.iter_mut().find(|row| row.key == mark.row) {
            Some(row) if row.highlight == RowHighlight::Absent => {}
            Some(row) if row.change != Change::Removed => row.highlight = highlight,
            _ if mark.placeholder.is_empty() => {}
            Some(row) => *row = create_placeholder(Change::Changed),
            None => section.rows.push(create_placeholder(Change::Same)),
        }
    }
}
