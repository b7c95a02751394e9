//! JSON documents that one side has as text, such as policies.

use serde_json::Value as Json;
use unclick_template::{Document, Edit};

use super::{Comparer, Difference, Place, Sides, Verdict};
use crate::values::{Action, Step, as_evaluated, literal};

pub(super) fn parsed(text: &str) -> Option<Json> {
    text.trim_start().starts_with('{').then(|| serde_json::from_str(text).ok())?
}

fn document(side: &Json) -> Option<Json> {
    if side.is_object() { Some(side.clone()) } else { parsed(side.as_str()?) }
}

impl Comparer<'_> {
    /// The code has the document itself, and the live side has it as text.
    pub(super) fn within_text(&self, at: &Place, sides: Sides, live: &Json) -> Vec<Difference> {
        let is_secret = sides.live.and_then(Json::as_str).is_some_and(|text| self.live.secrets.contains(text));
        let inside = Place { is_free: true, shape: None, ..at.clone() };
        let mut found = self.compare(&inside, Sides { live: Some(live), chosen: Some(live), ..sides });
        found.iter_mut().for_each(|difference| difference.is_secret |= is_secret);
        found
    }

    /// The code has it as text, which is one difference: to that text with the drift edited into it.
    pub(super) fn as_document(&self, at: &Place, sides: Sides, text: &str) -> Option<Vec<Difference>> {
        let (live, _) = document(sides.live?).zip(parsed(text))?;
        let Some(deployed) = sides.deployed.and_then(document).map(|deployed| as_evaluated(&deployed)) else {
            let is_same = self.agrees(at, sides.code, sides);
            return is_same.then(Vec::new);
        };
        let inside = Place { is_free: true, in_policy: at.in_policy, ..Place::default() };
        let differences = |code: &Document| {
            let code = as_evaluated(&code.root().json());
            let chosen = Some(&live);
            self.compare(&inside, Sides { code: Some(&code), deployed: Some(&deployed), live: chosen, chosen })
        };
        let mut code = Document::parse(text.to_owned()).ok()?;
        let found = differences(&code);
        let has = |verdict| found.iter().any(|difference| difference.verdict == verdict);
        let Some(verdict) =
            [Verdict::Conflict, Verdict::Drift, Verdict::CodeAhead].into_iter().find(|one| has(one.clone()))
        else {
            return Some(Vec::new());
        };
        for _ in 0..found.len() {
            if let Some(next) = differences(&code).iter().find(|difference| difference.verdict == Verdict::Drift) {
                code = edited(&code, next)?;
            }
        }
        let wanted = if verdict == Verdict::Drift { code.source().to_owned() } else { live.to_string() };
        Some(vec![self.with_verdict(at, sides, Action::Set(wanted.into()), verdict)])
    }
}

fn edited(code: &Document, Difference { path, action, .. }: &Difference) -> Option<Document> {
    let keys: Vec<String> = path.iter().map(Step::text).collect();
    let edited = match (action, path.last()?) {
        (Action::Insert(value), Step::Index(index)) => code.inserted(&keys[..keys.len() - 1], *index, &literal(value)),
        (Action::Set(value), _) if code.at(&keys).is_some() => code.replaced(&keys, &literal(value)),
        (Action::Set(value) | Action::Insert(value), _) => code.edited(&[Edit::Set(keys, literal(value))]),
        (Action::Remove, _) => code.without(&keys),
    };
    edited.ok()
}
