//! A stack's drift as text and as JSON.

use std::fmt;

use serde_json::{Value as Json, json};

use super::{Compared, Difference, Drift};

impl Drift {
    /// The report that `stack drift --json` prints.
    pub fn json(&self) -> Json {
        json!({
            "version": 1,
            "stack": self.stack,
            "in_sync": !self.has_drifted() && self.is_complete(),
            "drifted": self.has_drifted(),
            "resources": self.resources,
            "unchecked": self.unchecked(),
            "notes": self.notes.iter().chain(&self.failures).collect::<Vec<_>>(),
            "nested": self.nested.iter().map(Self::json).collect::<Vec<_>>(),
        })
    }

    fn unchecked(&self) -> Vec<String> {
        let resources = self.resources.iter().filter(|resource| !resource.is_checked());
        resources
            .map(|resource| format!("{} ({})", resource.logical_id, resource.ty))
            .chain(self.failures.clone())
            .collect()
    }

    /// `is_clean` covers the nested stacks too, since a script may search the whole output for "no drift".
    fn print(&self, out: &mut fmt::Formatter<'_>, is_clean: bool) -> fmt::Result {
        let (stack, count) = (&self.stack, self.resources.len());
        let drifted: Vec<&Compared> = self.resources.iter().filter(|resource| resource.has_drifted()).collect();
        match drifted.len() {
            0 if is_clean => writeln!(out, "{stack}: no drift in {count} resource(s)")?,
            0 if self.has_drifted() => writeln!(out, "{stack}: a nested stack differs from its template")?,
            0 if self.is_complete() => writeln!(out, "{stack}: its {count} resource(s) are as in the template")?,
            0 => writeln!(out, "{stack}: not everything could be checked; the rest is as in the template")?,
            some => writeln!(out, "{stack}: {some} of {count} resource(s) differ from the template")?,
        }
        for Compared { logical_id, ty, status, differences, unmentioned, undeclared, .. } in drifted {
            writeln!(out, "\n{logical_id} ({ty}){}", if status == "DELETED" { " is deleted" } else { "" })?;
            for Difference { path, kind, expected, actual } in differences {
                match kind.as_str() {
                    "ADD" => writeln!(out, "  + {path}: {actual}")?,
                    "REMOVE" => writeln!(out, "  - {path}: {expected}")?,
                    _ => writeln!(out, "  ~ {path}: {expected} in the template, {actual} live")?,
                }
            }
            for setting in unmentioned {
                writeln!(out, "  ? {}: {} live, and not in the template", setting.path, setting.value)?;
            }
            for attachment in undeclared {
                writeln!(out, "  + {} {} is in no stack", attachment.ty, attachment.id)?;
            }
        }
        self.unchecked().iter().try_for_each(|what| writeln!(out, "not checked: {what}"))?;
        self.notes.iter().try_for_each(|note| writeln!(out, "note: {note}"))
    }
}

impl fmt::Display for Drift {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let has_notes = self.nested.iter().chain([self]).any(|drift| !drift.notes.is_empty());
        let is_clean = !self.has_drifted() && self.is_complete() && !has_notes;
        self.print(out, is_clean)?;
        self.nested.iter().try_for_each(|nested| writeln!(out).and_then(|()| nested.print(out, is_clean)))
    }
}
