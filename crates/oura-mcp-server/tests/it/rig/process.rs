//! A running executable, read line by line.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::thread::JoinHandle;
use std::time::Duration;

/// Only a hang takes this long.
const PATIENCE: Duration = Duration::from_secs(120);

pub struct Process {
    child: Child,
    stdin: Option<ChildStdin>,
    lines: Receiver<String>,
    stdout: String,
    stderr: Option<JoinHandle<String>>,
}

#[derive(Debug)]
pub struct Ended {
    /// Nothing, if a signal ended it.
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

fn assert_no_secret(text: &str) {
    assert!(!text.contains("sim-secret"), "a secret leaked: {text}");
}

impl Process {
    pub fn spawn(mut command: Command) -> Self {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let (stdout, mut stderr) = (child.stdout.take().unwrap(), child.stderr.take().unwrap());
        let (sender, lines) = channel();
        std::thread::spawn(move || {
            BufReader::new(stdout).lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
        });
        let stderr = std::thread::spawn(move || {
            let mut text = String::new();
            stderr.read_to_string(&mut text).unwrap();
            text
        });
        Self { stdin: child.stdin.take(), child, lines, stdout: String::new(), stderr: Some(stderr) }
    }

    pub fn write_line(&mut self, line: &str) {
        writeln!(self.stdin.as_mut().unwrap(), "{line}").unwrap();
    }

    /// Nothing, once standard output has closed.
    pub fn read_line(&mut self) -> Option<String> {
        let line = match self.lines.recv_timeout(PATIENCE) {
            Err(RecvTimeoutError::Timeout) => panic!("the process hangs, after writing:\n{}", self.stdout),
            line => line.ok()?,
        };
        assert_no_secret(&line);
        self.stdout.extend([&line, "\n"]);
        Some(line)
    }

    #[cfg(unix)]
    pub fn signal(&self, signal: rustix::process::Signal) {
        rustix::process::kill_process(rustix::process::Pid::from_child(&self.child), signal).unwrap();
    }

    /// Closes standard input, and waits for the end.
    pub fn finish(mut self) -> Ended {
        self.stdin = None;
        self.wait()
    }

    /// Waits for the end with standard input left open.
    pub fn wait(mut self) -> Ended {
        while self.read_line().is_some() {}
        let stderr = self.stderr.take().unwrap().join().unwrap();
        assert_no_secret(&stderr);
        Ended { status: self.child.wait().unwrap().code(), stdout: std::mem::take(&mut self.stdout), stderr }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
        if let Some(stderr) = self.stderr.take().filter(|_| !std::thread::panicking()) {
            assert_no_secret(&stderr.join().unwrap());
        }
    }
}
