//! The functions that a query can call.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};
use std::sync::LazyLock;

use jmespath::functions::{ArgumentType, CustomFunction, Signature};
use jmespath::{Rcvar, Runtime, Variable};
use unclick_model::glob_matches;
use unclick_secrets::decode_base64;

use super::{as_list, text, with};

type Extension = fn(&[Rcvar]) -> Variable;

/// Functions beyond JMESPath's own, with their number of arguments. Each takes null without complaint.
const EXTENSIONS: [(&str, usize, Extension); 20] = [
    ("like", 2, |args| {
        let globs = as_list(&args[1]);
        let matches =
            |text: &String| globs.iter().filter_map(|glob| glob.as_string()).any(|glob| glob_matches(glob, text));
        Variable::Bool(as_list(&args[0]).iter().filter_map(|item| item.as_string()).any(matches))
    }),
    ("has", 2, |args| {
        let is_member = |key: &Rcvar| key.as_string().is_some_and(|key| !args[0].get_field(key).is_null());
        Variable::Bool(as_list(&args[1]).iter().any(is_member))
    }),
    // A filter cannot see outside its element, so it cannot compare with a neighbour of the list.
    ("pick", 3, |args| {
        let is_it = |item: &Rcvar| args[1].as_string().is_some_and(|member| item.get_field(member) == args[2]);
        as_list(&args[0]).into_iter().find(is_it).map_or(Variable::Null, |item| item.as_ref().clone())
    }),
    // Whether a set of `family:revision` holds a later revision of the same family.
    ("is_superseded", 2, |args| {
        let parts = |name: &str| {
            name.rsplit_once(':')
                .and_then(|(family, revision)| Some((family.to_owned(), revision.parse::<u64>().ok()?)))
        };
        let (Some(all), Some((family, current))) =
            (args[0].as_object(), args[1].as_string().and_then(|name| parts(name)))
        else {
            return Variable::Bool(false);
        };
        // Backwards, the later ones come soonest.
        let mut revisions =
            all.range(format!("{family}:")..format!("{family};")).rev().filter_map(|(name, _)| parts(name));
        Variable::Bool(revisions.any(|(_, revision)| revision > current))
    }),
    // Whether `[name, version]` is in a set of names, and not among its `name:version`. No version is the default one.
    ("is_pinned", 2, |args| {
        let part = |at: usize| args[1].get_index(at).as_string().cloned().filter(|text| !text.is_empty());
        let (version, has) = (part(1).unwrap_or("$Default".into()), |key: &str| !args[0].get_field(key).is_null());
        Variable::Bool(part(0).is_some_and(|name| has(&name) && !has(&format!("{name}:{version}"))))
    }),
    // A list of pairs as a map, given the names of the two members.
    ("entries", 3, |args| {
        let member =
            |item: &Rcvar, name: &Rcvar| Some(item.get_field(name.as_string()?)).filter(|value| !value.is_null());
        let entry = |item: &Rcvar| Some((member(item, &args[1])?.as_string()?.clone(), member(item, &args[2])?));
        Variable::Object(as_list(&args[0]).iter().filter_map(entry).collect())
    }),
    // The reverse, with the members `Key` and `Value`.
    ("pairs", 1, |args| {
        let pair = |(key, value): (&String, &Rcvar)| {
            Rcvar::new(Variable::Object([("Key".to_owned(), text(key)), ("Value".to_owned(), value.clone())].into()))
        };
        Variable::Array(args[0].as_object().into_iter().flatten().map(pair).collect())
    }),
    // A copy of each item for each element of one of its lists, which takes that list's place.
    ("unwind", 2, |args| {
        let name = args[1].as_string().map_or("", String::as_str);
        let copies =
            |item: Rcvar| as_list(&item.get_field(name)).into_iter().map(move |element| with(&item, [(name, element)]));
        Variable::Array(as_list(&args[0]).into_iter().flat_map(copies).collect())
    }),
    // A copy of each element with the members of a map too, so that a later step can see what is outside the list.
    ("merge_each", 2, |args| {
        let more = || args[1].as_object().into_iter().flatten().map(|(name, value)| (name.as_str(), value.clone()));
        Variable::Array(as_list(&args[0]).iter().map(|item| with(item, more())).collect())
    }),
    // A map without the members whose names match any of the globs, or whose values are null.
    ("without", 2, |args| {
        let globs = as_list(&args[1]);
        let is_named =
            |name: &str| globs.iter().filter_map(|glob| glob.as_string()).any(|glob| glob_matches(glob, name));
        let kept =
            args[0].as_object().into_iter().flatten().filter(|(name, value)| !value.is_null() && !is_named(name));
        Variable::Object(kept.map(|(name, value)| (name.clone(), value.clone())).collect())
    }),
    // JMESPath's own `<` is only for numbers.
    ("is_before", 2, |args| Variable::Bool(args[0].as_string().zip(args[1].as_string()).is_some_and(|(a, b)| a < b))),
    // Whether two elements could both match one thing: in each of the named members, they have globs that meet.
    ("overlap", 2, |args| {
        let (all, members) = (as_list(&args[0]), as_list(&args[1]));
        let meet_in = |one: &Rcvar, other: &Rcvar, member: &Rcvar| {
            let globs = |item: &Rcvar| as_list(&item.get_field(member.as_string().map_or("", String::as_str)));
            globs(one).iter().any(|ours| globs(other).iter().any(|theirs| globs_meet(ours, theirs)))
        };
        let meets_later =
            |(at, one)| all[at + 1..].iter().any(|other| members.iter().all(|member| meet_in(one, other, member)));
        Variable::Bool(all.iter().enumerate().any(meets_later))
    }),
    ("address_at", 2, |args| {
        let address = args[0].as_string().zip(args[1].as_number()).and_then(|(range, at)| address_at(range, at));
        address.map_or(Variable::Null, |address| Variable::String(address.to_string()))
    }),
    ("depth", 1, |args| Variable::Number(depth(&args[0]).into())),
    ("split", 2, |args| match (args[0].as_string(), args[1].as_string()) {
        (Some(whole), Some(separator)) => Variable::Array(whole.split(separator.as_str()).map(text).collect()),
        _ => Variable::Null,
    }),
    ("json", 1, |args| args[0].as_string().and_then(|text| Variable::from_json(text).ok()).unwrap_or(Variable::Null)),
    ("decoded", 1, |args| {
        args[0].as_string().and_then(|text| decode_base64(text)).map_or(Variable::Null, Variable::String)
    }),
    ("is_base64", 1, |args| Variable::Bool(args[0].as_string().is_some_and(|text| is_base64(text)))),
    ("trim", 1, |args| args[0].as_string().map_or(Variable::Null, |text| Variable::String(text.trim().to_owned()))),
    // Route 53 ends a name with a dot, and spells the wildcard in octal.
    ("dns_name", 1, |args| {
        args[0]
            .as_string()
            .map_or(Variable::Null, |name| Variable::String(name.trim_end_matches('.').replace("\\052", "*")))
    }),
];

