//! The terminal picker: search, tick, see what a tick brings with it, preview the code, and rename.

mod choice;
mod keys;
mod list;
mod preview;
mod view;

use std::io;
use std::time::Duration;

use crossterm::event::{Event, EventStream};
use futures::StreamExt;
use ratatui::DefaultTerminal;
use tui_input::Input;
use unclick_graph::Picking;
use unclick_model::selection::Picks;

use choice::Choice;
use list::List;
use preview::Previews;
pub use preview::{Draft, Drafter, Extent};

/// The code of a large account takes seconds, so it is made only once the keys rest.
const PAUSE: Duration = Duration::from_millis(120);

/// How the user left the picker.
pub enum Ending {
    Chosen(Picks),
    Cancelled,
}

/// Where the keys go.
enum Mode {
    Browsing,
    Searching,
    /// With the resource's place in the outline.
    Renaming(usize, Input),
    /// Asking whether to give up what was picked.
    Leaving,
}

struct Picker<'a> {
    choice: Choice<'a>,
    /// As they were at the start.
    given: Picks,
    list: List,
    previews: Previews<'a>,
    mode: Mode,
    /// What the last key could not do, and why.
    complaint: String,
    /// How far the panes beside the list are scrolled.
    scroll: usize,
}

/// Gives the terminal back however the picker ends, also when its future is dropped.
struct Screen(DefaultTerminal);

impl Drop for Screen {
    fn drop(&mut self) {
        ratatui::try_restore().ok();
    }
}

/// Takes over the terminal on stdout until the user is done.
pub async fn pick(picking: &Picking<'_>, given: Picks, drafter: &Drafter<'_>) -> io::Result<Ending> {
    let choice = Choice::new(picking, given.clone());
    let (list, previews) = (List::new(&choice), Previews::new(drafter));
    let mut picker =
        Picker { choice, given, list, previews, mode: Mode::Browsing, complaint: String::new(), scroll: 0 };
    let (mut screen, mut events) = (Screen(ratatui::try_init()?), EventStream::new());
    loop {
        screen.0.draw(|frame| picker.draw(frame))?;
        let lacking = picker.list.resource().filter(|at| picker.previews.of(&picker.choice, *at).is_none());
        let event = tokio::select! {
            biased;
            event = events.next() => event,
            () = tokio::time::sleep(PAUSE), if lacking.is_some() => {
                lacking.into_iter().for_each(|at| picker.previews.prepare(&picker.choice, at));
                continue;
            }
        };
        match event.transpose()? {
            None => return Ok(Ending::Cancelled),
            Some(Event::Key(key)) if !key.is_release() => {
                if let Some(ending) = picker.press(key) {
                    return Ok(ending);
                }
            }
            Some(_) => {}
        }
    }
}
