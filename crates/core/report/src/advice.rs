//! What each outcome means, and what to do about it. Text between backticks is code.

use serde::Serialize;
use unclick_model::Kind;
use unclick_model::dialect::Wording;

use crate::Standing;

#[derive(Clone, Copy, Serialize)]
pub(crate) struct Advice<'a> {
    pub meaning: &'static str,
    pub next: &'a str,
}

pub(crate) fn for_standing(standing: Standing, wording: &Wording) -> Advice<'_> {
    let (meaning, next) = match standing {
        Standing::Proven => (
            "The provider planned this code against the live resource, and would change nothing.",
            "Run `unclick verify` on the folder, which has your own Terraform confirm it.",
        ),
        Standing::Unproven => return for_kind(Kind::Unproven, wording),
        Standing::Importable => (
            "CloudFormation can import it. It has no plan, so nothing proves the template beforehand.",
            "Run `unclick stack adopt` on the folder, which checks for drift after the import.",
        ),
        Standing::Unimportable => (
            "CloudFormation cannot import this type.",
            "Nothing. It is in the template under a condition that is false, for when you build afresh.",
        ),
    };
    Advice { meaning, next }
}

pub(crate) fn for_kind(kind: Kind, wording: &Wording) -> Advice<'_> {
    let (meaning, next) = match kind {
        Kind::Denied => (
            "A call was refused, so what it would have shown is missing from the code.",
            "Allow the call, then run the same command again.",
        ),
        Kind::Unreadable => (
            "A call or the provider failed, so this is missing from the code.",
            "Run the same command again. To do without it, use `--excludes`.",
        ),
        Kind::Unproven => (
            "A plan would change or refuse it, so its code is set aside in `unproven.tf.disabled`.",
            "Mend the block, move it and its import block to a `.tf` file, and run `unclick verify`.",
        ),
        Kind::Outdated => (
            "An earlier unclick scanned it, and its snapshot lacks what is needed for code that is safe to edit.",
            "Scan again, and generate into the same folder.",
        ),
        Kind::Skipped => (
            "Left out on purpose: a default, another owner's, data or a credential; or it was gone before it was read.",
            "Nothing, unless you want it and its reason names a flag.",
        ),
        Kind::Unavailable => (
            "The region lacks the operation, or the account has not enabled the service.",
            "Nothing, if you do not use that service here.",
        ),
        Kind::Unread => (
            "A value that is never returned, or is not at hand. The import leaves the live one alone.",
            "Supply it before you build afresh from this code.",
        ),
        Kind::Inexpressible => (
            "A setting or ordering that the code cannot express. The import leaves it alone.",
            "See to it yourself if you build afresh from this code.",
        ),
        Kind::Literal => {
            ("A reference that had to stay text.", "Keep that text in step if you rename or replace what it names.")
        }
        Kind::Uncovered => ("unclick has no entry for its type, or did not look for it.", "Write its code yourself."),
        Kind::Managed => ("Left out, because a state holds it already.", "Nothing."),
        Kind::Inline => (
            "Left out, because it belongs in a managed resource that lists such things itself.",
            "Add it to that resource's block, or the next apply there removes it.",
        ),
        Kind::Renamed => (
            "An address could not be as the name map or the selection has it.",
            "Do what its reason says before you apply.",
        ),
        Kind::Secret => (
            "A value that was taken out of the code. It is in a `secrets.*` file, which git ignores.",
            "If it is no secret, list its setting as `plain` under `[secrets]` in `unclick.toml`, and run again.",
        ),
        Kind::Recorded => (
            "The first plan shows an update that only records an argument in the state, or marks it as sensitive. No live value changes.",
            "Apply it with the imports. Later plans are empty.",
        ),
    };
    Advice { meaning, next: wording.advice.get(&kind).map_or(next, String::as_str) }
}
