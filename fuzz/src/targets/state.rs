//! States of every version, and what `show -json` prints.

use std::sync::LazyLock;

use unclick_model::program::Import;
use unclick_model::{Address, Snapshot};
use unclick_state::{NewInstance, State, instances, read_managed};

use crate::input::{from_windows, utf16};

static NEW: LazyLock<Vec<NewInstance>> = LazyLock::new(|| {
    let snapshot = Snapshot::parse(super::snapshot::LIBRARY).unwrap();
    let key = snapshot.resources[0].key.clone();
    // The seeds have this resource too, so that the new instance can join or clash with theirs.
    let (to, id) = ("toy_box.a[1]".parse().unwrap(), key.id.clone());
    let import = Import::new(to, id, key);
    instances(&snapshot, None, &[import]).unwrap()
});

pub fn state(bytes: &[u8]) {
    let objects = objects_in(bytes);
    if let Some(text) = str::from_utf8(bytes).ok().and_then(from_windows) {
        assert_eq!(objects_in(text.as_bytes()), objects);
        assert_eq!(objects_in(&utf16(&text)), objects);
    }

    let Ok(mut state) = State::parse(bytes) else { return };
    let (before, text) = (objects.unwrap(), state.to_json());
    assert_eq!(objects_in(text.as_bytes()).unwrap(), before);
    if state.add(NEW.clone()).is_err() {
        return assert_eq!(state.to_json(), text);
    }
    let mut after = objects_in(state.to_json().as_bytes()).unwrap();
    after.remove(after.iter().rposition(|(address, _)| *address == NEW[0].address).unwrap());
    assert_eq!(after, before);
}

fn objects_in(bytes: &[u8]) -> Option<Vec<(Address, serde_json::Value)>> {
    Some(read_managed(bytes, "state").ok()?.into_iter().map(|object| (object.address, object.attributes)).collect())
}
