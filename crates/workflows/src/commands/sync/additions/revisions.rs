//! Writes a new revision of a managed resource into the block that holds the old one.

use std::collections::BTreeMap;

use anyhow::Result;
use unclick_changes::{Change, Kind, Resolution};
use unclick_edit::{Cause, Editor, Sides, Wish, settable};
use unclick_graph::Revision;
use unclick_model::program::Import;
use unclick_model::rules::Revisions;
use unclick_model::{Block, Expr, Format, Scan, Value};
use unclick_scan::Cloud;
use unclick_verify::Action;

use super::{Connected, Request};
use crate::commands::sync::project::facts;
use crate::existing::new_resources;

const CODE_AHEAD: &str = "A new revision is in use, and the code was edited since the last apply.";
const NO_LABEL: &str = "A new revision is in use. Its block needs a new label for that, and other code may run it too.";

pub(super) struct NewRevisions {
    cloud: &'static dyn Cloud,
    all: Vec<NewRevision>,
}

struct NewRevision {
    /// To the address of the old one.
    import: Import,
    attributes: Value,
    schema: Block,
    rule: &'static Revisions,
    secrets: BTreeMap<String, String>,
}

impl NewRevisions {
    /// None unless one has taken a managed one's place.
    pub fn new(
        connected: &Connected,
        Scan { snapshot, secrets }: &Scan,
        found: &[Revision],
        home: &str,
    ) -> Result<Option<Self>> {
        let (cloud, mut all) = (connected.cloud(), Vec::new());
        let rules = cloud.rules(Format::Terraform);
        for Revision { key, of, .. } in found.iter().filter(|revision| revision.is_current) {
            let resource = snapshot.resources.iter().find(|resource| resource.key == *key);
            let rule = rules.types.get(&key.ty).and_then(|type_rules| type_rules.revision.as_ref());
            let (Some(resource), Some(rule), Some(schema)) = (resource, rule, snapshot.schemas.get(&key.ty)) else {
                continue;
            };
            let has_region = rules.has_region_argument(&snapshot.provider.version);
            all.push(NewRevision {
                import: Import::new(
                    of.clone(),
                    if has_region { rules.import_id(key, home) } else { key.id.clone() },
                    key.clone(),
                ),
                attributes: new_resources::attributes(resource, secrets)?,
                schema: schema.read()?.block,
                rule,
                secrets: secrets.values.get(&key.to_string()).cloned().unwrap_or_default(),
            });
        }
        Ok((!all.is_empty()).then_some(Self { cloud, all }))
    }

    pub fn write(&self, editor: &mut Editor, request: &Request) -> Vec<Change> {
        let (mut changes, mut by_block) = (Vec::new(), BTreeMap::<_, Vec<_>>::new());
        for new in self.all.iter().filter(|new| (request.is_named)(&new.import.to) && (request.is_kept)(&new.import.to))
        {
            let address = &new.import.to;
            let (Some(old), Some((folder, block))) =
                (request.before.resources.get(address), editor.declaration(address))
            else {
                continue;
            };
            let number = |attributes: &Value| Some(attributes.get(&new.rule.number).to_json());
            let change = Change {
                resource: Some(new.import.key.clone()),
                names: facts::names(&new.attributes, &address.ty, self.cloud.rules(Format::Terraform)),
                setting: Some(new.rule.number.clone()),
                code: number(&old.cloud),
                cloud: number(&new.attributes),
                place: (request.place)(editor.place(address, &[])),
                ..Change::new(address.to_string(), Kind::Changed, Resolution::Written)
            };
            if old.action == Action::Nothing {
                by_block.entry((folder.to_owned(), block)).or_default().push((new, &old.cloud, change));
            } else {
                changes.push(Change { result: Resolution::Conflict, reason: Some(CODE_AHEAD.to_owned()), ..change });
            }
        }
        for group in by_block.into_values() {
            let (mut edited, mut wishes) = (editor.clone(), Vec::new());
            for (new, old, _) in &group {
                new.secrets.iter().for_each(|(name, value)| {
                    edited.add_secret(&format!("{}_{name}", new.import.to.instance.label), value)
                });
                wishes.extend(new.wishes(&edited, old));
            }
            let [verdicts, _] = edited.apply(&wishes, &[]);
            let imports: Vec<_> = group.iter().map(|(new, ..)| (new.import.clone(), new.attributes.clone())).collect();
            let label = match verdicts.into_iter().find_map(|verdict| verdict.refusal) {
                Some(refusal) => {
                    Err(format!("A new revision is in use, and one of its settings cannot be written. {refusal}"))
                }
                None => edited.import_revisions(&imports).ok_or_else(|| NO_LABEL.to_owned()),
            };
            let (result, reason) = match label {
                Ok(label) => {
                    *editor = edited;
                    (
                        Resolution::Written,
                        format!(
                            "Its block is now called {label}, since an import needs an address that the state lacks."
                        ),
                    )
                }
                Err(reason) => (Resolution::NotEditable, reason),
            };
            changes.extend(group.into_iter().map(|(.., change)| Change {
                result,
                reason: Some(reason.clone()),
                ..change
            }));
        }
        changes
    }
}

impl NewRevision {
    /// The settings in which it differs from the old revision, which is what the code says.
    fn wishes(&self, editor: &Editor, old: &Value) -> Vec<Wish> {
        let address = &self.import.to;
        let written = editor.configuration(address).cloned().unwrap_or_default();
        let is_setting = |name: &String| {
            let is_derived = self.schema.attributes.get(name).is_some_and(|attribute| attribute.computed);
            !self.rule.kept.contains(name) && (!is_derived || written.at(name).is_some())
        };
        let [old, new] = [old, &self.attributes].map(|attributes| {
            Expr::Block(settable(attributes, &self.schema).into_iter().filter(|(name, _)| is_setting(name)).collect())
        });
        let found = Sides { written: &written, state: &old, cloud: &new, code: &old }.differences().into_iter();
        let wishes = found.filter_map(|difference| {
            let Cause::Cloud(value) = difference.cause else { return None };
            Some(Wish { address: address.clone(), path: difference.path, value })
        });
        wishes.collect()
    }
}
