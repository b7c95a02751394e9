//! OpenStack's resource types, as data embedded from `catalog/openstack/`.

use include_dir::{Dir, File, include_dir};
use unclick_catalog::written::{Ancestor, Map, Tree, visit_maps};
use unclick_catalog::{BuiltIn, Catalog, CatalogError, NoSection, ServiceFile, entries_in, with_users};

static TYPES: Dir = include_dir!("$CARGO_MANIFEST_DIR/../../../catalog/openstack/types");

static BUILT_IN: BuiltIn = BuiltIn {
    general: include_str!("../../../../catalog/openstack/general.yaml"),
    groups: include_str!("../../../../catalog/openstack/groups.yaml"),
    not_written: include_str!("../../../../catalog/openstack/not_written.yaml"),
    tested: include_dir!("$CARGO_MANIFEST_DIR/../../../catalog/openstack/tested"),
    replayed: "",
    is_service: unclick_openstack_api::is_service,
};

/// The built-in entries, with a user's in the place of those of the same type.
pub(crate) fn extended(users: &[ServiceFile]) -> Result<Catalog<NoSection>, CatalogError> {
    let file = |file: &'static File| {
        Some(ServiceFile { name: file.path().file_stem()?.to_str()?, text: file.contents_utf8()? })
    };
    let read = |files: &[ServiceFile]| entries_in(files, &|_| None, derive);
    Catalog::new(&BUILT_IN, with_users(read(&TYPES.files().filter_map(file).collect::<Vec<_>>())?, read(users)?))
}

/// The services nearly all name a listing's items after its path, call an item's id `id`, and list its tags.
#[expect(clippy::unnecessary_wraps, reason = "another cloud's can fail")]
fn derive(_: &str, entry: &mut Map, _: Option<&str>, _: &[Ancestor]) -> Result<(), String> {
    for path in ["list", "list.each_of"] {
        visit_maps(entry, path, &mut |list| {
            let mut segments = list.get("call").and_then(Tree::text).into_iter().flat_map(|call| call.rsplit('/'));
            let collection = segments.find(|segment| *segment != "detail");
            if let Some(collection) = collection.map(|name| name.replace('-', "_")) {
                list.entry("items".into()).or_insert(collection.into());
            }
        });
    }
    entry.entry("id".into()).or_insert("{id}".into());
    entry.entry("tags".into()).or_insert("listed".into());
    Ok(())
}
