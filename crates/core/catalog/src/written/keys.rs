//! Turns the keys of version 2 into those of the long form. A key that is only renamed has an alias there instead.

use super::VERSION;
use super::tree::{Map, Tree, items, visit, visit_maps};

/// The short forms of one section of an entry. A text lists dotted paths, with spaces between them.
pub struct Spelling {
    /// What an error puts before its keys.
    pub prefix: &'static str,
    /// Settings that may stand in the section itself, where they count as a first case without `when`.
    pub settings: &'static str,
    /// Lists in which a single item needs no dash.
    pub lists: &'static str,
    /// What has a `call`.
    pub fetches: &'static str,
    /// The keys of version 1, each with what has taken its place.
    pub retired: &'static [(&'static str, &'static str)],
    /// Keys that stand for several of the long form: the path, a value, and the key that this value stands for.
    pub merged: &'static [(&'static str, &'static str, &'static str)],
}

const ENTRY: Spelling = Spelling {
    prefix: "",
    settings: "cannot_write comment defaults download encoding hidden keep masked misread moved note omit \
        recorded resent_with secret supply to_change unreadable",
    lists: "cases code.waits details managed.forms owns skip",
    fetches: "cases.download details list list.each",
    retired: &[
        ("part", "part_of"),
        ("companion", "companion_of"),
        ("settings", "cases"),
        ("assigned cases.assigned restated cases.restated elsewhere cases.elsewhere", "omit"),
        ("base64 sparse_json verbatim", "encoding"),
        ("public", "secret"),
        ("list.each_of", "each"),
        ("list.if details.if code.waits.if", "when"),
        ("list.in details.in", "region"),
        ("when_named", "skip"),
        ("skip.lookup.data", "type"),
        ("skip.lookup.arguments code.lookup.by", "with"),
        ("managed.aliases", "forms"),
        ("managed.forms.argument", "arguments"),
    ],
    merged: &[
        ("brings", "always", "brings.needs"),
        ("brings", "behind", "brings.behind"),
        ("brings", "if_named", "brings.holds"),
        ("cases.encoding", "base64", "base64"),
        ("cases.encoding", "sparse_json", "sparse_json"),
        ("cases.encoding", "verbatim", "verbatim"),
        ("cases.secret", "never", "public"),
        ("code.identifiers", "provided", "provides"),
        ("code.identifiers", "shared", "beside"),
        ("code.identifiers", "per_element", "elements"),
        ("code.waits.only_for", "terraform", "terraform_only"),
        ("managed.arn", "borrowed", "borrows_arn"),
        ("only_for", "cloudformation", "cloudformation_only"),
    ],
};

/// Respells all of an entry but its `cloudformation` section.
pub(super) fn respell_entry(entry: &mut Map, service: Option<&str>) -> Result<(), String> {
    ENTRY.respell(entry, service)?;
    visit(entry, "reads", &mut |reads| items(reads).iter_mut().for_each(|call| qualify(call, service)));
    for (key, flag) in [("part_of", "part"), ("companion_of", "companion")] {
        if let Some(parent) = entry.shift_remove(key) {
            entry.insert(flag.into(), Tree::Flag(true));
            if entry.insert("parent".into(), parent).is_some() {
                return Err(format!("{key}: give only one of `parent`, `part_of` and `companion_of`"));
            }
        }
    }
    visit_maps(entry, "list", &mut |list| {
        if let Some(Tree::Map(_)) = list.get("each") {
            let each = list.shift_remove("each");
            list.extend(each.map(|each| ("each_of".into(), each)));
        }
    });
    let is_named =
        |skip: &Tree| matches!(skip, Tree::Map(keys) if keys.len() == 2 && skip.text_at("unless") == Some("named"));
    for skip in take_out(entry, "skip", is_named) {
        entry.insert("when_named".into(), skip.at("because").ok_or("skip: missing field `because`")?.clone());
    }
    visit_maps(entry, "cases", &mut |case| {
        let maps = take_out(case, "omit", |item| matches!(item, Tree::Map(_)));
        let owners: Map = maps.into_iter().filter_map(Tree::into_map).flatten().collect();
        case.extend((!owners.is_empty()).then(|| ("elsewhere".into(), Tree::Map(owners))));
    });
    visit_maps(entry, "managed", &mut |managed| {
        let aliases = take_out(managed, "forms", |form| matches!(form, Tree::Text(_)));
        managed.extend((!aliases.is_empty()).then(|| ("aliases".into(), Tree::List(aliases))));
    });
    Ok(())
}

