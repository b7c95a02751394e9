//! Awkward expressions, fixed and drawn from a seed.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::strategy::ValueTree;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use serde_json::json;
use unclick_model::{Expr, Function, Number, Root, Value};
use unicode_normalization::{UnicodeNormalization, is_nfc};

use crate::programs::literal;

/// The variable that stands inside texts, and its value.
pub const HOLE: (&str, &str) = ("hole", " ${x}\n  %{1");

#[rustfmt::skip]
const FRAGMENTS: &[&str] = &[
    "a", "word", " ", "  ", "\t", "$", "%", "$$", "%%", "{", "}", "~", "${", "%{", "$${", "%%{", "$$${", "${~", "~}",
    "\"", "\\", "\\n", "\\u0041", "#", "//", "/*", "EOT", "END", "<<EOT", "<&>", "é", "本番", "Ａ", "😀", "👩‍💻", "🇯🇵", "→", "—",
    // These join the character before them into one grapheme.
    "\u{301}", "\u{200d}", "\u{fe0f}", "\u{93e}", "\u{ff9e}", "\u{1f3fd}",
    // These join the one after them.
    "\u{600}", "\u{d4e}",
    // Spaces that are not ASCII.
    "\u{a0}", "\u{3000}",
];
const HIDDEN: &[&str] =
    &["\r", "\r\n", "\n", "\0", "\u{8}", "\u{c}", "\u{1b}", "\u{7f}", "\u{85}", "\u{2028}", "\u{202e}", "\u{feff}"];

#[rustfmt::skip]
const KEYS: &[&str] = &[
    "for", "if", "in", "else", "endif", "null", "true", "false", "var", "name", "tags", "", " ", "0", "007", "1e3", "-a",
    "//", "a-b", "a.b/c", "team:app", "Cost Center", "${key}", "%{key}", "a\nb", "\"", "本番", "😀", "👩‍💻", "q\u{301}", "\u{301}",
];

#[rustfmt::skip]
const NUMBERS: &[&str] = &[
    "0", "-1", "0.1", "-0.25", "1e-7", "1e21", "1.5e300", "5e-324", "9007199254740993", "-9223372036854775808",
    "18446744073709551615", "0.30000000000000004",
];

/// `¤` stands for the variable.
#[rustfmt::skip]
const TEXTS: &[&str] = &[
    "", "\n", "\n\n", "a\n", "a\nb", "a\nb\n", "a\r\nb\r\n", "\na\n", "a\n\n\nb\n\n", "a\n \n\t\nb\n", "a \nb\t\n",
    "  a\n  b\n", "  a\nb\n", "\ta\n\tb\n", "a\n\tb\n", "\u{3000}a\n\u{3000}b\n", "a\n\u{a0}\nb\n", "a\\\nb\\\n",
    "EOT\nb\n", "a\n  EOT\n", "a\nEOT \nEND\n", "EOT\nEND\nEND_OF_TEXT\n", "a\n\u{a0}EOT\n", "a\n¤EOT\n",
    "arn:aws:s3:::home/${aws:username}/*", "%{ if x }", "$${a}", "$$${a}", "$$$${a}", "%%{a}", "%%%{a}", "$%{a}", "%${a}",
    "a\nEOT;\n# b\nc <<-END\n", "${a}\n%{b}\n", "$${a}\n$$${b}\n", "a${\n  b\n", "a%{\n  b\n", "a${~\n  b\n", "${\n${\n",
    "a$", "a%", "a$\n  b\n", "a%\n  b\n", "a$$\n  b\n", "a\nb$\n", "$\n%\n", "$\"", "$\\", "%\\n",
    "$¤", "%¤", "$$¤", "a$¤b\nc%¤\n", "¤{", "¤¤", "${¤}", "${¤}\nb\n", "\\¤", "¤\n¤\n", "  ¤\n  ¤\n", "¤  a\n  b\n", "a\n¤",
    "\u{301}a\nb\n", "a\n \u{301}b\n", "\u{93e}a\n\u{93e}b\n", "\u{ff9e}a\nb\n", "→ a\n→ b\n", "😀\n本番\n",
];

fn hole() -> Expr {
    Root::Variable(HOLE.0.into()).whole()
}

/// What an expression evaluates to, with `HOLE` filled in.
pub fn value_of(expr: &Expr) -> Value {
    expr.evaluate(&|_| HOLE.1.into())
}

fn with_holes(text: &str) -> Expr {
    Expr::concat(text.split('¤').flat_map(|part| [hole(), Expr::text(part)]).skip(1))
}

