//! Saves the files that belong beside the code, such as a function's package.

use std::cell::RefCell;
use std::collections::HashMap;
use std::io::Read;
use std::path::Path;

use sha2::{Digest, Sha256};
use unclick_model::{Finding, Key};

use crate::catalog::Download;
use crate::discover::{About, Caller, Item};
use crate::failure::Failure;

/// Twice what Lambda accepts.
const MAX_BYTES: u64 = 512 << 20;

pub(crate) struct Downloads<'a> {
    folder: &'a Path,
    /// So that two formats share one download.
    saved: RefCell<HashMap<Key, String>>,
}

impl<'a> Downloads<'a> {
    pub fn new(folder: &'a Path) -> Self {
        Self { folder, saved: RefCell::default() }
    }

    /// The file's name. If it cannot be had, that is a finding and the resource is still written.
    pub async fn save(&self, caller: &Caller<'_>, download: &Download, item: &Item<'_>) -> Result<String, Failure> {
        if let Some(name) = self.saved.borrow().get(&item.key) {
            return Ok(name.clone());
        }
        let about = |finding: Finding| {
            Finding { reason: format!("its package is not saved: {}", finding.reason), ..finding }.about(&item.key)
        };
        let name = caller.survive(self.fetch(caller, download, item).await, about).map_err(Failure::Fatal)?;
        self.saved.borrow_mut().extend(name.clone().map(|name| (item.key.clone(), name)));
        Ok(name.unwrap_or_else(|| format!("missing.{}", download.extension)))
    }

    /// Saves the file under its hash. The address is fetched now because it soon expires.
    async fn fetch(&self, caller: &Caller<'_>, download: &Download, item: &Item<'_>) -> Result<String, Failure> {
        let account = caller.account;
        let region = item.key.region.as_deref().unwrap_or(account.home());
        let url = caller.fetch(&download.url, &item.subject, region, About::Item).await?;
        let url = url.as_string().ok_or_else(|| "AWS gave no address for it".to_owned())?;
        let fatal = |error: std::io::Error| Failure::Fatal(error.into());
        let partial = tempfile::NamedTempFile::new_in(self.folder).map_err(fatal)?.into_temp_path();
        account.client.download(url, &partial, MAX_BYTES).await.map_err(|error| error.to_string())?;
        let name = format!("{}.{}", file_hash(&partial).map_err(fatal)?, download.extension);
        partial.persist(self.folder.join(&name)).map_err(|error| fatal(error.error))?;
        Ok(name)
    }
}

/// The SHA-256 of a file, in hexadecimal.
pub fn file_hash(path: &Path) -> std::io::Result<String> {
    let (mut file, mut hasher, mut buffer) = (std::fs::File::open(path)?, Sha256::new(), vec![0; 1 << 16]);
    loop {
        match file.read(&mut buffer)? {
            0 => return Ok(hex::encode(hasher.finalize())),
            length => hasher.update(&buffer[..length]),
        }
    }
}
