//! Edits a text that `Fn::Sub` or `Fn::Join` puts together: in the one piece that has changed, or around its variables.

use unclick_cloudformation::Node;
use unclick_template::{Item, Kind, SubPiece, UNKNOWN, dynamic_references, mentions, sub_pieces};

use super::{Candidate, Candidates, Editor, Operation, obstacle};
use crate::compare::GONE;
use crate::parameters::is_no_echo;
use crate::values::{Action, below};

/// A shorter value could stand anywhere by chance.
const SHORTEST_VARIABLE: usize = 3;

struct Piece<'t> {
    value: String,
    source: Source<'t>,
}

enum Source<'t> {
    /// With its text in the pattern.
    Literal(&'t str),
    /// A name in the pattern, with its path if the function itself defines it.
    Variable(String, Option<Vec<String>>),
    /// An element of the list that is joined.
    Element(Vec<String>),
}

impl Editor<'_> {
    pub(super) fn of_pieces(&self, at: &[String], function: &str, argument: &Item, wanted: &str) -> Candidates {
        let (template, inner) = (&self.code.template, below(at, &[function]));
        let pieces = match (function, argument.as_list()) {
            ("Fn::Sub", [pattern, bound @ ..]) => {
                self.of_pattern(&inner, pattern.text().unwrap_or_default(), bound.first())
            }
            (_, [glue, list]) if matches!(list.kind, Kind::List(_)) => self.of_list(&inner, glue, list),
            (_, [glue, list]) => {
                let parts = wanted.split(glue.text().unwrap_or(",")).collect();
                return self.within(&below(&inner, &["1"]), list, &[], &Action::Set(parts));
            }
            _ => return Ok(Vec::new()),
        };
        if crate::values::texts(&argument.json()).iter().any(|text| dynamic_references(text).next().is_some()) {
            return Err(obstacle("It comes from a dynamic reference, so change the value that this names.", at));
        }
        if pieces.iter().any(|piece| piece.value.contains(UNKNOWN)) {
            return Err(obstacle("A part of it is not known before a deployment.", at));
        }
        let mut found = Vec::new();
        for (index, piece) in pieces.iter().enumerate() {
            let [before, after] = [&pieces[..index], &pieces[index + 1..]]
                .map(|others| others.iter().map(|other| other.value.as_str()).collect::<String>());
            let Some(new) = wanted.strip_prefix(&before).and_then(|rest| rest.strip_suffix(&after)) else { continue };
            // What was put before or after a variable is no new value for it.
            let is_beside =
                |rest: &str| !rest.starts_with(char::is_alphanumeric) || !rest.ends_with(char::is_alphanumeric);
            let is_kept = new.strip_prefix(&piece.value).or(new.strip_suffix(&piece.value)).is_some_and(is_beside);
            match &piece.source {
                Source::Variable(..) if is_kept && !piece.value.is_empty() => {}
                Source::Variable(name, None) => found.extend(self.of_parameter(name, &new.into())?),
                Source::Variable(_, Some(path)) | Source::Element(path) => {
                    let item = template.at(path).filter(|item| !is_kept || item.call().is_none());
                    found.extend(
                        item.map_or(Ok(Vec::new()), |item| self.within(path, item, &[], &Action::Set(new.into())))?,
                    );
                }
                Source::Literal(_) => {}
            }
        }
        if function == "Fn::Sub" {
            found.extend(self.with_new_pattern(at, argument, &pieces, wanted));
        }
        Ok(found)
    }

    fn of_pattern<'t>(&self, at: &[String], pattern: &'t str, bound: Option<&Item>) -> Vec<Piece<'t>> {
        let piece = |piece| match piece {
            SubPiece::Text(text) => Piece { value: text.replace("${!", "${"), source: Source::Literal(text) },
            SubPiece::Name(name, attribute) => {
                let name = [name, attribute].concat();
                let own = bound.and_then(|bound| bound.get(&name));
                let value = own.map_or_else(|| self.scope.values.get(&name).cloned(), |own| self.text_of(own));
                let path = own.map(|_| below(at, &["1", &name]));
                Piece { value: value.unwrap_or_else(|| UNKNOWN.to_owned()), source: Source::Variable(name, path) }
            }
        };
        sub_pieces(pattern).into_iter().map(piece).collect()
    }

    fn of_list<'t>(&self, at: &[String], glue: &'t Item, list: &Item) -> Vec<Piece<'t>> {
        let glue = glue.text().unwrap_or_default();
        let present = list.as_list().iter().enumerate().filter(|(_, item)| !self.evaluate(item).is_null());
        let pieces = present.flat_map(|(index, item)| {
            let value = self.text_of(item).unwrap_or_else(|| UNKNOWN.to_owned());
            let element = Piece { value, source: Source::Element(below(at, &["1", &index.to_string()])) };
            [Piece { value: glue.to_owned(), source: Source::Literal(glue) }, element]
        });
        pieces.skip(1).collect()
    }

    fn text_of(&self, item: &Item) -> Option<String> {
        self.evaluate(item).as_str().map(str::to_owned)
    }

    /// None if no variable would be left, or a secret would be in the pattern.
    fn with_new_pattern(&self, at: &[String], argument: &Item, pieces: &[Piece], wanted: &str) -> Option<Candidate> {
        let (pattern, kept) = pattern(pieces, wanted);
        let is_secret = |name: &&str| self.code.template.declared("Parameters", name).is_some_and(is_no_echo);
        let secrets: Vec<&str> = pieces.iter().filter_map(Piece::variable).filter(is_secret).collect();
        let keeps_secrets = !secrets.is_empty()
            && secrets.iter().all(|name| kept.contains(name))
            && !self.stack.account.holds_secret(&pattern);
        let bound = argument.as_list().get(1).map_or(&[][..], Item::entries);
        let has_unused = bound.iter().any(|entry| !kept.contains(&entry.key.as_str()));
        let names_deleted = |name: &&str| {
            let own = bound.iter().filter(|entry| entry.key == **name).flat_map(|entry| mentions(&entry.value));
            own.chain(name.split('.').next()).any(|name| self.unusable.contains(name))
        };
        if kept.is_empty()
            || has_unused
            || self.difference.is_secret && !keeps_secrets
            || kept.iter().any(names_deleted)
        {
            return None;
        }
        let path = below(at, if matches!(argument.kind, Kind::List(_)) { &["Fn::Sub", "0"] } else { &["Fn::Sub"] });
        let edit = Candidate::at(at, vec![Operation::Set(path.clone(), Node::text(&pattern))]);
        // A short form whose text cannot be replaced on its own, as where one line becomes several.
        let whole = Candidate::at(at, vec![Operation::Set(at.to_vec(), Node::call("Sub", Node::text(&pattern)))]);
        Some(if bound.is_empty() && self.code.template.replaced(&path, &Node::text(pattern)).is_err() {
            whole
        } else {
            edit
        })
    }
}

