//! Distils many resources, remembering the answer for each type and shape.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use tokio::sync::{Mutex, OnceCell};
use unclick_model::{Block, Body, Ignored, Step};
use unclick_plugin::{Error, Object};

use crate::draft::{Choice, Draft, Node, Shape};
use crate::hints::lists;
use crate::search::{Outcome, Search};
use crate::text::parse_json;
use crate::{Hints, Judge};

#[derive(Debug)]
pub struct Distilled {
    pub config: Body,
    pub ignored: Vec<Ignored>,
    /// Why the provider refuses the configuration, or would change something.
    pub unproven: Option<String>,
    /// Live settings that had to be left out, by path, with the provider's reason.
    pub refused: Vec<(String, String)>,
}

#[derive(Default)]
struct Remembered {
    first: OnceCell<()>,
    choice: OnceLock<Choice>,
}

impl Remembered {
    async fn search(&self, search: &Search<'_, impl Judge>) -> Result<Outcome, Error> {
        let outcome = search.run().await?;
        if is_shareable(search.draft, &outcome) {
            self.choice.get_or_init(|| outcome.choice.clone());
        }
        Ok(outcome)
    }
}

#[derive(Default)]
pub struct Distiller {
    choices: Mutex<HashMap<(String, Shape), Arc<Remembered>>>,
}

impl Distiller {
    /// Fails only if the provider does. A configuration that it will not accept comes back unproven.
    pub async fn distill(
        &self,
        judge: &impl Judge,
        ty: &str,
        block: &Block,
        object: &Object,
        hints: &Hints,
    ) -> Result<Distilled, Error> {
        let draft = Draft::new(block, &object.state, hints);
        let search = Search { judge, ty, block, object, draft: &draft, hints };
        let remembered = self.choices.lock().await.entry((ty.to_owned(), draft.shape())).or_default().clone();
        // The first of a shape searches while the others wait. If it has nothing to share, they all search at once.
        let mut own = None;
        remembered
            .first
            .get_or_try_init(async || remembered.search(&search).await.map(|found| own = Some(found)))
            .await?;
        let outcome = match (own, remembered.choice.get()) {
            (Some(outcome), _) => outcome,
            (None, Some(choice)) if search.proves(choice).await? => {
                Outcome { choice: choice.clone(), unproven: None, refused: Vec::new() }
            }
            (None, _) => remembered.search(&search).await?,
        };
        let ignored = explain_ignored(&draft, &outcome, hints);
        Ok(Distilled {
            config: draft.body(&outcome.choice),
            ignored,
            unproven: outcome.unproven,
            refused: outcome.refused,
        })
    }
}

/// A choice that owes something to one resource's own values would make the output depend on which came first.
fn is_shareable(draft: &Draft, outcome: &Outcome) -> bool {
    let (first, choice) = (draft.first_choice(), &outcome.choice);
    let put_back = |at: usize| draft.is_written(choice, at) && !draft.is_written(&first, at);
    let particular = (0..draft.nodes.len()).any(|at| put_back(at) && draft.nodes[at].is_particular());
    outcome.unproven.is_none() && outcome.refused.is_empty() && choice.form == first.form && !particular
}

fn explain_ignored(draft: &Draft, outcome: &Outcome, hints: &Hints) -> Vec<Ignored> {
    let is_moved =
        |path: &Vec<Step>| hints.moved.iter().flat_map(|moved| &moved.paths).any(|moved| path.starts_with(moved));
    let node_at = |path: &Vec<Step>| draft.nodes.iter().find(|node| node.location == *path);
    let is_refused = |node: &Node| outcome.refused.iter().any(|(path, _)| *path == node.path.join("."));
    let is_unread = |node: &Node| node.supplied || (!node.value.is_zero() && lists(&hints.omit, &node.path));
    let mut paths: Vec<Vec<Step>> = outcome.choice.ignored.iter().filter(|path| !is_moved(path)).cloned().collect();
    paths.sort();
    let (refused, paths): (_, Vec<_>) = paths.into_iter().partition(|path| node_at(path).is_some_and(is_refused));
    let holds_unread =
        |path: &Vec<Step>| draft.nodes.iter().any(|node| node.supplied && node.location.starts_with(path));
    let (unread, paths): (_, Vec<_>) =
        paths.into_iter().partition(|path| node_at(path).is_some_and(is_unread) || holds_unread(path));
    let is_json = |node: &Node| node.value.as_str().and_then(parse_json).is_some();
    let (respelt, unset) = paths.into_iter().partition(|path| node_at(path).is_some_and(is_json));
    let own = [
        Ignored { paths: refused, because: "The provider refuses the live value, so the plan would reset it.".into() },
        Ignored { paths: unread, because: "An import cannot read this back, so the plan would set it again.".into() },
        Ignored {
            paths: respelt,
            because: "The plan would only reformat this. Remove it here before you edit it.".into(),
        },
        Ignored { paths: unset, because: "An import leaves these unset, so the plan would add their defaults.".into() },
    ];
    hints.moved.iter().cloned().chain(own).filter(|ignored| !ignored.paths.is_empty()).collect()
}
