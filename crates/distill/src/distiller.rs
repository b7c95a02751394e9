//! Distils many resources, remembering the answer for each type and shape.

use std::collections::HashMap;
use std::sync::Arc;

use tokio::sync::{Mutex, OnceCell};
use unclick_model::{Block, Body, Ignored, Step};
use unclick_plugin::{Error, Object};

use crate::draft::{Choice, Draft, Shape};
use crate::search::{Outcome, Search};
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

type Remembered = Arc<OnceCell<Option<Choice>>>;

#[derive(Default)]
pub struct Distiller {
    choices: Mutex<HashMap<(String, Shape), Remembered>>,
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
        let search = Search { judge, ty, block, object, draft: &draft };
        let remembered = self.choices.lock().await.entry((ty.to_owned(), draft.shape())).or_default().clone();
        let mut own = None;
        let known =
            remembered.get_or_try_init(async || Ok::<_, Error>(shareable(own.insert(search.run().await?)))).await?;
        let outcome = match (own, known) {
            (Some(outcome), _) => outcome,
            (None, Some(choice)) if search.proves(choice).await? => {
                Outcome { choice: choice.clone(), unproven: None, refused: Vec::new() }
            }
            (None, _) => search.run().await?,
        };
        let ignored = explain_ignored(&draft, &outcome.choice, hints);
        Ok(Distilled {
            config: draft.body(&outcome.choice),
            ignored,
            unproven: outcome.unproven,
            refused: outcome.refused,
        })
    }
}

/// A choice that owes something to one resource's own values would make the output depend on which came first.
fn shareable(outcome: &Outcome) -> Option<Choice> {
    let general =
        outcome.unproven.is_none() && outcome.refused.is_empty() && outcome.choice.form.iter().all(|form| *form == 0);
    general.then(|| outcome.choice.clone())
}

fn explain_ignored(draft: &Draft, choice: &Choice, hints: &Hints) -> Vec<Ignored> {
    let is_moved =
        |path: &Vec<Step>| hints.moved.iter().flat_map(|moved| &moved.paths).any(|moved| path.starts_with(moved));
    let is_supplied = |path: &Vec<Step>| draft.nodes.iter().any(|node| node.supplied && node.location == *path);
    let mut paths: Vec<Vec<Step>> = choice.ignored.iter().filter(|path| !is_moved(path)).cloned().collect();
    paths.sort();
    let (supplied, unset) = paths.into_iter().partition(is_supplied);
    let own = [
        Ignored { paths: supplied, because: "An import cannot read this back, so the plan would set it again.".into() },
        Ignored { paths: unset, because: "An import leaves these unset, so the plan would add their defaults.".into() },
    ];
    hints.moved.iter().cloned().chain(own).filter(|ignored| !ignored.paths.is_empty()).collect()
}