impl Spelling {
    /// Respells one section. Calls that name no service get `service`.
    pub fn respell(&self, section: &mut Map, service: Option<&str>) -> Result<(), String> {
        for path in self.lists.split(' ') {
            visit(section, path, &mut |list| {
                if matches!(list, Tree::Map(_) | Tree::Text(_)) {
                    *list = Tree::List(vec![list.clone()]);
                }
            });
        }
        let first: Map = self.settings.split(' ').filter_map(|key| section.shift_remove_entry(key)).collect();
        if !first.is_empty()
            && let Tree::List(cases) = section.entry("cases".into()).or_insert(Tree::List(Vec::new()))
        {
            cases.insert(0, Tree::Map(first));
        }
        self.refuse_retired(section)?;
        for path in self.fetches.split(' ') {
            visit(section, path, &mut |fetches| {
                // The texts of `each` are values, and no calls.
                for fetch in items(fetches).iter_mut().filter(|_| !path.ends_with("each")) {
                    if let Tree::Text(_) = fetch {
                        *fetch = Tree::Map([("call".into(), fetch.clone())].into());
                    }
                }
            });
            visit(section, &format!("{path}.call"), &mut |call| qualify(call, service));
        }
        visit_maps(section, "cases.download", &mut |download| {
            let mut url = std::mem::take(download);
            for (key, long) in [("as", "argument"), ("type", "extension")] {
                download.extend(url.shift_remove(key).map(|value| (long.into(), value)));
            }
            download.insert("url".into(), Tree::Map(url));
        });
        let mut outcome = Ok(());
        for values in self.merged.chunk_by(|one, next| one.0 == next.0) {
            let (within, key) = values[0].0.rsplit_once('.').unwrap_or(("", values[0].0));
            visit_maps(section, within, &mut |map| {
                if split(map, key, values).is_none() {
                    let known = values.iter().map(|row| row.1).collect::<Vec<_>>().join(", ");
                    let path = values[0].0.trim_start_matches("cases.");
                    outcome = Err(format!("{}{path}: it has a value other than {known}", self.prefix));
                }
            });
        }
        outcome
    }

    fn refuse_retired(&self, section: &mut Map) -> Result<(), String> {
        let retired = self.retired.iter().flat_map(|&(old, new)| old.split(' ').map(move |old| (old.to_owned(), new)));
        let merged = self.merged.iter().map(|&(path, _, long)| {
            let key = path.rsplit('.').next().unwrap_or(path);
            (format!("{}{long}", &path[..path.len() - key.len()]), key)
        });
        for (old, new) in retired.chain(merged) {
            let mut is_used = false;
            visit(section, &old, &mut |_| is_used = true);
            if is_used {
                return Err(format!("{}{old}: version {VERSION} has `{new}` in its place", self.prefix));
            }
        }
        Ok(())
    }
}

/// `key: VALUE` sets that value's flag, and `key: {NAME: VALUE}` adds the name to its list. Other items of a list stay.
fn split(map: &mut Map, key: &str, values: &[(&str, &str, &str)]) -> Option<()> {
    let long = |value: &Tree| values.iter().find(|row| Some(row.1) == value.text()).map(|row| row.2);
    if let Some(value @ Tree::Text(_)) = map.get(key) {
        map.insert(long(value)?.into(), Tree::Flag(true));
        map.shift_remove(key);
    }
    let maps = take_out(map, key, |item| matches!(item, Tree::Map(_)));
    for (name, value) in maps.into_iter().filter_map(Tree::into_map).flatten() {
        let long = long(&value)?;
        let (within, list) = match long.split_once('.') {
            Some((outer, list)) => (map.entry(outer.into()).or_insert(Tree::Map(Map::new())).map_mut()?, list),
            None => (&mut *map, long),
        };
        if let Tree::List(names) = within.entry(list.into()).or_insert(Tree::List(Vec::new())) {
            names.push(name.into());
        }
    }
    Some(())
}

/// Takes some items out of the list at `key`. A single one needs no list, and a list that is left empty goes.
fn take_out(map: &mut Map, key: &str, is_taken: impl Fn(&Tree) -> bool) -> Vec<Tree> {
    let all = map.get_mut(key).map(items).unwrap_or_default();
    let (taken, left): (Vec<_>, Vec<_>) = all.iter().cloned().partition(is_taken);
    if left.is_empty() {
        map.shift_remove(key);
    } else if !taken.is_empty() {
        map.insert(key.into(), Tree::List(left));
    }
    taken
}

fn qualify(call: &mut Tree, service: Option<&str>) {
    if let (Tree::Text(call), Some(service)) = (call, service)
        && !call.contains(':')
    {
        *call = format!("{service}:{call}");
    }
}
