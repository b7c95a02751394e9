//! Folding never offers an edit that would do nothing, and keeps what guards and explains a resource.

use serde_json::{Value as Json, json};
use unclick_graph::{Modules, Options};
use unclick_model::program::{Program, ResourceBlock};
use unclick_model::{Expr, Ignored, Resent, Resource, Root, Step};

use crate::cloud::Cloud;

/// `store-dev` and `store-prod`. `change` gets each one's app, with its number.
fn built(modules: Modules, arguments: impl Fn(usize) -> Json, change: impl Fn(usize, &mut Resource)) -> Program {
    let mut cloud = Cloud::default();
    let stages = if modules == Modules::Single { &["dev"][..] } else { &["dev", "prod"] };
    for (number, stage) in stages.iter().enumerate() {
        for (kind, name) in [("role", "worker"), ("queue", "jobs"), ("queue", "mail")] {
            cloud.add(kind, &format!("store-{stage}-{name}"), json!({}));
        }
        cloud.add("app", &format!("store-{stage}-web"), arguments(number));
    }
    cloud.build_with(&Options { modules, ..Options::default() }, |snapshot| {
        let apps = snapshot.resources.iter_mut().filter(|resource| resource.key.ty == "sky_app");
        apps.enumerate().for_each(|(number, app)| change(number, app));
    })
}

fn ignore_size(app: &mut Resource, does: bool) {
    app.ignored
        .extend(does.then(|| Ignored { paths: vec![Step::path("size")], because: "Scaling changes this.".into() }));
}

fn app_in_module(program: &Program) -> Option<&ResourceBlock> {
    program.modules["store"].resources.iter().find(|block| block.ty == "sky_app")
}

#[test]
fn an_ignored_value_is_a_variable_only_where_callers_differ_and_then_says_so() {
    let program = built(Modules::Shared, |number| json!({"size": number + 2}), |_, app| ignore_size(app, true));
    let variable = &program.modules["store"].variables[1];
    assert_eq!(variable.name, "initial_web_size");
    assert!(variable.description.contains("only at creation"));

    let size = |program: &Program| app_in_module(program).unwrap().body["size"].clone();
    let [ignored, free] = [true, false]
        .map(|is_ignored| built(Modules::Single, |_| json!({"size": 2}), |_, app| ignore_size(app, is_ignored)));
    assert_eq!((size(&ignored), size(&free)), (Expr::Number(2.into()), Root::Variable("web_size".into()).whole()));
}

#[test]
fn one_callers_controller_does_not_freeze_anothers_setting() {
    let only_in_prod = |number, app: &mut Resource| ignore_size(app, number == 1);
    let program = built(Modules::Shared, |_| json!({"size": 2}), only_in_prod);
    assert_eq!(app_in_module(&program), None);
    let ignored: Vec<usize> = program.roots[0].module.resources.iter().map(|block| block.ignored.len()).collect();
    assert_eq!(ignored, [0, 1]);
    assert!(app_in_module(&built(Modules::Shared, |_| json!({}), only_in_prod)).is_some());
}

#[test]
fn a_modules_guard_checks_each_callers_own_secret_and_checksum() {
    let guard = |number: usize, app: &mut Resource| {
        let login = vec!["login".to_owned()];
        app.resent =
            Some(Resent { holders: login.clone(), arguments: login, checksum: ["ab12", "cd34"][number].into() });
        app.comments.extend((number == 1).then(|| ("login".into(), "It is pinned.".into())));
    };
    let program = built(Modules::Shared, |_| json!({"login": {"$block": {"key": {"$unreadable": ""}}}}), guard);
    let app = app_in_module(&program).unwrap();
    let guard = app.guard.as_ref().unwrap();
    assert_eq!(guard.variables, [(app.body["login"].at("key").unwrap().clone(), Expr::text(""))]);
    assert_eq!(guard.checksum, Root::Variable("web_imported_checksum".into()).whole());
    let sums = program.roots[0].module.calls.iter().map(|call| call.arguments["web_imported_checksum"].as_text());
    assert_eq!(sums.flatten().collect::<Vec<_>>(), ["ab12", "cd34"]);
    assert_eq!(app.comments["login"], "For store_prod: It is pinned.");
}
