//! OpenStack as one of unclick's clouds. Its resource types are data in `catalog/openstack/`.

mod bulk;
mod catalog;
mod connector;
mod failure;
mod flags;
mod lint;
mod project;

use unclick_catalog::CatalogCloud;
use unclick_model::Format;
use unclick_scan::Registration;

use connector::OpenStack;

/// What the command line knows of OpenStack.
pub const REGISTRATION: Registration = Registration {
    name: "openstack",
    title: "OpenStack",
    formats: &[Format::Terraform],
    examples: &[
        ("--cloud prod --verify", "write ./generated from an entry of clouds.yaml, and plan it"),
        ("--resources service:network", "only some types"),
        ("--from shop-web", "one server and what it needs"),
    ],
    flags: flags::add,
    unused_flags: &[],
    state_scheme: None,
    backend: None,
    load: |setup| {
        let connector = OpenStack { access: flags::access(setup)? };
        let faults = |catalog: &_| unclick_catalog::lint::user_entry_faults(catalog, &connector);
        Ok(Box::new(CatalogCloud { catalog: unclick_catalog::load(setup, catalog::extended, faults)?, connector }))
    },
};
