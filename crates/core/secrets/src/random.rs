//! How random a text looks: how many more bits it takes to spell as words and numbers than as random characters.

use std::sync::LazyLock;

use regex::Regex;

use crate::regex;

/// Row: a letter. Column: the next one. Digit: `-log2` of its share after the first, rounded and capped at 9, among the
/// 9,887 distinct words in the names of botocore's API models.
#[rustfmt::skip]
const BITS_OF_PAIR: [&[u8; 26]; 26] = [
    b"84458759597353959342567867", b"37664778378267369446488958", b"38573993494478279463599969",
    b"36652767288667469546478978", b"47436668798553757234867579", b"37683498298478379455499869",
    b"37772854398564468347477968", b"27762798398656379464588959", b"56454559999452359543959895",
    b"38753788488858357847365788", b"46752666397565559636567968", b"37752789298477389955578959",
    b"35762889397657438757588889", b"48443638496776579733669979", b"66559659696442559345455889",
    b"39673875497377349344598979", b"56667888788376668656177888", b"37552869396656369644668959",
    b"48473684396666447732487869", b"38672885299677479445598959", b"44554769598442749333999888",
    b"37681978299767469767799989", b"27763685397474379447997989", b"49363665397667627753669769",
    b"46464878599543539634696946", b"27762796397776399967496976",
];
const BITS_OF_LETTER: f64 = 4.7;
const BITS_OF_DIGIT: f64 = 3.3;
/// For saying where random text ends.
const BITS_OF_LENGTH: f64 = 4.0;
/// Programs' names are spelt more oddly than an API's words, and few secrets have only letters of one case.
const BITS_OF_ODD_WORD: f64 = 6.0;
/// For a character that passwords have between their letters, and names do not.
const BITS_OF_SYMBOL: f64 = 3.0;
/// Up to this many letters may be an abbreviation, which follows no spelling.
const MAX_ABBREVIATION: usize = 4;

/// The stretches of letters and digits in a text.
pub(crate) fn runs(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_alphanumeric()).filter(|run| !run.is_empty())
}

/// The words and numbers of a run, as in `get`, `HTTP`, `Url`, `2`.
pub(crate) fn words(run: &str) -> impl Iterator<Item = &str> {
    let mut rest = run;
    std::iter::from_fn(move || {
        let count =
            |from: usize, is: fn(&u8) -> bool| from + rest.as_bytes()[from..].iter().take_while(|c| is(c)).count();
        let capitals = count(0, u8::is_ascii_uppercase);
        let length = match (capitals, count(capitals, u8::is_ascii_lowercase)) {
            (0, 0) => count(0, u8::is_ascii_digit),
            (0 | 1, end) => end,
            (_, end) => capitals - usize::from(end > capitals),
        };
        let (word, after) = rest.split_at(length);
        rest = after;
        (length > 0).then_some(word)
    })
}

fn bits_of_spelling(word: &str) -> f64 {
    let each = |bits: f64| word.bytes().map(|_| bits).sum::<f64>();
    if word.starts_with(|c: char| c.is_ascii_digit()) {
        return each(BITS_OF_DIGIT);
    }
    let place = |letter: u8| usize::from(letter.to_ascii_lowercase() - b'a');
    let pair = |pair: &[u8]| f64::from(BITS_OF_PAIR[place(pair[0])][place(pair[1])] - b'0');
    let spelt = BITS_OF_LETTER + word.as_bytes().windows(2).map(pair).sum::<f64>();
    let may_be_abbreviation = word.len() <= MAX_ABBREVIATION && !word.contains(char::is_lowercase);
    if may_be_abbreviation { spelt.min(each(BITS_OF_LETTER) + 1.0) } else { spelt }
}

/// How unusual it is for a name to go on with such a word. Random text is full of the dear ones.
fn bits_of_kind(word: &str, run: &str, is_first: bool) -> f64 {
    let is_short = word.len() < 3 && word != run;
    match (word.contains(char::is_uppercase), word.contains(char::is_lowercase)) {
        (false, false) => 6.0,
        (true, false) if run.contains(char::is_lowercase) => 8.0,
        (true, false) => 5.0,
        (false, true) if !is_first => 8.0,
        (false, true) if is_short => 5.0,
        (false, true) => 2.0,
        (true, true) if is_short => 6.0,
        (true, true) => 3.0,
    }
}

