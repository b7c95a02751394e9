//! Code that joins an existing root module.

use std::collections::BTreeSet;

use fastrand::Rng;
use serde_json::json;
use unclick_graph::{Existing, Host, Modules, Options, Pin};
use unclick_model::program::{Import, Module, Program};
use unclick_model::{Address, Expr, Instance, Reference, Root, Step};

use crate::cloud::{ACCOUNT, Cloud, Thing, address, references_in};
use crate::estates;
use crate::evaluator::{Evaluated, evaluate, evaluate_in};
use crate::properties::assert_same_values;

fn host() -> Host {
    Host { region: "north".into(), ..Host::default() }
}

/// Makes the thing the host's, so that it is not imported.
fn manage<'h>(host: &'h mut Host, cloud: &mut Cloud, thing: &Thing, address: &str) -> &'h mut Existing {
    let address: Address = address.parse().unwrap();
    host.resources.extend(address.calls.is_empty().then(|| (address.ty.clone(), address.instance.label.clone())));
    host.objects.push(Existing {
        handle: None,
        group: None,
        written: None,
        key: thing.key(),
        parent: thing.parent.clone().map(|(ty, id)| unclick_model::Key { ty, region: None, id }),
        state: serde_json::from_value(thing.whole_state()).unwrap(),
        address,
        is_hosts: true,
        is_deferred: false,
        outputs: [].into(),
    });
    cloud.things.retain(|other| other.id != thing.id);
    cloud.around.push(thing.clone());
    host.objects.last_mut().unwrap()
}

fn output(call: &str, name: &str) -> Reference {
    Reference { root: Root::Module(call.into()), path: vec![Step::Attribute(name.into())] }
}

/// Checks that the code keeps every value, and declares nothing that the host does.
fn append(host: &Host, cloud: &Cloud, context: &str) -> (Program, Evaluated) {
    let program = cloud.build(&Options { host: Some(host.clone()), ..Options::default() });
    let Module { resources, data, variables, locals, calls, .. } = &program.roots[0].module;
    assert!(program.roots.len() == 1 && program.modules.is_empty() && calls.is_empty(), "{context}");
    assert!(
        resources.iter().all(|block| !host.resources.contains(&(block.ty.clone(), block.label.clone()))),
        "{context}"
    );
    assert!(data.iter().all(|block| !host.data.contains(&(block.ty.clone(), block.label.clone()))), "{context}");
    assert!(variables.iter().all(|variable| !host.variables.contains(&variable.name)), "{context}");
    assert!(locals.keys().all(|name| !host.locals.contains(name)), "{context}");
    let evaluated = evaluate_in(host, cloud, &program);
    assert_same_values(cloud, &evaluated, context);
    (program, evaluated)
}

/// What an argument of the thing refers to.
fn references(program: &Program, thing: &Thing, argument: &str) -> Vec<String> {
    let wanted = address(program, thing);
    let block =
        program.roots[0].module.resources.iter().find(|block| format!("{}.{}", block.ty, block.label) == wanted);
    references_in(&block.unwrap().body[argument])
}

