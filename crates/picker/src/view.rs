//! Draws the picker. Every state has its own sign, so that it reads the same without colour.

use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::Stylize;
use ratatui::text::{Line, Span};
use ratatui::widgets::{Block, Paragraph, Wrap};
use tui_input::Input;

use crate::choice::{Mark, Row};
use crate::{Mode, Picker};

const KEYS: [(&str, &str); 10] = [
    ("Space", "tick"),
    ("/", "search"),
    ("Enter", "write"),
    ("q", "quit"),
    ("\u{2190}\u{2192}", "fold"),
    ("x", "leave out"),
    ("r", "rename"),
    ("a", "tick all shown"),
    ("p", "only picked"),
    ("J K", "scroll"),
];
/// A narrower terminal has the panes below the list.
const MIN_SIDE_BY_SIDE: u16 = 100;

impl Picker<'_> {
    /// Draws the heading, the list, the panes and the footer.
    pub fn draw(&mut self, frame: &mut Frame) {
        let [head, body, foot] =
            Layout::vertical([Constraint::Length(1), Constraint::Fill(1), Constraint::Length(2)]).areas(frame.area());
        let halves = [Constraint::Fill(1); 2];
        let layout = if body.width < MIN_SIDE_BY_SIDE { Layout::vertical(halves) } else { Layout::horizontal(halves) };
        let [list, panes] = layout.areas(body);
        let total = self.choice.outline().members.len();
        let count = format!(" {} of {total} resources picked", self.choice.count_taken()).bold();
        frame.render_widget(Line::from(vec![count, "   [x] ticked  [+] comes with one  [-] left out".dim()]), head);
        self.draw_list(frame, list);
        if let Some(row) = self.list.row() {
            self.draw_panes(frame, panes, row);
        }
        self.draw_foot(frame, foot);
    }

    fn draw_list(&mut self, frame: &mut Frame, area: Rect) {
        let search =
            Some(self.list.search.value()).filter(|text| !text.is_empty()).map(|text| format!(" matching {text}"));
        let which = if self.list.only_taken { "Picked resources" } else { "Resources" };
        let block = Block::bordered().title(format!(" {which}{} ", search.unwrap_or_default()));
        let window = self.list.window(block.inner(area).height.into());
        let line = |place: usize| {
            let mut line = match self.list.rows[place] {
                Row::System(at) => self.system_line(at),
                Row::Resource(at) => self.resource_line(at, true),
            };
            line.spans.insert(0, if place == self.list.cursor { "> " } else { "  " }.into());
            if place == self.list.cursor { line.reversed() } else { line }
        };
        let nothing = self.list.rows.is_empty().then(|| Line::from("Nothing here. Esc shows everything."));
        frame.render_widget(Paragraph::new(window.map(line).chain(nothing).collect::<Vec<_>>()).block(block), area);
    }

    fn system_line(&self, at: usize) -> Line<'_> {
        let (name, members) = (&self.choice.outline().systems[at], &self.choice.by_system[at]);
        let taken = members.iter().filter(|member| self.choice.is_taken(**member)).count();
        let mark = if self.choice.picks.systems.contains(name) { "[x] ".green() } else { "[ ] ".into() };
        let fold = if self.list.is_open(at) { "\u{25be} " } else { "\u{25b8} " };
        Line::from(vec![fold.into(), mark, name.as_str().bold(), format!("  {taken} of {}", members.len()).dim()])
    }

    fn resource_line(&self, at: usize, is_indented: bool) -> Line<'_> {
        let member = &self.choice.outline().members[at];
        let mark = match self.choice.mark(at) {
            Mark::None => "[ ] ".into(),
            Mark::Ticked => "[x] ".green(),
            Mark::Brought(_) => "[+] ".cyan(),
            Mark::LeftOut(_) => "[-] ".red(),
        };
        let margin = match (is_indented, member.owner) {
            (false, _) => "",
            (true, None) => "    ",
            (true, Some(_)) => "      ",
        };
        let label = self.choice.picks.labels.get(&member.key).map(|label| format!("  as {label}").yellow());
        let spans = [margin.into(), mark, member.key.ty.as_str().into(), "  ".into(), member.name.as_str().bold()];
        spans.into_iter().chain(label).collect()
    }

    fn draw_panes(&mut self, frame: &mut Frame, area: Rect, row: Row) {
        let mut brought = self.choice.brought_by(row);
        brought.sort_by_key(|at| self.choice.outline().members[*at].owner.is_some());
        let title = match row {
            Row::System(_) => format!(" It needs {} of other systems' resources ", brought.len()),
            Row::Resource(_) if brought.is_empty() => " A tick brings nothing else ".to_owned(),
            Row::Resource(_) => format!(" A tick brings {} more ", brought.len()),
        };
        let longest = brought.len().max(self.list.resource().map_or(0, |at| self.code(at).len()));
        self.scroll = self.scroll.min(longest.saturating_sub(1));
        let wanted = u16::try_from(brought.len() + 2).unwrap_or(u16::MAX);
        let height = if let Row::Resource(_) = row { wanted.min(area.height / 3).max(3) } else { area.height };
        let [above, below] = Layout::vertical([Constraint::Length(height), Constraint::Fill(1)]).areas(area);
        let (from, to) = self.visible(brought.len(), above);
        let lines: Vec<Line> = brought[from..to].iter().map(|at| self.resource_line(*at, false)).collect();
        frame.render_widget(Paragraph::new(lines).block(pane(title, brought.len() - to)), above);
        if let Row::Resource(at) = row {
            let code = self.code(at);
            let (from, to) = self.visible(code.len(), below);
            let title = if self.choice.is_taken(at) { " Code " } else { " Code, if everything were picked " };
            frame.render_widget(
                Paragraph::new(code[from..to].to_vec()).block(pane(title.into(), code.len() - to)),
                below,
            );
        }
    }

    /// Where the lines that fit a pane start and end.
    fn visible(&self, lines: usize, area: Rect) -> (usize, usize) {
        let room = usize::from(area.height.saturating_sub(2));
        let from = self.scroll.min(lines.saturating_sub(room));
        (from, lines.min(from + room))
    }

    fn code(&self, at: usize) -> Vec<Line<'_>> {
        let members = &self.choice.outline().members;
        let (key, named) =
            (&members[at].key, |other: usize| format!("{} {}", members[other].key.ty, members[other].name));
        let mut lines =
            vec![Line::from(format!("{} in {}", key.id, key.region.as_deref().unwrap_or("every region"))).dim()];
        lines.extend(match self.choice.mark(at) {
            Mark::Brought(other) => Some(format!("It comes with {}.", named(other)).cyan().into()),
            Mark::LeftOut(other) if other != at => Some(format!("It is left out with {}.", named(other)).red().into()),
            Mark::LeftOut(_) => Some("It is left out. What uses it gets its id as an input.".red().into()),
            Mark::None | Mark::Ticked => None,
        });
        match self.previews.of(&self.choice, at) {
            None => lines.push("Preparing the code...".dim().into()),
            Some(Err(error)) => lines.push(error.as_str().red().into()),
            Some(Ok(draft)) => {
                lines.extend(draft.addresses.get(key).map(|address| address.as_str().bold().into()));
                for excerpt in draft.excerpts.iter().filter(|excerpt| excerpt.keys.contains(key)) {
                    lines.extend([Line::default(), format!("# {}", excerpt.path).dim().into()]);
                    lines.extend(excerpt.text.lines().map(Line::from));
                }
            }
        }
        lines
    }

    fn draw_foot(&self, frame: &mut Frame, area: Rect) {
        let complaint = Line::from(self.complaint.as_str().red().bold());
        let mut ask = |prompt: &str, input: &Input, hint: &'static str| {
            let hint = if self.complaint.is_empty() { hint.dim().into() } else { complaint.clone() };
            let room = usize::from(area.width).saturating_sub(prompt.len() + 1);
            let hidden = input.visual_scroll(room);
            let number = |count: usize| u16::try_from(count).unwrap_or(u16::MAX);
            let [line, below] = Layout::vertical([Constraint::Length(1); 2]).areas(area);
            let [start, field] =
                Layout::horizontal([Constraint::Length(number(prompt.len())), Constraint::Fill(1)]).areas(line);
            frame.render_widget(prompt.bold(), start);
            frame.render_widget(Paragraph::new(input.value()).scroll((0, number(hidden))), field);
            frame.render_widget(hint, below);
            frame.set_cursor_position((field.x + number(input.visual_cursor().saturating_sub(hidden)), field.y));
        };
        match &self.mode {
            Mode::Searching => ask("Search: ", &self.list.search, "Enter keeps the matches, and Esc shows everything."),
            Mode::Renaming(_, input) => {
                ask("New label: ", input, "Enter takes it, and Esc cancels. Leave it empty for unclick's own.")
            }
            Mode::Leaving => frame.render_widget("Quit, and lose what you changed? (y/n)".bold(), area),
            Mode::Browsing if !self.complaint.is_empty() => frame.render_widget(complaint, area),
            Mode::Browsing => {
                let spans = KEYS.iter().flat_map(|(key, action)| [key.bold(), Span::from(format!(" {action}  "))]);
                frame.render_widget(Paragraph::new(spans.collect::<Line>()).wrap(Wrap { trim: true }), area);
            }
        }
    }
}

/// `below` is the number of lines that do not fit.
fn pane(title: String, below: usize) -> Block<'static> {
    let more = if below > 0 { format!(" {below} more: J ") } else { String::new() };
    Block::bordered().title(title).title_bottom(Line::from(more).right_aligned())
}