/// Above zero, the run is more likely random than made of words.
pub(crate) fn excess_bits(run: &str) -> f64 {
    let size = |is: fn(&u8) -> bool, size: f64| if run.as_bytes().iter().any(is) { size } else { 0.0 };
    let alphabet =
        size(u8::is_ascii_lowercase, 26.0) + size(u8::is_ascii_uppercase, 26.0) + size(u8::is_ascii_digit, 10.0);
    // Only its first letters decide which kinds of word a run has, so that a long one takes linear time.
    let start = &run[..run.len().min(64)];
    let as_words: f64 =
        words(run).enumerate().map(|(at, word)| bits_of_spelling(word) + bits_of_kind(word, start, at == 0)).sum();
    as_words - BITS_OF_LENGTH - run.bytes().map(|_| alphabet.log2()).sum::<f64>()
}

/// The neighbouring runs of a text that look most random together.
#[derive(Clone, Copy, Default)]
struct RandomSpan {
    bits: f64,
    length: usize,
}

fn most_random(text: &str) -> RandomSpan {
    let (mut best, mut current) = (RandomSpan::default(), RandomSpan::default());
    for piece in text.split_inclusive(|c: char| !c.is_ascii_alphanumeric()) {
        let run = piece.trim_end_matches(|c: char| !c.is_ascii_alphanumeric());
        let is_number = run.bytes().all(|c| c.is_ascii_digit());
        let is_one_word = words(run).nth(1).is_none();
        current.bits += match run.len() {
            _ if is_number => 0.0,
            0..3 => 0.0,
            _ if is_one_word => excess_bits(run) - BITS_OF_ODD_WORD,
            _ => excess_bits(run),
        };
        current.length += run.len();
        if current.bits > best.bits || (current.bits > 0.0 && current.length > best.length && !is_number) {
            best = current;
        }
        match piece[run.len()..].chars().next() {
            Some('!' | '#' | '$' | '%' | '&' | '*' | '?' | '@' | '^' | '~') if current.bits > -BITS_OF_SYMBOL => {
                current.bits += BITS_OF_SYMBOL;
            }
            Some('+' | '/' | '=' | '_' | '-' | '.') if current.bits > 0.0 => {}
            _ => current = RandomSpan::default(),
        }
    }
    best
}

fn longest_hex(text: &str) -> usize {
    let is_mixed = |hex: &&str| hex.contains(char::is_numeric) && hex.contains(char::is_alphabetic);
    text.split(|c: char| !c.is_ascii_hexdigit()).filter(is_mixed).map(str::len).max().unwrap_or_default()
}

/// Without what looks random and is public: assigned ids, host names, digests, and a few technical terms.
pub(crate) fn without_ids(text: &str) -> std::borrow::Cow<'_, str> {
    static ID: LazyLock<Regex> = LazyLock::new(|| {
        regex(concat!(
            r"(?i-u:ipv[46]|utf8(mb[34])?|mysql|oauth2|x509)|arn:[a-z-]+:[!-~]*|sha[0-9]+[:-][0-9A-Za-z+/=]+|(?-u:\b)(",
            r"[a-z]+-([0-9a-f]{17}|[0-9a-f]{8})|mrk-[0-9a-f]{32}|[a-z]{2}(-[a-z]+)+-[0-9][_:][0-9A-Za-z-]+|",
            r"A(ID|RO)A[0-9A-Z]{12,}|[0-9A-Za-z_.-]+\.amazonaws\.com|([0-9a-z_-]+\.){2,}[a-z]{2,6}",
            r")($|[^0-9A-Za-z-])",
        ))
    });
    ID.replace_all(text, " ")
}

fn uuid() -> &'static Regex {
    static UUID: LazyLock<Regex> = LazyLock::new(|| regex(r"[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}"));
    &UUID
}

/// Whether any part is random enough to be a secret, given a name or a word nearby that suggests one.
pub(crate) fn has_random_part(text: &str) -> bool {
    if text.len() < 8 {
        return false;
    }
    let text = without_ids(text);
    let RandomSpan { bits, length } = most_random(&text);
    (length >= 8 && bits >= 7.0) || (length >= 12 && bits > 0.0) || longest_hex(&text) >= 16 || uuid().is_match(&text)
}

/// Whether a text without blanks is random enough to be a secret with nothing else to go by. A UUID is just an id.
pub(crate) fn is_random_token(text: &str) -> bool {
    if text.len() < 12 || text.contains(char::is_whitespace) {
        return false;
    }
    let text = without_ids(text);
    let text = uuid().replace_all(&text, " ");
    let RandomSpan { bits, length } = most_random(&text);
    let has_both_cases = text.contains(char::is_uppercase) && text.contains(char::is_lowercase);
    let is_whole = length >= 10 && length == runs(&text).map(str::len).sum::<usize>();
    longest_hex(&text) >= 32 || (length >= 20 && bits >= 9.0) || (is_whole && has_both_cases && bits >= 3.0)
}