#[test]
fn what_is_in_the_root_goes_by_its_real_address() {
    let (mut cloud, mut host) = (Cloud::default(), host());
    let [one, two] = ["one", "two"].map(|name| cloud.add("subnet", name, json!({})));
    let role = cloud.add("role", "worker", json!({}));
    manage(&mut host, &mut cloud, &one, "sky_subnet.counted[0]");
    manage(&mut host, &mut cloud, &two, r#"sky_subnet.keyed["a.b"]"#);
    manage(&mut host, &mut cloud, &role, "sky_role.this");
    let policy = json!({"$json": {"on": format!("only {}!", role.arn)}});
    let app = cloud.add("app", "web", json!({"subnets": [one.id, two.id], "role": "worker", "policy": policy}));

    let (program, _) = append(&host, &cloud, "root");
    assert_eq!(references(&program, &app, "subnets"), ["sky_subnet.counted[0].id", r#"sky_subnet.keyed["a.b"].id"#]);
    assert_eq!(references(&program, &app, "role"), ["sky_role.this.name"]);
    assert_eq!(references(&program, &app, "policy"), ["sky_role.this.arn"]);
    let module = &program.roots[0].module;
    assert!(module.data.is_empty() && module.variables.is_empty() && program.findings.is_empty(), "{program:?}");
}

#[test]
fn what_is_in_a_module_goes_by_an_output_else_a_data_source_else_a_variable() {
    let (mut cloud, mut host) = (Cloud::default(), host());
    let [shown, hidden, far] = ["shown", "hidden", "far"].map(|name| cloud.add("net", name, json!({})));
    let twins = [(); 2].map(|()| cloud.add("net", "twin", json!({})));
    manage(&mut host, &mut cloud, &shown, "module.core.sky_net.this[0]")
        .outputs
        .insert("id".into(), output("core", "net"));
    manage(&mut host, &mut cloud, &hidden, "module.edge.sky_net.this");
    manage(&mut host, &mut cloud, &far, "sky_net.far").is_hosts = false;
    manage(&mut host, &mut cloud, &twins[0], "module.left.sky_net.this");
    manage(&mut host, &mut cloud, &twins[1], "module.right.sky_net.this");
    let nets = json!([shown.id, hidden.id, hidden.arn, far.id, twins[0].id]);
    let app = cloud.add("app", "web", json!({"nets": nets}));

    let (program, _) = append(&host, &cloud, "modules");
    assert_eq!(
        references(&program, &app, "nets"),
        ["module.core.net", "data.sky_net.edge.id", "var.edge_net_arn", "data.sky_net.far.id", "var.left_net_id"]
    );
    assert_eq!(program.roots[0].module.data.len(), 2);
}

#[test]
fn an_output_of_a_whole_resource_gives_each_attribute() {
    let (mut cloud, mut host) = (Cloud::default(), host());
    let net = cloud.add("net", "core", json!({}));
    manage(&mut host, &mut cloud, &net, "module.core.sky_net.this")
        .outputs
        .insert(String::new(), output("core", "net"));
    let app = cloud.add("app", "web", json!({"nets": [net.arn]}));

    let program = cloud.build(&Options { host: Some(host), ..Options::default() });
    assert_eq!(references(&program, &app, "nets"), ["module.core.net.arn"]);
}

#[test]
fn the_hosts_own_object_wins_over_another_projects_and_a_borrowed_arn_names_nothing() {
    let (mut cloud, mut host) = (Cloud::default(), host());
    let role = cloud.add("role", "worker", json!({}));
    let queue = cloud.add("queue", "jobs", json!({}));
    let target = cloud.add("target", "nightly", json!({"arn": queue.arn}));
    manage(&mut host, &mut cloud, &role, "sky_role.elsewhere").is_hosts = false;
    manage(&mut host, &mut cloud, &role, "sky_role.here");
    manage(&mut host, &mut cloud, &target, "sky_target.nightly");
    let app = cloud.add("app", "web", json!({"uses": [role.arn, queue.arn]}));

    let (program, _) = append(&host, &cloud, "rivals");
    assert_eq!(references(&program, &app, "uses"), ["sky_role.here.arn", "sky_queue.jobs.arn"]);
}

#[test]
fn new_code_waits_for_the_hosts_blocks_and_modules_but_not_for_other_projects() {
    let (mut cloud, mut host) = (Cloud::default(), host());
    let role = cloud.add("role", "worker", json!({}));
    let [read, write, far] = ["read", "write", "far"].map(|name| cloud.grant(&role, name, "*"));
    let net = cloud.add("net", "core", json!({}));
    let [subnet, gate] = ["subnet", "gate"].map(|kind| cloud.add(kind, "core", json!({"net": net.id})));
    manage(&mut host, &mut cloud, &role, "sky_role.worker");
    manage(&mut host, &mut cloud, &read, r#"sky_grant.worker["read"]"#);
    manage(&mut host, &mut cloud, &far, "sky_grant.far").is_hosts = false;
    manage(&mut host, &mut cloud, &net, "module.net.sky_net.this");
    manage(&mut host, &mut cloud, &gate, "module.net.module.inner.sky_gate.this[0]");
    manage(&mut host, &mut cloud, &subnet, "sky_subnet.app");
    let app = cloud.add("app", "web", json!({"role": "worker", "subnet": subnet.id}));

    let (program, _) = append(&host, &cloud, "waits");
    let block = program.roots[0].module.resources.iter().find(|block| block.ty == app.ty).unwrap();
    let code = |on: &Expr| if let Expr::Ref(reference) = on { reference.to_string() } else { panic!("{on:?}") };
    let awaited: Vec<String> = block.depends_on.iter().flat_map(|wait| &wait.on).map(code).collect();
    assert_eq!(awaited, ["sky_grant.worker", "sky_grant.worker_write", "module.net"]);
    assert_eq!(references(&program, &write, "role"), ["sky_role.worker.name"]);
}

#[test]
fn every_kind_of_name_avoids_the_hosts() {
    let (mut cloud, mut host) = (Cloud::default(), host());
    let net = cloud.add("net", "core", json!({}));
    manage(&mut host, &mut cloud, &net, "module.core.sky_net.this");
    cloud.add("app", "web", json!({"net": net.id, "peer": net.arn, "owner": ACCOUNT, "key": {"$secret": "token"}}));
    let (before, _) = append(&host, &cloud, "before");
    let Module { resources, data, variables, locals, .. } = &before.roots[0].module;
    assert_eq!([resources.len(), data.len(), variables.len(), locals.len()], [1, 2, 2, 1]);
    host.resources.extend(resources.iter().map(|block| (block.ty.clone(), block.label.clone())));
    host.data.extend(data.iter().map(|block| (block.ty.clone(), block.label.clone())));
    host.variables.extend(variables.iter().map(|variable| variable.name.clone()));
    host.locals.extend(locals.keys().cloned());
    append(&host, &cloud, "after");

    cloud.add("app", "job", json!({"code": {"$file": "0a1b.zip"}}));
    host.files.insert("job".into());
    let program = cloud.build(&Options { host: Some(host), ..Options::default() });
    assert_eq!(program.files, [("files/job_2.zip".to_owned(), "0a1b.zip".to_owned())].into());
}

#[test]
fn the_hosts_data_source_and_local_for_the_account_are_used() {
    let (mut cloud, mut host) = (Cloud::default(), host());
    let app = cloud.add("app", "web", json!({"owner": ACCOUNT}));
    host.data.insert(("sky_caller".into(), "me".into()));
    host.bare_data.clone_from(&host.data);
    let (program, _) = append(&host, &cloud, "data source");
    assert_eq!(program.roots[0].module.data, []);

    host.locals.insert("who".into());
    host.references.insert("who".into(), "data.sky_caller.me.id".into());
    let (program, _) = append(&host, &cloud, "local");
    assert_eq!(references(&program, &app, "owner"), ["local.who"]);
    assert!(program.roots[0].module.locals.is_empty() && program.roots[0].module.data.is_empty());
}

#[test]
fn a_pin_never_moves_one_of_the_hosts_blocks() {
    let (mut cloud, mut host) = (Cloud::default(), host());
    let [old, new] = ["mail", "jobs"].map(|name| cloud.add("queue", name, json!({})));
    manage(&mut host, &mut cloud, &old, "sky_queue.jobs");
    let mut options = Options { host: Some(host), ..Options::default() };
    let pin =
        Pin { folder: String::new(), address: Address::plain(&new.ty, "jobs"), earlier: vec![], is_edited: false };
    options.pins.by_key.insert(new.key(), pin);
    let program = cloud.build(&options);
    assert_eq!(address(&program, &new), "sky_queue.jobs_2");
    assert_eq!(program.roots[0].imports[0].earlier, []);
}

#[test]
fn any_half_of_an_estate_joins_the_other_with_its_values_and_orderings() {
    let mut crossings = 0;
    for seed in 0..12 {
        let mut rng = Rng::with_seed(seed);
        let (mut cloud, mut host) = (estates::random(&mut rng), host());
        let whole = cloud.build(&Options { modules: Modules::None, ..Options::default() });
        let flat = evaluate(&cloud, &whole);
        for (_, Import { key, to, .. }) in whole.imports().filter(|_| rng.bool()).collect::<Vec<_>>() {
            let (thing, mut to) = (cloud.thing(&key.id).clone(), to.clone());
            to.calls.extend(rng.bool().then(|| Instance::plain("old")));
            let given = rng.bool().then(|| ("id".to_owned(), output("old", &key.id)));
            manage(&mut host, &mut cloud, &thing, &to.to_string()).outputs.extend(given);
        }
        let (_, joined) = append(&host, &cloud, &format!("seed {seed}"));
        for thing in &cloud.things {
            let (needed, needs) = (&flat.needs[flat.block(&thing.id)], &joined.needs[joined.block(&thing.id)]);
            let in_root = host.objects.iter().filter(|object| object.address.calls.is_empty());
            let old = in_root.filter(|object| needed.contains(flat.block(&object.key.id)));
            let old: BTreeSet<String> = old.map(|object| format!("host/{}", object.address)).collect();
            assert!(old.is_subset(needs), "seed {seed}: {} needs {old:?}, and has {needs:?}", thing.name);
            crossings += old.len();
        }
    }
    assert!(crossings > 100, "only {crossings} references cross, so the test shows little");
}
