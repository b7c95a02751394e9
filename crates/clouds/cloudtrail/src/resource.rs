//! Whether an event is about a resource, and does not only refer to it or to another of the same name.

use std::sync::LazyLock;

use regex::Regex;
use unclick_changes::Change;

use crate::event::{Event, last_part, split};
use crate::fields::Field;
use crate::words::Words;

/// The Resource Groups Tagging API, which tags the resources of every service.
const TAGGING: &str = "tagging";
/// The words of a parameter that say only that it names something.
const NAMING: [&str; 7] = ["arn", "id", "identifier", "list", "name", "resource", "url"];
/// What an import id has between its parts.
const SEPARATORS: [char; 5] = ['/', ':', ',', '|', '_'];
/// The most that `LookupEvents` takes is 2,000, and some characters count twice.
const MAX_NAME_BYTES: usize = 1000;

static ASSIGNED_ID: LazyLock<Option<Regex>> = LazyLock::new(|| {
    Regex::new("^([a-z]+(-[a-z]+)*-([0-9a-f]{8}|[0-9a-f]{17})|[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12})$").ok()
});

/// What the catalogue knows of a resource's type.
#[derive(Clone, Default)]
pub struct ResourceType {
    /// Such as `aws_eip`.
    pub name: String,
    /// The first label of its events' source, such as `ec2`. None if the catalogue lacks the type.
    pub service: Option<String>,
    /// The operation that lists it and nothing else, such as `DescribeAddresses`, which has the API's word for it.
    pub listing: Option<String>,
}

pub(crate) struct Resource {
    service: Option<String>,
    /// All words for its type, and the last of each name for that.
    words: Words,
    heads: Words,
    id: String,
    /// Those that an event may list it by, the likeliest first.
    pub names: Vec<String>,
}

impl Resource {
    /// None if it has no name to go by.
    pub fn new(change: &Change, ty: &ResourceType) -> Option<Self> {
        let mut names: Vec<String> = Vec::new();
        for name in change.resource.iter().map(|key| &key.id).chain(&change.names) {
            if !name.is_empty() && name.len() <= MAX_NAME_BYTES && !names.contains(name) {
                names.push(name.clone());
            }
        }
        let id = names.first()?.clone();
        // Where AWS gives ids, names need not be unique. A part of an id is a name within some parent.
        let is_within_id = |name: &str| !is_locator(&id) && name != id && id.split(SEPARATORS).any(|part| part == name);
        let needs_unique = is_assigned(&id) || ty.service.is_none();
        // A name that is in neither its id nor its ARN is only a label, which another resource may have as its name.
        let spelt_out: Vec<String> = names.iter().filter(|name| is_locator(name) || **name == id).cloned().collect();
        let is_own = |name: &str| spelt_out.iter().any(|whole| has_part(whole, name));
        names.retain(|name| is_unique(name) || !needs_unique && !is_within_id(name) && is_own(name));
        names.sort_by_key(|name| name.starts_with("http"));
        let [own, listed] = [ty.name.as_str(), ty.listing.as_deref().map_or("", |name| split(name).1)].map(Words::of);
        let (heads, words) = (own.last().and(&listed.last()), own.and(&listed));
        (!names.is_empty()).then(|| Self { service: ty.service.clone(), words, heads, id, names })
    }

    /// Whether the event names it in the way that it would name what it acts on.
    pub fn is_named_by(&self, event: &Event) -> bool {
        let is_its_service = self.service.as_deref().is_none_or(|own| ["", own, TAGGING].contains(&&*event.service));
        if !is_its_service || self.has_namesake_in(event) {
            return false;
        }
        let is_mentioned = self.names.iter().any(|name| event.texts.contains(last_part(name)));
        is_mentioned && self.is_subject_of(event) || self.has_each_part_in(event)
    }

