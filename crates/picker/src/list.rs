//! Which rows are shown, in which order, and where the cursor is.

use tui_input::Input;

use crate::choice::{Choice, Row};

#[derive(Default)]
pub(crate) struct List {
    pub rows: Vec<Row>,
    pub cursor: usize,
    /// The first row on the screen, and how many fit.
    pub top: usize,
    pub height: usize,
    pub search: Input,
    pub only_taken: bool,
    /// Those that have members, each with them in the order of showing.
    systems: Vec<(usize, Vec<usize>)>,
    is_open: Vec<bool>,
    /// For each resource, all that a search looks through.
    words: Vec<String>,
}

impl List {
    /// Sorts the systems and their resources into rows.
    pub fn new(choice: &Choice) -> Self {
        let outline = choice.outline();
        let mut systems: Vec<_> =
            choice.by_system.iter().cloned().enumerate().filter(|(_, members)| !members.is_empty()).collect();
        systems.sort_by_key(|(at, _)| (*at == 0, &outline.systems[*at]));
        for (_, members) in &mut systems {
            members.sort_by_key(|at| {
                let (member, head) = (&outline.members[*at], outline.members[*at].owner.unwrap_or(*at));
                let whole = &outline.members[head];
                (&whole.topic, &whole.key.ty, &whole.name, head, member.owner, &member.key.ty, &member.name)
            });
        }
        let words = outline
            .members
            .iter()
            .map(|member| format!("{} {} {}", member.key, member.name, outline.systems[member.system]));
        let mut list = Self {
            height: 1,
            is_open: vec![systems.len() == 1; outline.systems.len()],
            systems,
            words: words.map(|text| text.to_lowercase()).collect(),
            ..Self::default()
        };
        list.refresh(choice);
        list
    }

    /// The row under the cursor.
    pub fn row(&self) -> Option<Row> {
        self.rows.get(self.cursor).copied()
    }

    /// The resource under the cursor, unless that is on a system.
    pub fn resource(&self) -> Option<usize> {
        if let Row::Resource(at) = self.row()? { Some(at) } else { None }
    }

    /// Whether a search or the filter for included resources is on.
    pub fn is_filtered(&self) -> bool {
        self.only_taken || !self.search.value().trim().is_empty()
    }

    /// Whether a system's resources are shown.
    pub fn is_open(&self, system: usize) -> bool {
        self.is_open[system] || self.is_filtered()
    }

    /// Rebuilds the rows. The cursor stays on its row, if that is still shown.
    pub fn refresh(&mut self, choice: &Choice) {
        let (before, search) = (self.row(), self.search.value().to_lowercase());
        let is_shown = |at: &&usize| {
            (!self.only_taken || choice.is_taken(**at))
                && search.split_whitespace().all(|word| self.words[**at].contains(word))
        };
        let mut rows = Vec::new();
        for (system, members) in &self.systems {
            let mut shown = members.iter().filter(is_shown).peekable();
            rows.extend(shown.peek().map(|_| Row::System(*system)));
            rows.extend(shown.filter(|_| self.is_open(*system)).map(|at| Row::Resource(*at)));
        }
        self.cursor = rows.iter().position(|row| Some(*row) == before).unwrap_or(self.cursor);
        self.rows = rows;
        self.move_by(0);
    }

    /// Moves the cursor, stopping at either end.
    pub fn move_by(&mut self, steps: isize) {
        self.cursor = self.cursor.saturating_add_signed(steps).min(self.rows.len().saturating_sub(1));
    }

    /// Puts the cursor on the first row that is not a system.
    pub fn move_to_first_resource(&mut self) {
        self.cursor = self.rows.iter().position(|row| matches!(row, Row::Resource(_))).unwrap_or_default();
    }

    /// Opens or closes the cursor's system. Closing it takes the cursor to its own row.
    pub fn set_open(&mut self, choice: &Choice, is_open: bool) {
        let heading = self.rows.iter().take(self.cursor + 1).rposition(|row| matches!(row, Row::System(_)));
        if let Some((place, Row::System(system))) = heading.map(|place| (place, self.rows[place])) {
            self.is_open[system] = is_open;
            self.cursor = if is_open { self.cursor } else { place };
            self.refresh(choice);
        }
    }

    /// Opens the cursor's system, so that it stays in view when a filter ends.
    pub fn clear_filters(&mut self, choice: &Choice) {
        self.set_open(choice, self.resource().is_some());
        (self.search, self.only_taken) = (Input::default(), false);
        self.refresh(choice);
    }

    /// The places of the rows that fit, with the cursor among them.
    pub fn window(&mut self, height: usize) -> std::ops::Range<usize> {
        self.height = height.max(1);
        let lowest = self.cursor.min(self.rows.len().saturating_sub(self.height));
        self.top = self.top.min(lowest).max((self.cursor + 1).saturating_sub(self.height));
        self.top..self.rows.len().min(self.top + self.height)
    }
}
