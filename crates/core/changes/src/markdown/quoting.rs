//! Keeps the user's text as text. A backslash does not stop GitHub from making a mention, a link to an issue or an
//! emoji of it, so all but plain words go into code.

use unclick_diff::printable;

const MAX_SPAN_CHARACTERS: usize = 400;
const MAX_SENTENCE_CHARACTERS: usize = 1000;
const MAX_LINE_CHARACTERS: usize = 1000;
/// The shortest run of hexadecimal digits that GitHub takes for a commit.
const MIN_COMMIT_LENGTH: usize = 7;

/// Inline code.
pub(super) fn code(text: &str) -> String {
    let text = shortened(&printable(text), MAX_SPAN_CHARACTERS);
    let fence = "`".repeat(longest_backticks(&text) + 1);
    let pad = if text.is_empty() || text.starts_with(['`', ' ']) || text.ends_with(['`', ' ']) { " " } else { "" };
    format!("{fence}{pad}{text}{pad}{fence}")
}

/// A block of code, coloured as a diff, with `margin` before each line.
pub(super) fn block<'a>(margin: &str, lines: impl Iterator<Item = &'a str>) -> String {
    let lines: Vec<String> = lines.map(|line| shortened(&printable(line), MAX_LINE_CHARACTERS)).collect();
    let longest = lines.iter().map(|line| longest_backticks(line)).max().unwrap_or_default();
    let fence = "`".repeat(longest.max(2) + 1);
    let all = [format!("{fence}diff")].into_iter().chain(lines).chain([fence]);
    all.map(|line| [margin, &line, "\n"].concat()).collect()
}

/// A message on one line. Each run of words that could mean something to Markdown or to GitHub becomes code.
pub(super) fn sentence(text: &str) -> String {
    let text = shortened(text, MAX_SENTENCE_CHARACTERS);
    // At the start of a line, a number could begin a list.
    let is_first_number = |at: usize, word: &str| at == 0 && word.starts_with(|first: char| first.is_ascii_digit());
    let words = text.split_whitespace().enumerate();
    let words: Vec<_> = words.map(|(at, word)| (word, is_plain(word) && !is_first_number(at, word))).collect();
    let runs = words.chunk_by(|(_, one), (_, next)| one == next).map(|run| {
        let joined = run.iter().map(|(word, _)| *word).collect::<Vec<_>>().join(" ");
        if run.iter().all(|(_, is_plain)| *is_plain) {
            return joined;
        }
        let (body, end) = without_punctuation(&joined);
        let ticked = body.strip_prefix('`').and_then(|rest| rest.strip_suffix('`'));
        code(ticked.filter(|inner| !inner.is_empty() && !inner.contains('`')).unwrap_or(body)) + end
    });
    runs.collect::<Vec<_>>().join(" ")
}

fn is_plain(word: &str) -> bool {
    let (body, _) = without_punctuation(word);
    let is_commit = body.len() >= MIN_COMMIT_LENGTH && body.chars().all(|digit| digit.is_ascii_hexdigit());
    let is_word = body.starts_with(char::is_alphabetic)
        && body.chars().all(|character| character.is_alphabetic() || matches!(character, '\'' | '-'));
    !is_commit && (is_word || body.chars().all(|digit| digit.is_ascii_digit()))
}

/// The text, and the mark that ends its clause.
fn without_punctuation(text: &str) -> (&str, &str) {
    let body = text.strip_suffix(['.', ',', ';', ':']).filter(|body| !body.is_empty()).unwrap_or(text);
    text.split_at(body.len())
}

fn longest_backticks(text: &str) -> usize {
    text.split(|character| character != '`').map(str::len).max().unwrap_or_default()
}

fn shortened(text: &str, limit: usize) -> String {
    text.char_indices().nth(limit).map_or_else(|| text.to_owned(), |(end, _)| format!("{}...", &text[..end]))
}
