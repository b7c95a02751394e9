//! Settings as applications spell them, each with its model-labelled answer. All are made up.
//!
//! `{alnum:N}` and `{hex:N}` are the secret part, which is filled with random text. `\n` is a line break.

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use regex::{Captures, Regex};
use unclick_model::{Body, Expr};
use unclick_secrets::{Concealer, Hints};

const SEEDS: u64 = 50;

/// The value, and its random parts.
fn fill(pattern: &str, random: &mut fastrand::Rng) -> (String, Vec<String>) {
    static HOLE: std::sync::LazyLock<Regex> =
        std::sync::LazyLock::new(|| Regex::new(r"\{(alnum|hex):(\d+)\}").unwrap());
    let (mut parts, pattern) = (Vec::new(), pattern.replace("\\n", "\n"));
    let value = HOLE.replace_all(&pattern, |hole: &Captures| {
        let mut next = || if &hole[1] == "hex" { random.digit(16) } else { random.alphanumeric() };
        parts.push((0..hole[2].parse().unwrap()).map(|_: usize| next()).collect::<String>());
        parts.last().unwrap().clone()
    });
    (value.into_owned(), parts)
}

/// Whether no six characters in a row of any random part are left, or else whether all of the value is.
fn is_right(place: &str, name: &str, (value, parts): &(String, Vec<String>), is_secret: bool) -> bool {
    let setting = match place {
        "user-data" => ("user_data".to_owned(), Expr::text(BASE64.encode(value))),
        _ => ("data".to_owned(), Expr::Map([(name.to_owned(), Expr::text(value))].into())),
    };
    let (mut config, mut concealer) = (Body::from([setting]), Concealer::default());
    concealer.conceal_properties(&mut config, Hints::default());
    let left = serde_json::to_string(&config).unwrap();
    let is_left = |part: &String| (6..=part.len()).any(|end| left.contains(&part[end - 6..end]));
    let has_taken = !concealer.into_values().is_empty();
    if is_secret { has_taken && !parts.iter().any(is_left) } else { !has_taken }
}

/// The rows that are wrong with any seed, or with Windows' line ends.
fn wrong_rows(table: &str) -> Vec<String> {
    let wrong = |row: &str| {
        let [place, name, pattern, expected] = row.split('\t').collect::<Vec<_>>()[..] else { panic!("{row}") };
        let fills = (0..SEEDS).map(|seed| {
            let (value, parts) = fill(pattern, &mut fastrand::Rng::with_seed(seed * 1000 + row.len() as u64));
            (if seed % 5 == 4 { value.replace('\n', "\r\n") } else { value }, parts)
        });
        let wrong: Vec<_> = fills.filter(|filled| !is_right(place, name, filled, expected == "secret")).collect();
        Some(format!("{} of {SEEDS}: {expected} {name} {:?}", wrong.len(), wrong.first()?.0))
    };
    table.lines().skip(1).filter_map(wrong).collect()
}

#[test]
fn every_case_is_judged_as_it_is_labelled() {
    let wrong = [include_str!("cases.tsv"), include_str!("more_cases.tsv")].map(wrong_rows).concat();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}
