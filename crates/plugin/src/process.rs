//! A provider's process, which never outlives its owner.

use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, mpsc};
use std::thread;
use std::time::Duration;

use tempfile::TempDir;
use tokio::sync::{oneshot, watch};
use tokio::time::{sleep, timeout};

use crate::handshake::{Handshake, OFFERED_PROTOCOLS};

/// Not a secret: it only tells a provider that it was not started by hand.
const MAGIC_COOKIE: &str = "d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2";

const LOG_LEVELS: [&str; 7] = [
    "TF_LOG",
    "TF_LOG_PROVIDER",
    "TF_LOG_SDK",
    "TF_LOG_SDK_FRAMEWORK",
    "TF_LOG_SDK_HELPER_SCHEMA",
    "TF_LOG_SDK_MUX",
    "TF_LOG_SDK_PROTO",
];

/// Inherited, these would turn on TLS or multiplexing, share the socket, or copy every value to disk.
const UNWANTED_VARIABLES: [&str; 4] =
    ["PLUGIN_CLIENT_CERT", "PLUGIN_MULTIPLEX_GRPC", "PLUGIN_UNIX_SOCKET_GROUP", "TF_LOG_SDK_PROTO_DATA_DIR"];

/// A socket's path holds 104 bytes on macOS; our folder and the provider's file name take up to 33 of them.
const LONGEST_TEMP_DIR: usize = 70;
const LONGEST_LINE: u64 = 1 << 16;
const PANIC_LINES: usize = 3;

/// How long a process may take to end once it has hung up.
const EXIT_GRACE: Duration = Duration::from_secs(2);

/// Is shown each line of a provider's debug log, which can hold secrets.
pub type LogListener = Arc<dyn Fn(&str) + Send + Sync>;

pub struct Process {
    child: Mutex<Child>,
    stderr: watch::Receiver<Stderr>,
    /// Keeps the spawning thread alive: Linux sends the parent-death signal when that thread ends.
    _spawning_thread: mpsc::Sender<()>,
}

impl Process {
    /// Starts a provider and waits up to `patience` for its handshake. The error is the reason, in words.
    pub async fn start(
        path: &Path,
        socket_dir: &Path,
        env: &[(String, String)],
        listener: Option<LogListener>,
        patience: Duration,
    ) -> Result<(Self, Handshake), String> {
        let mut command = command(path, socket_dir, env);
        command.envs(own_log_level(path).filter(|_| listener.is_some()).map(|name| (name, "debug")));
        let process = Self::spawn(command, listener).await.map_err(|error| error.to_string())?;
        let first_line = process.first_line().map_err(|error| error.to_string())?;
        match timeout(patience, first_line).await {
            Ok(Ok(line)) => Ok((process, Handshake::parse(&line)?)),
            Ok(Err(_)) => Err(process.why_silent().await),
            Err(_) => Err(format!("it gave no plugin handshake within {patience:?}")),
        }
    }

    /// Spawns from a thread of its own, since a runtime's threads come and go. That thread then drains stderr.
    async fn spawn(mut command: Command, listener: Option<LogListener>) -> io::Result<Self> {
        let (send_process, process) = oneshot::channel();
        thread::Builder::new().name("provider".to_owned()).spawn(move || {
            let (keep_alive, released) = mpsc::channel();
            let (report, stderr) = watch::channel(Stderr::default());
            let mut pipe = None;
            let spawned = command.spawn().map(|mut child| {
                #[cfg(windows)]
                die_with_parent(&child);
                pipe = child.stderr.take();
                Self { child: Mutex::new(child), stderr, _spawning_thread: keep_alive }
            });
            // If the caller has given up, the process comes back and is dropped here.
            drop(send_process.send(spawned));
            if let Some(mut pipe) = pipe.map(BufReader::new) {
                while let Some(line) = read_line(&mut pipe) {
                    match &listener {
                        Some(listener) if line.starts_with('{') => listener(&line),
                        _ => report.send_modify(|stderr| stderr.note(&line)),
                    }
                }
            }
            report.send_modify(|stderr| stderr.closed = true);
            let _ = released.recv();
        })?;
        process.await.map_err(io::Error::other)?
    }

    fn first_line(&self) -> io::Result<oneshot::Receiver<String>> {
        let mut pipe = BufReader::new(self.child().stdout.take().ok_or(io::ErrorKind::BrokenPipe)?);
        let (send_line, line) = oneshot::channel();
        thread::Builder::new().name("provider-stdout".to_owned()).spawn(move || {
            if let Some(line) = read_line(&mut pipe) {
                let _ = send_line.send(line);
                let _ = io::copy(&mut pipe, &mut io::sink());
            }
        })?;
        Ok(line)
    }

    async fn why_silent(&self) -> String {
        let Some(obituary) = self.obituary().await else {
            return "it closed its output without a plugin handshake".to_owned();
        };
        let stderr = self.stderr.borrow();
        if stderr.panic.is_empty() && !stderr.last_line.is_empty() {
            format!("it ended without a plugin handshake ({obituary}): {}", stderr.last_line)
        } else {
            format!("it ended without a plugin handshake ({obituary})")
        }
    }

    pub fn has_exited(&self) -> bool {
        self.exit_status().is_some()
    }