fn is_base64(text: &str) -> bool {
    let is_digit = |byte: u8| byte.is_ascii_alphanumeric() || b"+/".contains(&byte);
    !text.is_empty() && text.len().is_multiple_of(4) && text.trim_end_matches('=').bytes().all(is_digit)
}

fn globs_meet(one: &Rcvar, other: &Rcvar) -> bool {
    let Some((one, other)) = one.as_string().zip(other.as_string()) else { return false };
    let ends = |glob: &'_ String| Some((glob.split_once('*')?.0.to_owned(), glob.rsplit_once('*')?.1.to_owned()));
    match (ends(one), ends(other)) {
        (Some((start, end)), Some((other_start, other_end))) => {
            (start.starts_with(&other_start) || other_start.starts_with(&start))
                && (end.ends_with(&other_end) || other_end.ends_with(&end))
        }
        _ => glob_matches(one, other) || glob_matches(other, one),
    }
}

/// Like Terraform's `cidrhost`: 0 is the first address of the range, and -1 the last.
#[expect(clippy::cast_possible_truncation, reason = "JMESPath has only floats")]
fn address_at(range: &str, at: f64) -> Option<IpAddr> {
    let (start, length) = range.split_once('/')?;
    let (start, length) = (start.parse::<IpAddr>().ok()?, length.parse::<u32>().ok()?);
    let (first, bits) = match start {
        IpAddr::V4(address) => (u128::from(address.to_bits()), 32),
        IpAddr::V6(address) => (address.to_bits(), 128),
    };
    let hosts = (u128::MAX >> (128 - bits)).checked_shr(length).unwrap_or_default();
    let distance = (at as i128).unsigned_abs();
    let host = if at < 0.0 { hosts.checked_sub(distance.checked_sub(1)?)? } else { distance };
    let address = (host <= hosts).then_some((first & !hosts) | host)?;
    Some(if start.is_ipv4() {
        Ipv4Addr::from(u32::try_from(address).ok()?).into()
    } else {
        Ipv6Addr::from(address).into()
    })
}

fn depth(value: &Rcvar) -> usize {
    match value.as_ref() {
        Variable::Array(items) => items.iter().map(depth).max().unwrap_or_default(),
        Variable::Object(members) => 1 + members.values().map(depth).max().unwrap_or_default(),
        _ => 0,
    }
}

/// The standard functions, and those that the catalogue adds.
pub static RUNTIME: LazyLock<Runtime> = LazyLock::new(|| {
    let mut runtime = Runtime::new();
    runtime.register_builtin_functions();
    for (name, arity, extension) in EXTENSIONS {
        let signature = Signature::new(vec![ArgumentType::Any; arity], None);
        let function = CustomFunction::new(signature, Box::new(move |args, _| Ok(Rcvar::new(extension(args)))));
        runtime.register_function(name, Box::new(function));
    }
    runtime
});
