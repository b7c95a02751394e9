//! Which object a resource stands for. The provider can write one object as a manifest, and as several typed resources.

use serde_json::Value as Json;
use unclick_scan::Identity;

use crate::kinds::group_of;
use crate::manifest::{MANIFEST, OBJECT};
use crate::object::{Live, handle};
use crate::{Catalog, MANIFEST_TYPE};

pub(crate) fn of_live(live: &Live) -> Identity {
    let handle = handle(&kind_name(&live.kind.title, live.kind.group()), live.namespace(), live.name());
    Identity { handle, ty: None, uid: live.metadata("uid").as_str().map(str::to_owned) }
}

pub(crate) fn of_resource(catalog: &Catalog, ty: &str, attributes: &Json) -> Option<Identity> {
    let id = attributes["id"].as_str().unwrap_or_default();
    let in_id = |name: &str| id.split(',').find_map(|part| part.strip_prefix(name)?.strip_prefix('='));
    // A state wraps a value of no fixed type.
    let documents = [OBJECT, MANIFEST].map(|name| attributes[name].get("value").unwrap_or(&attributes[name]));
    let document = documents.into_iter().find(|document| document["kind"].is_string()).unwrap_or(&Json::Null);
    let [api_version, title, namespace, name] = match ty {
        "kubectl_manifest" => ["api_version", "kind", "namespace", "name"].map(|name| attributes[name].as_str()),
        // Those that set only labels, annotations or variables have the id of a manifest.
        _ if ty.starts_with("kubernetes_") && in_id("kind").is_some() => {
            ["apiVersion", "kind", "namespace", "name"].map(in_id)
        }
        MANIFEST_TYPE => ["/apiVersion", "/kind", "/metadata/namespace", "/metadata/name"]
            .map(|path| document.pointer(path)?.as_str()),
        _ => return of_typed(catalog, ty, id, attributes),
    };
    let handle = handle(&kind_name(title?, group_of(api_version?)), namespace.filter(|name| !name.is_empty()), name?);
    let uid = document["metadata"]["uid"].as_str().map(str::to_owned);
    Some(Identity { handle, ty: (ty == MANIFEST_TYPE).then(|| ty.to_owned()), uid })
}

/// Its type is the kind's title, such as in `kubernetes_daemonset`, `kubernetes_daemon_set_v1` or `kubernetes_secret_v1_data`.
fn of_typed(catalog: &Catalog, ty: &str, id: &str, attributes: &Json) -> Option<Identity> {
    let is_version = |word: &&str| word.starts_with('v') && word.contains(|c: char| c.is_ascii_digit());
    let words = ty.strip_prefix("kubernetes_")?.trim_start_matches("default_").split('_');
    let plural = kind_name(&words.take_while(|word| !is_version(word)).collect::<String>(), "");
    let kind = catalog.kind_with_plural(&plural).filter(|_| !id.is_empty())?;
    Some(Identity {
        handle: handle(kind, None, id),
        ty: catalog.entry(kind).ty.clone().filter(|_| !ty.ends_with("_data")),
        uid: attributes["metadata"][0]["uid"].as_str().map(str::to_owned),
    })
}

/// The name that the API gives a kind, unless its definition chose an irregular plural. A manifest does not show that.
fn kind_name(title: &str, group: &str) -> String {
    let title = title.to_lowercase();
    let plural = match title.strip_suffix('y').filter(|stem| !stem.ends_with(['a', 'e', 'o'])) {
        Some(stem) => format!("{stem}ies"),
        None if ["ss", "us", "x", "ch", "sh"].iter().any(|ending| title.ends_with(ending)) => title + "es",
        None => format!("{}s", title.trim_end_matches('s')),
    };
    if group.is_empty() { plural } else { format!("{plural}.{group}") }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn every_form_of_an_object_has_its_handle() {
        let catalog = Catalog::embedded().unwrap();
        let identify = |ty, attributes| of_resource(&catalog, ty, &attributes).map(|identity| identity.handle);
        let manifest =
            json!({"apiVersion": "apps/v1", "kind": "DaemonSet", "metadata": {"namespace": "a", "name": "b"}});
        let by_id = json!({"id": "apiVersion=apps/v1beta2,kind=DaemonSet,namespace=a,name=b"});
        for (ty, attributes) in [
            ("kubernetes_daemonset", json!({"id": "a/b"})),
            ("kubernetes_daemon_set_v1", json!({"id": "a/b"})),
            (MANIFEST_TYPE, json!({"manifest": manifest})),
            (MANIFEST_TYPE, json!({"manifest": null, "object": {"value": manifest, "type": []}})),
            (MANIFEST_TYPE, by_id.clone()),
            ("kubernetes_labels", by_id),
            ("kubectl_manifest", json!({"api_version": "apps/v1", "kind": "DaemonSet", "namespace": "a", "name": "b"})),
        ] {
            assert_eq!(identify(ty, attributes), Some(handle("daemonsets.apps", Some("a"), "b")), "{ty}");
        }
        let knative = json!({"id": "apiVersion=serving.knative.dev/v1,kind=Service,namespace=a,name=b"});
        assert_ne!(identify(MANIFEST_TYPE, knative), identify("kubernetes_service", json!({"id": "a/b"})));
        assert_eq!(identify("aws_ecs_service", json!({"id": "a/b"})), None);
    }

    #[test]
    fn a_title_gives_the_usual_plural() {
        let titles = ["Elasticsearch", "Mesh", "Sandbox", "Ingress", "Bus", "Endpoints", "Policy", "Gateway"];
        let plurals =
            ["elasticsearches", "meshes", "sandboxes", "ingresses", "buses", "endpoints", "policies", "gateways"];
        assert_eq!(titles.map(|title| kind_name(title, "")), plurals);
    }

    #[test]
    fn every_typed_resource_leads_to_its_own_kind() {
        let catalog = Catalog::embedded().unwrap();
        for kind in catalog.kinds().iter().map(|summary| summary.kind) {
            let entry = catalog.entry(kind);
            for ty in entry.ty.iter().chain(&entry.default_type) {
                assert_eq!(of_resource(&catalog, ty, &json!({"id": "b"})).unwrap().handle.ty, kind);
            }
        }
    }
}
