//! What a scan has read so far, on disk, so that another can carry on from there.
//!
//! A line of JSON for each resource, as a snapshot would have it. One that has a secret is left out, and read again.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Write};
use std::path::Path;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use unclick_model::{Format, Key};

use crate::discover::Item;
use crate::read::Reading;

#[derive(Serialize, Deserialize)]
struct Record<R> {
    format: Format,
    /// Of what the listing said. If that has changed, so has the resource.
    listing: Fingerprint,
    reading: R,
}

type Fingerprint = [u8; 16];

/// The records of an earlier scan that this one has not asked for yet.
#[derive(Default)]
struct Earlier {
    terraform: HashMap<Key, Record<Reading>>,
    cloudformation: HashMap<Key, Record<Reading>>,
}

impl Earlier {
    fn of(&mut self, format: Format) -> &mut HashMap<Key, Record<Reading>> {
        match format {
            Format::Terraform => &mut self.terraform,
            Format::CloudFormation => &mut self.cloudformation,
        }
    }
}

/// The default one keeps nothing.
#[derive(Default)]
pub struct Journal {
    file: RefCell<Option<File>>,
    earlier: RefCell<Earlier>,
    length: Cell<usize>,
    failure: RefCell<Option<io::Error>>,
}

impl Journal {
    /// Takes up what a file has, which must be open for reading and appending.
    pub fn open(file: File) -> io::Result<Self> {
        let mut earlier = Earlier::default();
        for line in BufReader::new(&file).split(b'\n') {
            // A kill or a full disk can cut a line short.
            if let Ok(record) = serde_json::from_slice::<Record<Reading>>(&line?) {
                earlier.of(record.format).insert(record.reading.resource.key.clone(), record);
            }
        }
        let length = earlier.terraform.len() + earlier.cloudformation.len();
        Ok(Self { file: Some(file).into(), length: length.into(), earlier: earlier.into(), ..Self::default() })
    }

    /// How many readings it holds.
    pub fn length(&self) -> usize {
        self.length.get()
    }

    /// Why it stopped keeping them, if it did.
    pub fn take_failure(&self) -> Option<io::Error> {
        self.failure.take()
    }

    /// An earlier reading, once.
    pub(crate) fn recall(&self, format: Format, item: &Item, files_dir: &Path) -> Option<Reading> {
        let Record { listing, reading, .. } = self.earlier.borrow_mut().of(format).remove(&item.key)?;
        let has_files =
            reading.resource.files().is_ok_and(|names| names.iter().all(|name| files_dir.join(name).exists()));
        let is_usable = has_files && Some(listing) == fingerprint(item);
        self.length.update(|length| length - usize::from(!is_usable));
        is_usable.then_some(reading)
    }

    /// What the earlier scan read and this one has not asked for, which may be deleted by now.
    pub(crate) fn unclaimed(&self, format: Format) -> Vec<Key> {
        self.earlier.borrow_mut().of(format).keys().cloned().collect()
    }

    pub(crate) fn keep(&self, format: Format, item: &Item, reading: &Reading) {
        let mut slot = self.file.borrow_mut();
        let is_worth_keeping = reading.secrets.is_empty() && reading.resource.unproven.is_none();
        let Some(file) = slot.as_mut().filter(|_| is_worth_keeping) else { return };
        let Some(listing) = fingerprint(item) else { return };
        let line = serde_json::to_string(&Record { format, listing, reading }).map_err(io::Error::from);
        // The line before may lack its end.
        match line.and_then(|line| file.write_all(format!("\n{line}").as_bytes())) {
            Ok(()) => self.length.update(|length| length + 1),
            Err(error) => (*slot, *self.failure.borrow_mut()) = (None, Some(error)),
        }
    }
}

fn fingerprint(item: &Item) -> Option<Fingerprint> {
    let listed = serde_json::to_vec(&(&item.parent, item.own_members().collect::<Vec<_>>())).ok()?;
    Sha256::digest(listed).first_chunk().copied()
}