    fn is_subject_of(&self, event: &Event) -> bool {
        let in_request = || event.request.iter().filter(|field| self.is_name(field));
        // A rule names its own group at the top, and under the same key further down the group that it lets in.
        let is_outranked = |field: &Field| {
            event.request.iter().any(|other| other.key() == field.key() && other.path.len() < field.path.len())
        };
        if in_request().next().is_some() {
            return in_request().any(|field| !is_outranked(field) && self.is_named_at(field));
        }
        event.response.iter().any(|field| self.is_name(field) && self.is_named_at(field))
            || event.listed.iter().any(|listed| self.names.contains(listed))
    }

    /// Whether the field holds one of its names, or an ARN or a URL that ends in one.
    pub fn is_name(&self, field: &Field) -> bool {
        let Some(text) = &field.text else { return false };
        self.names.iter().any(|name| name == text || is_locator(text) && name == last_part(text))
    }

    /// Whether that is a place for such a resource's name, as `queueUrl` is for a queue's and a tag's value is not.
    fn is_named_at(&self, field: &Field) -> bool {
        if field.path.len() == 1 && field.text.as_deref().is_some_and(is_unique) {
            return true;
        }
        let mut words = field.path.iter().rev().map(|name| Words::of(name).without(&NAMING));
        words.find(|words| !words.is_empty()).is_none_or(|words| words.overlaps(&self.words))
    }

    /// Whether the event is about one of the same name elsewhere, such as in another cluster.
    fn has_namesake_in(&self, event: &Event) -> bool {
        let kind = |arn: &'_ str| arn.split('/').next().map(str::to_owned);
        self.names.iter().filter(|name| name.starts_with("arn:") && !event.texts.contains(*name)).any(|own| {
            event.texts.contains(last_part(own))
                && event.texts.iter().any(|text| last_part(text) == last_part(own) && kind(text) == kind(own))
        })
    }

    /// For an id that is made of several values, such as a role's name and a policy's.
    fn has_each_part_in(&self, event: &Event) -> bool {
        let has_all = |parts: &[&str]| parts.len() > 1 && parts.iter().all(|part| event.texts.contains(*part));
        let is_split_by = |separator: char| {
            self.id.split_once(separator).is_some_and(|(first, rest)| {
                event.texts.contains(first)
                    && (has_all(&[first, rest]) || has_all(&self.id.split(separator).collect::<Vec<_>>()))
            })
        };
        SEPARATORS.into_iter().any(is_split_by)
    }

    /// Whether the call has some word of the type, as `ModifyVpcAttribute` has for a VPC and `RunInstances` has not.
    pub fn is_akin_to(&self, event: &Event) -> bool {
        event.noun.overlaps(&self.words)
    }

    /// Whether the call can change any of its settings, as `SetQueueAttributes` can and `UpdateFunctionCode` cannot.
    pub fn is_updated_by(&self, event: &Event) -> bool {
        ["Modify", "Set", "Update"].contains(&split(&event.author.call).0)
            && event.noun.clone().without(&["attribute", "config"]).is_within(&self.words)
    }

    /// Whether the call is for this very type, and not for its parent's or a child's.
    pub fn is_type_of(&self, event: &Event) -> bool {
        let is_own_name = |field: &Field| self.is_name(field) && field.words.overlaps(&self.heads);
        !event.is_tagging
            && event.noun.is_within(&self.words)
            && (event.noun.overlaps(&self.heads) || event.request.iter().chain(&event.response).any(is_own_name))
    }
}

fn is_locator(text: &str) -> bool {
    ["arn:", "https://", "http://"].iter().any(|start| text.starts_with(start))
}

fn has_part(whole: &str, part: &str) -> bool {
    let is_edge = |next: Option<char>| next.is_none_or(|next| matches!(next, ':' | '/'));
    let stands_alone =
        |at: usize| is_edge(whole[..at].chars().next_back()) && is_edge(whole[at + part.len()..].chars().next());
    whole.match_indices(part).any(|(at, _)| stands_alone(at))
}

fn is_assigned(id: &str) -> bool {
    ASSIGNED_ID.as_ref().is_some_and(|pattern| pattern.is_match(id))
}

fn is_unique(name: &str) -> bool {
    is_locator(name) || is_assigned(name)
}
