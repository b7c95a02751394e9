"""The real provider accepts the import id of each type that no estate has."""

from lab import coverage, probe

# By reason, the types that a made-up reply cannot show. Their ids rest on the provider's documentation.
UNSHOWN = {}


def test_the_provider_asks_for_the_object_of_each_id(lab, tmp_path):
    files = probe.catalogue(coverage.ROOT / "catalog/aws")
    declared = {own["terraform"] for own in coverage.types() if own["status"] == "declared"}
    entries = {ty: entry for each in files.values() for ty, entry in each.items() if ty in declared}
    with probe.sample_account(files, tmp_path, lab.cache) as account:
        seen = probe.import_ids(account, entries)
    refused = {ty: text for ty, (is_accepted, text) in seen.items() if not is_accepted}
    assert sorted(refused) == sorted(ty for types in UNSHOWN.values() for ty in types), refused
