//! Small programs to write.

use unclick_model::program::{Module, Program, RootModule, Source, Variable};
use unclick_model::{Body, Expr, ProviderBuild, Value};
use unclick_terraform::{Style, write};

/// A program with this one root module.
pub fn program(root: Module) -> Program {
    Program {
        provider: ProviderBuild { namespace: "acme".into(), name: "widget".into(), version: "1.0.0".into() },
        provider_arguments: Body::new(),
        account_check: None,
        aliases: [].into(),
        roots: vec![RootModule { module: root, ..RootModule::default() }],
        modules: [].into(),
        files: [].into(),
        leading_keys: vec!["name".into()],
        dialect: unclick_model::dialect::Dialect { tags: "tags".into(), ..Default::default() },
        region_argument: "region".into(),
        needed_to_plan: [].into(),
        outline: unclick_model::outline::Outline::default(),
        findings: Vec::new(),
    }
}

/// A variable of any type.
pub fn variable(name: &str, source: Source) -> Variable {
    Variable {
        name: name.into(),
        description: "A value.".into(),
        ty: "any".into(),
        sensitive: false,
        source,
        validation: None,
    }
}

/// A block's body with these members.
pub fn body<const N: usize>(members: [(&str, Expr); N]) -> Body {
    members.into_iter().map(|(name, expr)| (name.to_owned(), expr)).collect()
}

/// The expression for a JSON value.
pub fn literal(json: serde_json::Value) -> Expr {
    Expr::from(&Value::from(json))
}

/// Writes the program, and returns the text of one file.
pub fn file_text(program: &Program, path: &str) -> String {
    write(program, Style::default()).hcl().into_iter().find(|file| file.path == path).unwrap().text
}
