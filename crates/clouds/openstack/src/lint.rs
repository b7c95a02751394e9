//! What the lint can check of a call. OpenStack publishes no models of its replies, so the tests check the queries.

use unclick_catalog::lint::{CloudChecks, Lint, StaticType};
use unclick_catalog::query::Template;
use unclick_catalog::{Call, NoSection};
use unclick_model::rules::{Piece, pieces};
use unclick_openstack_api::is_service;

use crate::connector::OpenStack;
use crate::project::SURROUNDINGS;

impl CloudChecks<NoSection> for OpenStack {
    fn surroundings(&self) -> StaticType {
        StaticType::object(SURROUNDINGS.map(|name| (name, StaticType::Any)))
    }

    fn call(
        &self,
        lint: &mut Lint<NoSection>,
        field: &str,
        call: &Call,
        with: &Template,
        subject: &StaticType,
    ) -> StaticType {
        let Call { service, operation } = call;
        lint.require(is_service(service), field, format!("unclick knows no service of the type {service}"));
        let path = operation.strip_prefix("HEAD ").unwrap_or(operation);
        let fault = format!("{operation} is no read: a call is a path without a query, which may follow HEAD");
        lint.require(path.starts_with('/') && !path.contains('?'), field, fault);
        for hole in pieces(path).into_iter().filter_map(Piece::hole) {
            let is_given = matches!(with, Template::Map(parameters) if parameters.contains_key(hole));
            lint.require(is_given, field, format!("{operation} requires {hole}"));
        }
        lint.template(field, with, subject);
        StaticType::Any
    }
}

#[cfg(test)]
mod tests {
    use unclick_catalog::ServiceFile;
    use unclick_catalog::lint::faults;

    use super::*;
    use crate::catalog::extended;

    const SOUND: &str = "version: 2\nservice: network\nopenstack_sample:\n  parent: openstack_networking_network_v2\n  \
                         list: {call: \"/networks/{id}/samples\", with: {id: \"{_account}\"}}";

    fn faults_with(text: &str) -> Vec<String> {
        let catalog = extended(&[ServiceFile { name: "own", text }]).unwrap();
        faults(&catalog, &OpenStack { access: unclick_openstack_api::Access::default() }, None).into_iter().collect()
    }

    #[test]
    fn the_catalogue_is_sound_and_a_wrong_call_is_caught() {
        assert_eq!(faults_with(SOUND), [""; 0]);
        for (sound, wrong, expected) in [
            ("service: network", "service: neutron", "no service of the type neutron"),
            ("\"/networks", "\"DELETE /networks", "is no read"),
            ("with: {id:", "with: {network:", "requires id"),
            ("_account", "_project", "there is no member _project"),
        ] {
            let found = faults_with(&SOUND.replace(sound, wrong));
            assert!(found.iter().any(|fault| fault.contains(expected)), "{expected:?} is not in {found:?}");
        }
    }
}
