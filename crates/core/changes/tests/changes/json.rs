//! The document for scripts.

use serde_json::Value as Json;
use unclick_changes::Mode;

use crate::outcomes::mixed;

#[test]
fn version_1_keeps_its_members() {
    let mut printed: Json = serde_json::from_str(&mixed().json(Mode::Check).unwrap()).unwrap();
    let mut expected: Json = serde_json::from_str(include_str!("../fixtures/v1/sync.json")).unwrap();
    // These two are for people, so their wording may change.
    assert_eq!(printed["markdown"].take(), mixed().markdown(Mode::Check));
    assert_eq!(printed["summary"].take(), mixed().summary(Mode::Check));
    assert!(expected["markdown"].take().is_string() && expected["summary"].take().is_string());
    assert_eq!(printed, expected);
}

#[test]
fn a_secret_is_named_without_its_value_in_every_form() {
    let outcome = mixed();
    for shown in [outcome.json(Mode::Write).unwrap(), outcome.markdown(Mode::Write), outcome.text(Mode::Write)] {
        assert!(shown.contains("tags.Token") && shown.contains("secrets.auto.tfvars"), "{shown}");
        assert!(!shown.contains("-word"), "{shown}");
    }
}
