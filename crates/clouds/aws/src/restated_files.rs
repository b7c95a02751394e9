//! Private copies of the AWS config files that the provider would misread, which last as long as it runs.

use std::io::{self, Write};

use tempfile::TempDir;
use unclick_aws_api::Client;
use unclick_disk::{create_private, private_temporary_folder};

pub(crate) struct RestatedFiles {
    /// Those that lead the provider to the copies.
    pub variables: Vec<(String, String)>,
    _folder: TempDir,
}

impl RestatedFiles {
    /// None if it can read the user's own.
    pub fn write(client: &Client) -> io::Result<Option<Self>> {
        let files = client.restated_config_files();
        if files.is_empty() {
            return Ok(None);
        }
        let folder = private_temporary_folder(&std::env::temp_dir())?;
        let mut variables = Vec::new();
        for (variable, text) in files {
            let path = folder.path().join(variable);
            create_private(&path)?.write_all(text.as_bytes())?;
            variables.push((variable.to_owned(), path.display().to_string()));
        }
        Ok(Some(Self { variables, _folder: folder }))
    }
}