    /// The panic or exit status, if the process has ended or does so within [`EXIT_GRACE`].
    ///
    /// Other lines of stderr are left out: once a provider is configured, its logs can hold secrets.
    pub async fn obituary(&self) -> Option<String> {
        let status = timeout(EXIT_GRACE, self.exited()).await.ok()?;
        let mut stderr = self.stderr.clone();
        // A child of the provider may hold the pipe open.
        let _ = timeout(EXIT_GRACE, stderr.wait_for(|stderr| stderr.closed)).await;
        let panic = stderr.borrow().panic.join(" ");
        Some(if panic.is_empty() { status.to_string() } else { panic })
    }

    async fn exited(&self) -> ExitStatus {
        loop {
            if let Some(status) = self.exit_status() {
                return status;
            }
            sleep(Duration::from_millis(5)).await;
        }
    }

    /// Ends the process and reaps it. Harmless if it has already ended.
    fn kill(&self) {
        let mut child = self.child();
        if child.kill().is_ok() {
            let _ = child.wait();
        }
    }

    fn exit_status(&self) -> Option<ExitStatus> {
        self.child().try_wait().ok().flatten()
    }

    fn child(&self) -> MutexGuard<'_, Child> {
        self.child.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.kill();
    }
}

/// A folder that only this user can enter, since whoever reaches the socket can drive the provider.
pub fn socket_dir() -> io::Result<TempDir> {
    let usual = std::env::temp_dir();
    let is_too_long = cfg!(unix) && usual.as_os_str().len() > LONGEST_TEMP_DIR;
    unclick_disk::private_temporary_folder(if is_too_long { Path::new("/tmp") } else { &usual })
}

fn command(path: &Path, socket_dir: &Path, env: &[(String, String)]) -> Command {
    let mut command = Command::new(path);
    command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
    for name in UNWANTED_VARIABLES {
        command.env_remove(name);
    }
    for name in LOG_LEVELS.into_iter().chain(own_log_level(path).as_deref()) {
        command.env(name, "off");
    }
    // A large provider spends much of its time collecting garbage at Go's default of 100.
    if std::env::var_os("GOGC").is_none() {
        command.env("GOGC", "400");
    }
    command
        .envs(env.iter().map(|(name, value)| (name, value)))
        .env("TF_PLUGIN_MAGIC_COOKIE", MAGIC_COOKIE)
        .env("PLUGIN_PROTOCOL_VERSIONS", OFFERED_PROTOCOLS)
        .env("PLUGIN_UNIX_SOCKET_DIR", socket_dir)
        .env("PLUGIN_MIN_PORT", "10000")
        .env("PLUGIN_MAX_PORT", "25000");
    #[cfg(target_os = "linux")]
    die_with_parent(&mut command);
    command
}

/// `TF_LOG_PROVIDER_GOOGLE_BETA` for `terraform-provider-google-beta_v1.0.0`.
fn own_log_level(path: &Path) -> Option<String> {
    let name = path.file_name()?.to_str()?.strip_prefix("terraform-provider-")?.split(['_', '.']).next()?;
    Some(format!("TF_LOG_PROVIDER_{}", name.to_uppercase().replace('-', "_")))
}

/// Providers ignore Ctrl-C, and no destructor runs when a signal ends us, so the kernel has to do it.
#[cfg(target_os = "linux")]
#[expect(unsafe_code, reason = "the signal can only be asked for between fork and exec")]
fn die_with_parent(command: &mut Command) {
    use rustix::process::{Signal, getpid, getppid, set_parent_process_death_signal};
    use std::os::unix::process::CommandExt;

    let parent = getpid();
    let ask_for_signal = move || {
        set_parent_process_death_signal(Some(Signal::KILL))?;
        // The parent may have died before we asked.
        if getppid() == Some(parent) { Ok(()) } else { Err(rustix::io::Errno::SRCH.into()) }
    };
    // SAFETY: the closure makes two system calls, and neither allocates nor takes a lock.
    unsafe { command.pre_exec(ask_for_signal) };
}

/// Windows ends a job's processes when the last handle to it closes, as this one does when we end.
#[cfg(windows)]
fn die_with_parent(child: &Child) {
    use std::os::windows::io::AsRawHandle;
    use std::sync::LazyLock;

    use win32job::{ExtendedLimitInfo, Job};

    static JOB: LazyLock<Option<Job>> =
        LazyLock::new(|| Job::create_with_limit_info(ExtendedLimitInfo::new().limit_kill_on_job_close()).ok());
    // Outside a job it still ends when it is dropped, which covers all but a crash or a kill.
    JOB.as_ref().map(|job| job.assign_process(child.as_raw_handle() as isize));
}

/// The next line, or the next piece of a very long one.
fn read_line(pipe: &mut impl BufRead) -> Option<String> {
    let mut line = Vec::new();
    let length = pipe.take(LONGEST_LINE).read_until(b'\n', &mut line).ok()?;
    (length > 0).then(|| String::from_utf8_lossy(&line).into_owned())
}

/// The little that is kept of stderr.
#[derive(Default)]
struct Stderr {
    panic: Vec<String>,
    in_panic: bool,
    last_line: String,
    closed: bool,
}

impl Stderr {
    fn note(&mut self, line: &str) {
        let line = line.trim();
        if self.panic.is_empty() {
            self.in_panic = line.starts_with("panic: ") || line.starts_with("fatal error: ");
        }
        // Addresses and the stack follow the message.
        self.in_panic &= !line.is_empty() && !line.starts_with("[signal ") && self.panic.len() < PANIC_LINES;
        if self.in_panic {
            self.panic.push(line.to_owned());
        }
        if !line.is_empty() {
            line.clone_into(&mut self.last_line);
        }
    }
}

#[cfg(test)]
#[cfg(unix)]
mod tests;
