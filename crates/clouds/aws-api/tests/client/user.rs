//! Someone with their own environment and home folder, who runs the client in a child process.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tempfile::TempDir;
use unclick_aws_api::{Access, Client, Error};

#[derive(Clone, Deserialize, Serialize)]
pub enum Step {
    Call {
        service: String,
        operation: String,
        params: Value,
    },
    Download {
        url: String,
        to: PathBuf,
        limit: u64,
    },
    Object {
        key: String,
        limit: u64,
    },
    DefaultRegion,
    /// Starts a step this many milliseconds after the others.
    After(u64, Box<Step>),
}

#[derive(Debug, Deserialize, Serialize)]
pub struct Failure {
    pub kind: String,
    pub text: String,
}

pub type Outcome = Result<Value, Failure>;

pub fn call(service: &str, operation: &str, params: Value) -> Step {
    Step::Call { service: service.to_owned(), operation: operation.to_owned(), params }
}

pub fn list_queues() -> Step {
    call("sqs", "ListQueues", json!({}))
}

pub struct User {
    home: TempDir,
    variables: HashMap<String, String>,
    pub profile: Option<&'static str>,
    pub region: Option<&'static str>,
    pub role: Option<&'static str>,
    pub attempts: Option<u32>,
}

impl User {
    /// Has dummy keys, and `url` as both endpoint and proxy, so that nothing can leave the machine.
    pub fn of(url: &str) -> Self {
        Self {
            home: TempDir::new().unwrap(),
            variables: HashMap::new(),
            profile: None,
            region: None,
            role: None,
            attempts: None,
        }
        .with("AWS_ACCESS_KEY_ID", "FROMENV")
        .with("AWS_SECRET_ACCESS_KEY", "dummy")
        .with("AWS_EC2_METADATA_DISABLED", "true")
        .with("CHECKPOINT_DISABLE", "1")
        .with("AWS_ENDPOINT_URL", url)
        .with("HTTP_PROXY", url)
        .with("HTTPS_PROXY", url)
        .with("NO_PROXY", "127.0.0.1")
    }

    pub fn with(mut self, name: &str, value: &str) -> Self {
        self.variables.insert(name.to_owned(), value.to_owned());
        self
    }

    pub fn without(mut self, name: &str) -> Self {
        self.variables.remove(name);
        self
    }

    pub fn without_keys(self) -> Self {
        self.without("AWS_ACCESS_KEY_ID").without("AWS_SECRET_ACCESS_KEY")
    }

    /// Writes a file in the home folder, which is also the child's working folder.
    pub fn with_file(self, name: &str, text: &str) -> Self {
        fs::create_dir_all(self.home().join(name).parent().unwrap()).unwrap();
        fs::write(self.home().join(name), text).unwrap();
        self
    }

    pub fn home(&self) -> &Path {
        self.home.path()
    }

    pub fn run(&self, step: Step) -> Outcome {
        self.run_together(&[step]).remove(0)
    }

    /// Runs the steps at the same time on one client. If that fails to load, its error is the only outcome.
    pub fn run_together(&self, steps: &[Step]) -> Vec<Outcome> {
        let output = Command::new(std::env::current_exe().unwrap())
            .args(["--exact", "user::child", "--ignored"])
            .current_dir(self.home())
            .env_clear()
            .env("HOME", self.home())
            .env("PATH", "/usr/bin:/bin")
            .envs(&self.variables)
            .env("PLAN", json!([self.profile, self.role, self.attempts, self.region, steps]).to_string())
            .output()
            .unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stdout));
        serde_json::from_slice(&fs::read(self.home().join("outcomes.json")).unwrap()).unwrap()
    }
}

#[tokio::test]
#[ignore = "the other tests run this as their child process"]
async fn child() {
    let Ok(plan) = std::env::var("PLAN") else { return };
    let (profile, role, attempts, region, steps): (_, _, _, Option<String>, Vec<Step>) =
        serde_json::from_str(&plan).unwrap();
    let access = Access { profile, role, attempts, ..Access::default() };
    let mut results = Vec::new();
    match tokio::spawn(async move { Client::load(&access, region.as_deref()).await }).await.unwrap() {
        Ok(client) => {
            let tasks: Vec<_> = steps.into_iter().map(|step| tokio::spawn(perform(client.clone(), step))).collect();
            for task in tasks {
                results.push(task.await.unwrap());
            }
        }
        Err(error) => results.push(Err(error)),
    }
    let failure = |error: Error| Failure { kind: format!("{:?}", error.kind), text: error.to_string() };
    let outcomes: Vec<Outcome> = results.into_iter().map(|result| result.map_err(failure)).collect();
    fs::write("outcomes.json", serde_json::to_vec(&outcomes).unwrap()).unwrap();
}

async fn perform(client: Client, mut step: Step) -> Result<Value, Error> {
    loop {
        match step {
            Step::Call { service, operation, params } => {
                return client.call(&service, "eu-west-1", &operation, &params).await;
            }
            Step::Download { url, to, limit } => {
                return client.download(&url, &std::fs::File::create(to).unwrap(), limit).await.map(Value::from);
            }
            Step::Object { key, limit } => {
                let content = client.object("eu-west-1", "states", &key, limit).await?;
                return Ok(String::from_utf8(content).unwrap().into());
            }
            Step::DefaultRegion => return Ok(client.default_region().into()),
            Step::After(milliseconds, later) => {
                tokio::time::sleep(Duration::from_millis(milliseconds)).await;
                step = *later;
            }
        }
    }
}
