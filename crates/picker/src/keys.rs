//! What each key does.

use crossterm::event::{Event, KeyCode, KeyEvent, KeyModifiers};
use tui_input::Input;
use tui_input::backend::crossterm::EventHandler;
use unclick_model::{Address, is_identifier};

use crate::choice::Row;
use crate::{Ending, Mode, Picker};

const SCROLL_STEP: usize = 5;

impl Picker<'_> {
    /// Handles one key, and returns the outcome if that ends the picker.
    pub fn press(&mut self, key: KeyEvent) -> Option<Ending> {
        if (key.code, key.modifiers) == (KeyCode::Char('c'), KeyModifiers::CONTROL) {
            return Some(Ending::Cancelled);
        }
        let before = self.list.row();
        self.complaint.clear();
        let ending = match std::mem::replace(&mut self.mode, Mode::Browsing) {
            Mode::Browsing => self.browse(key),
            Mode::Leaving => (key.code == KeyCode::Char('y')).then_some(Ending::Cancelled),
            Mode::Searching => {
                self.search(key);
                None
            }
            Mode::Renaming(at, input) => {
                self.rename(key, at, input);
                None
            }
        };
        if self.list.row() != before {
            self.scroll = 0;
        }
        ending
    }

    fn browse(&mut self, key: KeyEvent) -> Option<Ending> {
        let Self { choice, list, .. } = self;
        let page = list.height.cast_signed();
        match (key.code, list.row()) {
            (KeyCode::Up | KeyCode::Char('k'), _) => list.move_by(-1),
            (KeyCode::Down | KeyCode::Char('j'), _) => list.move_by(1),
            (KeyCode::PageUp, _) => list.move_by(-page),
            (KeyCode::PageDown, _) => list.move_by(page),
            (KeyCode::Home, _) => list.move_by(isize::MIN),
            (KeyCode::End, _) => list.move_by(isize::MAX),
            (KeyCode::Left | KeyCode::Char('h'), _) => list.set_open(choice, false),
            (KeyCode::Right | KeyCode::Char('l'), _) => list.set_open(choice, true),
            (KeyCode::Char('J'), _) => self.scroll += SCROLL_STEP,
            (KeyCode::Char('K'), _) => self.scroll = self.scroll.saturating_sub(SCROLL_STEP),
            (KeyCode::Char('/'), _) => self.mode = Mode::Searching,
            (KeyCode::Char('p'), _) => list.only_taken = !list.only_taken,
            (KeyCode::Esc, _) => list.clear_filters(choice),
            (KeyCode::Char(' '), Some(Row::System(at))) => choice.toggle_systems(&[at]),
            (KeyCode::Char(' '), Some(Row::Resource(at))) => choice.toggle_all(&[at]),
            (KeyCode::Char('a'), _) => self.toggle_shown(),
            (KeyCode::Char('x'), Some(Row::Resource(at))) => choice.toggle_left_out(at),
            (KeyCode::Char('r'), Some(Row::Resource(at))) => {
                let label = choice.picks.labels.get(&choice.outline().members[at].key);
                self.mode = Mode::Renaming(at, Input::new(label.cloned().unwrap_or_default()));
            }
            (KeyCode::Char('x' | 'r'), Some(Row::System(_))) => self.complaint = "That key is for a resource.".into(),
            (KeyCode::Enter, _) if choice.count_taken() == 0 => {
                self.complaint = "Tick something first, with Space.".into()
            }
            (KeyCode::Enter, _) => return Some(Ending::Chosen(choice.picks.clone())),
            (KeyCode::Char('q'), _) if choice.picks == self.given => return Some(Ending::Cancelled),
            (KeyCode::Char('q'), _) => self.mode = Mode::Leaving,
            _ => {}
        }
        self.list.refresh(&self.choice);
        None
    }

    /// The resources that a filter shows. Without one, every system.
    fn toggle_shown(&mut self) {
        let (rows, outline) = (&self.list.rows, self.choice.outline());
        if self.list.is_filtered() {
            let shown = rows.iter().filter_map(|row| if let Row::Resource(at) = row { Some(*at) } else { None });
            return self.choice.toggle_all(&shown.collect::<Vec<_>>());
        }
        let systems = rows.iter().filter_map(|row| if let Row::System(at) = row { Some(*at) } else { None });
        let (ticked, others): (Vec<_>, Vec<_>) =
            systems.partition(|at| self.choice.picks.systems.contains(&outline.systems[*at]));
        self.choice.toggle_systems(if others.is_empty() { &ticked } else { &others });
    }

    fn search(&mut self, key: KeyEvent) {
        match key.code {
            KeyCode::Esc => self.list.clear_filters(&self.choice),
            KeyCode::Enter => {}
            KeyCode::Up | KeyCode::Down => drop(self.browse(key)),
            _ => {
                self.mode = Mode::Searching;
                self.list.search.handle_event(&Event::Key(key));
                self.list.refresh(&self.choice);
                self.list.move_to_first_resource();
            }
        }
    }

    fn rename(&mut self, key: KeyEvent, at: usize, mut input: Input) {
        let (resource, label) = (&self.choice.outline().members[at].key, input.value().trim());
        match key.code {
            KeyCode::Esc => {}
            KeyCode::Enter if label.is_empty() => drop(self.choice.picks.labels.remove(resource)),
            KeyCode::Enter => match self.label_error(at, label) {
                None => drop(self.choice.picks.labels.insert(resource.clone(), label.to_owned())),
                Some(error) => (self.complaint, self.mode) = (error, Mode::Renaming(at, input)),
            },
            _ => {
                input.handle_event(&Event::Key(key));
                self.mode = Mode::Renaming(at, input);
            }
        }
    }

    fn label_error(&mut self, at: usize, label: &str) -> Option<String> {
        if !is_identifier(label) {
            return Some("A label has letters, digits, _ and -, and starts with a letter or _.".into());
        }
        if self.previews.of(&self.choice, at).is_none() {
            self.previews.prepare(&self.choice, at);
        }
        let (renamed_key, draft) =
            (&self.choice.outline().members[at].key, self.previews.of(&self.choice, at)?.as_ref().ok()?);
        // A logical id is no address, and is numbered if it is taken.
        let parsed = |text: &String| text.parse::<Address>().ok();
        let address = parsed(draft.addresses.get(renamed_key)?)?;
        let is_rival = |other: Address| {
            (&other.calls, &other.ty, other.instance.label.as_str()) == (&address.calls, &address.ty, label)
        };
        let (_, rival) =
            draft.addresses.iter().find(|(key, other)| *key != renamed_key && parsed(other).is_some_and(is_rival))?;
        Some(format!("{rival} is taken."))
    }
}
