//! A secret goes to the secrets file, and nowhere else.

use unclick_template_sync::Synced;

use crate::{Case, results, values};

const SECRET: &str = "n3w-Secret";
const PATH: &str = "Api/Environment/Variables/DB_PASSWORD";

fn function(parameters: &str, value: &str) -> String {
    let variables = format!("      Environment:\n        Variables:\n          DB_PASSWORD: {value}\n");
    format!(
        "Parameters:\n  Stage: {{Type: String, Default: live}}\n{parameters}Resources:\n  Api:\n    Type: AWS::Lambda::Function\n    Properties:\n{variables}"
    )
}

fn rotated(case: Case, value: &str) -> Case {
    let mut case = case.set(PATH, value);
    case.live("Api").secrets.insert(value.to_owned());
    case
}

#[track_caller]
fn assert_hidden(synced: &Synced) {
    let shown = format!("{} {:?} {:?}", synced.code.template.source(), synced.code.values, synced.changes);
    assert!(!shown.contains(SECRET) && synced.changes.iter().all(|(change, _)| change.is_secret), "{shown}");
}

#[test]
fn a_literal_or_a_plain_parameter_gives_way_to_a_hidden_one() {
    let declared = "  ApiDbPassword:\n    Type: String\n    NoEcho: true\nResources";
    for old in ["old-Secret", "!Ref Stage"] {
        let synced = rotated(Case::new(&function("", old)), SECRET)
            .gives(&[(old, "!Ref ApiDbPassword"), ("Resources", declared)]);
        assert_hidden(&synced);
        assert_eq!(synced.code.secrets, values(&[("ApiDbPassword", SECRET)]));
        assert_eq!(synced.replaced_secrets.len(), 1);
    }
}

#[test]
fn a_hidden_parameter_is_updated_only_if_the_file_is_known_to_be_deployed() {
    for (value, live) in
        [("!Ref Password", SECRET.to_owned()), ("!Sub 'db://app:${Password}@host'", format!("db://app:{SECRET}@host"))]
    {
        let source = function("  Password: {Type: String, NoEcho: true}\n", value);
        let mut case = Case::deployed_with(&source, &[("Password", "old-Secret")], &[]).set(PATH, live);
        assert!(case.gives(&[]).changes.is_empty(), "a fresh clone has nothing to compare it with");
        case.code.secrets = values(&[("Password", "old-Secret")]);
        assert_eq!(results(&case.sync()), ["Api Environment.Variables.DB_PASSWORD Conflict"]);
        assert_hidden(&case.sync());
        case.has_these_secrets = true;
        let synced = case.gives(&[]);
        assert_hidden(&synced);
        assert_eq!(synced.code.secrets, values(&[("Password", SECRET)]));
    }
}

#[test]
fn a_text_around_a_secret_is_edited_unless_it_gains_another() {
    let source = function("  Password: {Type: String, NoEcho: true}\n", "!Sub 'db://app:${Password}@host'");
    let mut case = Case::deployed_with(&source, &[("Password", "old-Secret")], &[]);
    (case.code.secrets, case.has_these_secrets) = (values(&[("Password", "old-Secret")]), true);
    rotated(case.clone(), "db://app:old-Secret@other").gives(&[("@host", "@other")]);
    assert_hidden(&rotated(case, &format!("db://app:old-Secret@host?key={SECRET}")).sync());
}

#[test]
fn the_other_stacks_keep_their_own() {
    let synced = rotated(Case::new(&function("", "old-Secret")).shared_with("test", &[]), SECRET).sync();
    assert_hidden(&synced);
    assert!(
        synced.code.template.source().contains("DB_PASSWORD: !If [HasApiDbPassword, !Ref ApiDbPassword, old-Secret]")
    );
}

#[test]
fn a_mapping_takes_none() {
    let source = function("Mappings:\n  M: {live: {A: old-Secret}}\n", "!FindInMap [M, !Ref Stage, A]");
    let synced = rotated(Case::new(&source), SECRET).sync();
    assert_hidden(&synced);
    assert_eq!(results(&synced), ["Api Environment.Variables.DB_PASSWORD Written"]);
}