/// Terraform normalises every string that it makes, a provider's too, so no code could give any other.
fn is_normal(expr: &Expr) -> bool {
    let mut normal = true;
    expr.visit(&mut |node| normal &= value_of(node).as_str().is_none_or(is_nfc));
    normal
}

/// A text in each place that is written differently.
fn in_every_place(text: Expr) -> [Expr; 5] {
    let members = [("a", Expr::Null), ("b <<-c", text.clone()), ("list", Expr::List(vec![text.clone(); 2]))];
    [
        Expr::Map(members.map(|(key, member)| (key.to_owned(), member)).into()),
        Expr::call(Function::Base64Encode, text.clone()),
        Expr::call(Function::JsonEncode, Expr::Map([("text".into(), text.clone())].into())),
        Expr::List(vec![text.clone()]),
        text,
    ]
}

/// The awkward expressions that every run tests.
pub fn fixed() -> Vec<Expr> {
    let hidden = HIDDEN.iter().flat_map(|hidden| [(*hidden).to_owned(), format!("a{hidden}b\nc\n")]);
    let texts = TEXTS.iter().map(|text| (*text).to_owned()).chain(hidden);
    let numbers = NUMBERS.iter().map(|number| Expr::Number(Number::parse(number).unwrap()));
    // A keyword matters most as the first key.
    let lone_keys = KEYS.iter().map(|key| literal(json!({*key: 1})));
    let all_keys = Expr::Map(KEYS.iter().map(|key| ((*key).to_owned(), Expr::Null)).collect());
    let others = numbers.chain(lone_keys).chain([all_keys, literal(json!([[], {}, [{}], [-1, -2], null, true]))]);
    texts
        .flat_map(|text| in_every_place(with_holes(&text)))
        .chain(others.flat_map(|expr| [Expr::call(Function::JsonEncode, expr.clone()), expr]))
        .filter(is_normal)
        .collect()
}

fn joined(fragments: Vec<&'static str>, most: usize) -> impl Strategy<Value = String> + Clone {
    prop::collection::vec(select(fragments), 0..=most).prop_map(|parts| parts.concat().nfc().collect())
}

fn any_text() -> impl Strategy<Value = String> + Clone {
    joined([FRAGMENTS, HIDDEN].concat(), 6)
}

/// Lines that could be a heredoc.
fn script() -> impl Strategy<Value = Expr> {
    let line = (select(&["", "", " ", "    ", "\t"][..]), joined([FRAGMENTS, &["¤"; 4]].concat(), 4));
    let line = line.prop_map(|(indentation, text)| format!("{indentation}{text}\n"));
    prop::collection::vec(line, 2..5).prop_map(|lines| with_holes(&lines.concat()))
}

fn document() -> impl Strategy<Value = Expr> {
    let leaf = prop_oneof![
        1 => Just(Expr::Null),
        1 => any::<bool>().prop_map(Expr::Bool),
        1 => any::<i64>().prop_map(|number| Expr::Number(number.into())),
        1 => any::<f64>().prop_map(|number| Number::from_f64(number).map_or(Expr::Null, Expr::Number)),
        4 => any_text().prop_map(Expr::Text),
        1 => script(),
    ];
    leaf.prop_recursive(3, 16, 4, |inner| {
        let key = prop_oneof![select(KEYS).prop_map(str::to_owned), any_text()];
        prop_oneof![
            2 => prop::collection::vec(inner.clone(), 0..4).prop_map(Expr::List),
            3 => prop::collection::btree_map(key, inner.clone(), 0..4).prop_map(Expr::Map),
            1 => inner.prop_map(|expr| Expr::call(Function::JsonEncode, expr)),
        ]
    })
}

/// One run of a tool judges them all, so there is no shrinking: each case is small already.
fn draw<T>(strategy: &impl Strategy<Value = T>, count: usize) -> Vec<T> {
    let mut runner = TestRunner::new(Config { rng_seed: RngSeed::Fixed(7), ..Config::default() });
    (0..count).map(|_| strategy.new_tree(&mut runner).unwrap().current()).collect()
}

/// Draws this many awkward expressions from the seed.
pub fn random(count: usize) -> Vec<Expr> {
    let template = joined([FRAGMENTS, HIDDEN, &["¤"; 12]].concat(), 8).prop_map(|text| with_holes(&text));
    let encoded = script().prop_map(|script| Expr::call(Function::Base64Encode, script));
    let any = prop_oneof![3 => script(), 1 => encoded, 2 => template, 2 => document()];
    draw(&any.prop_filter("Terraform cannot hold it", is_normal), count)
}

/// Draws this many awkward texts from the seed.
pub fn random_texts(count: usize) -> Vec<String> {
    draw(&any_text(), count)
}