impl Piece<'_> {
    fn variable(&self) -> Option<&str> {
        if let Source::Variable(name, _) = &self.source { Some(name) } else { None }
    }

    fn written(&self) -> String {
        match &self.source {
            Source::Literal(text) => (*text).to_owned(),
            _ => format!("${{{}}}", self.variable().unwrap_or_default()),
        }
    }
}

/// The pattern that gives `wanted`, and the variables in it. The pieces at both ends stay as they are, and between them
/// a variable stays where its value still stands as whole words.
fn pattern<'p>(mut pieces: &'p [Piece], mut wanted: &str) -> (String, Vec<&'p str>) {
    let is_word = |c: Option<char>| c.is_some_and(char::is_alphanumeric);
    let (mut start, mut end): (Vec<&Piece>, Vec<&Piece>) = (Vec::new(), Vec::new());
    while let Some((first, rest)) = pieces.split_first()
        && let Some(after) = wanted.strip_prefix(&first.value)
        && (first.variable().is_none()
            || !is_word(after.chars().next())
            || rest.first().is_some_and(|next| is_word(next.value.chars().next())))
    {
        (pieces, wanted) = (rest, after);
        start.push(first);
    }
    while let Some((last, rest)) = pieces.split_last()
        && let Some(before) = wanted.strip_suffix(&last.value)
        && (last.variable().is_none()
            || !is_word(before.chars().next_back())
            || rest.last().is_some_and(|next| is_word(next.value.chars().next_back())))
    {
        (pieces, wanted) = (rest, before);
        end.insert(0, last);
    }
    let mut text: String = start.iter().map(|piece| piece.written()).collect();
    for piece in pieces.iter().filter(|piece| piece.variable().is_some() && !piece.value.contains(GONE)) {
        let stands_alone = |(at, _): &(usize, &str)| {
            !is_word(wanted[..*at].chars().next_back()) && !is_word(wanted[at + piece.value.len()..].chars().next())
        };
        let found = wanted.match_indices(&piece.value).find(stands_alone);
        if let Some((at, _)) = found.filter(|_| piece.value.len() >= SHORTEST_VARIABLE) {
            text.extend([wanted[..at].replace("${", "${!"), piece.written()]);
            wanted = &wanted[at + piece.value.len()..];
            start.push(piece);
        }
    }
    text.push_str(&wanted.replace("${", "${!"));
    text.extend(end.iter().map(|piece| piece.written()));
    (text, start.into_iter().chain(end).filter_map(Piece::variable).collect())
}
