//! Says what became of each difference.

use serde_json::Value as Json;
use unclick_changes::{Change, Kind, Resolution};
use unclick_cloudformation::Schema;
use unclick_template::UNKNOWN;

use crate::Site;
use crate::compare::{Difference, GONE, Verdict};
use crate::edit::{Candidate, Operation};
use crate::run::{Progress, Refusal, Syncer};
use crate::values::{Action, decoded, pair_name};

const MAY_REPLACE: &str = "Some edits of this property replace the resource, so read the change set.";

impl Syncer<'_> {
    pub fn left_as_it_is(
        &self,
        progress: &Progress,
        difference: &Difference,
        refusal: Option<&Refusal>,
    ) -> (Change, Site) {
        let (result, reason) = match &difference.verdict {
            Verdict::Drift => {
                (refusal.map_or(Resolution::Unproven, |why| why.result), refusal.map(|why| why.reason.clone()))
            }
            Verdict::CodeAhead => (Resolution::CodeAhead, None),
            Verdict::Conflict if difference.is_secret => {
                let reason =
                    "CloudFormation does not show the deployed value, so it is not known which side has changed.";
                (Resolution::Conflict, Some(reason.to_owned()))
            }
            Verdict::Conflict => (Resolution::Conflict, None),
            Verdict::Controlled(because) => (Resolution::Controlled, Some(because.clone())),
            Verdict::Replacing => {
                (Resolution::NotEditable, Some("A deployment of this edit would replace the resource.".to_owned()))
            }
        };
        let site = refusal.and_then(|why| why.site.clone());
        let site = site.unwrap_or_else(|| Site::Template(self.editor(progress, difference, None).path_in_text()));
        (Change { reason, ..change(difference, result) }, site)
    }
}

/// With a change for each difference that the edit has ended.
pub(crate) fn recorded(before: &Progress, mut after: Progress, candidate: &Candidate) -> Progress {
    let is_left =
        |one: &Difference| after.pending.get(&one.resource).is_some_and(|left| left.iter().any(|other| other.is(one)));
    let ended: Vec<&Difference> = before.pending.values().flatten().filter(|one| !is_left(one)).collect();
    let mut secrets = candidate.operations.iter().filter_map(|operation| match operation {
        Operation::GiveSecret(name, _) => {
            Some(format!("Give the parameter {name} from the secrets file at the next deployment."))
        }
        _ => None,
    });
    let reason = secrets.next().or_else(|| candidate.note.clone());
    for difference in ended {
        if difference.is_secret && matches!(difference.action, Action::Set(_)) {
            let old = difference.code.as_ref().and_then(Json::as_str);
            after.replaced_secrets.extend(old.map(str::to_owned).into_iter().chain(old.and_then(decoded)));
        }
        let ty = before.meaning.get(&difference.resource).and_then(|resource| resource["Type"].as_str());
        let is_risky = |(schema, name): (Schema, &String)| schema.is_conditionally_create_only(name);
        let warning =
            ty.and_then(Schema::of).zip(difference.names.first()).is_some_and(is_risky).then_some(MAY_REPLACE);
        let reason = reason.as_deref().into_iter().chain(warning).collect::<Vec<_>>().join(" ");
        let change =
            Change { reason: Some(reason).filter(|text| !text.is_empty()), ..change(difference, Resolution::Written) };
        after.written.push((change, candidate.site.clone()));
    }
    after
}

pub(crate) fn change(difference: &Difference, result: Resolution) -> Change {
    let shown = |value: Option<&Json>| {
        let value = value.filter(|_| !difference.is_secret)?;
        let value = if pair_name(value).is_some() { &value["Value"] } else { value };
        let script = value.as_str().and_then(decoded).filter(|plain| plain.contains('\n')).map(Json::from);
        let value = script.as_ref().unwrap_or(value);
        serde_json::from_str(&value.to_string().replace(UNKNOWN, "?").replace(GONE, "")).ok()
    };
    let (code, cloud): (Option<Json>, Option<Json>) =
        (shown(difference.code.as_ref()), shown(difference.action.value()));
    // Every scalar of a template is evaluated as text, and is shown as what the live one is.
    let typed = |code: Json| {
        let parsed = code.as_str().and_then(|text| serde_json::from_str::<Json>(text).ok());
        let is_alike = |parsed: &Json| {
            cloud.as_ref().is_some_and(|cloud| {
                cloud.is_number() && parsed.is_number() || cloud.is_boolean() && parsed.is_boolean()
            })
        };
        parsed.filter(is_alike).unwrap_or(code)
    };
    Change {
        setting: Some(difference.setting.join(".").replace(UNKNOWN, "?")),
        code: code.map(typed),
        cloud,
        is_secret: difference.is_secret,
        ..Change::new(&difference.resource, Kind::Changed, result)
    }
}
