//! What existing projects need: moves, further providers, files that join a root module, and bare blocks.

use unclick_model::program::{Alias, Import, Module, Program, ResourceBlock, Source};
use unclick_model::{Expr, Key, Root};
use unclick_terraform::{Style, write, write_addition, write_blocks};

use crate::programs::{body, file_text, program, variable};

/// One box in another region, which has had two other addresses.
fn box_in_other_region() -> Program {
    let provider = Root::Resource { ty: "widget".into(), label: "south".into() }.whole();
    let block = ResourceBlock {
        ty: "widget_box".into(),
        label: "new".into(),
        file: "boxes".into(),
        body: body([("name", Expr::text("far")), ("provider", provider)]),
        ..ResourceBlock::default()
    };
    let variables = vec![variable("size", Source::Given(Expr::text("small")))];
    let mut program = program(Module { resources: vec![block], variables, ..Module::default() });
    program.aliases.insert("south".into(), Alias { region: Some("south".into()), lacks_default_tags: false });
    let key = Key { ty: "widget_box".into(), region: Some("south".into()), id: "box-1".into() };
    program.roots[0].imports.push(Import {
        alias: Some("south".into()),
        earlier: ["widget_box.oldest", "widget_box.old"].map(|address| address.parse().unwrap()).into(),
        ..Import::new("widget_box.new".parse().unwrap(), "box-1".into(), key)
    });
    program
}

const BOX: &str = "resource \"widget_box\" \"new\" {\n  provider = widget.south\n\n  name = \"far\"\n}\n";
const SOUTH: &str = "provider \"widget\" {\n  alias  = \"south\"\n  region = \"south\"\n}\n";

#[test]
fn the_provider_is_declared_and_comes_first_in_its_block() {
    assert_eq!(file_text(&box_in_other_region(), "boxes.tf"), BOX);
    assert!(file_text(&box_in_other_region(), "versions.tf").ends_with(SOUTH));
}

#[test]
fn moves_form_a_chain() {
    let text = file_text(&box_in_other_region(), "moved.tf");
    let ends: Vec<&str> = text.lines().filter_map(|line| Some(line.split_once("= widget_box.")?.1)).collect();
    assert_eq!(ends, ["oldest", "old", "old", "new"]);
}

#[test]
fn an_addition_has_nothing_that_the_project_has_already() {
    let paths: Vec<String> =
        write_addition(&box_in_other_region(), Style::default()).hcl().into_iter().map(|file| file.path).collect();
    assert_eq!(paths, ["boxes.tf", "imported.auto.tfvars", "imports.tf", "moved.tf", "variables.tf"]);
}

#[test]
fn a_state_takes_the_place_of_import_blocks() {
    let files = write(&box_in_other_region(), Style { has_state: true, is_compact: true }).hcl();
    assert!(files.iter().all(|file| !file.text.contains("import {")));
    assert!(files.iter().any(|file| file.path == "resources.tf" && file.text == BOX));
}

#[test]
fn bare_blocks_comment_out_what_is_unproven() {
    let mut program = box_in_other_region();
    assert!(write_blocks(&program).starts_with(SOUTH) && write_blocks(&program).ends_with(BOX));
    program.roots[0].module.resources[0].unproven = Some("it would change".into());
    let text = write_blocks(&program);
    let (_, block) = text.split_once("# Unproven: it would change\n").unwrap();
    assert_eq!(block.lines().filter(|line| line.starts_with('#')).count(), BOX.lines().count());
}
