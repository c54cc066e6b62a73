//! A running executable, read line by line.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::time::Duration;

use oura_testing::assert_no_secret;

/// Only a hang takes this long.
pub(super) const PATIENCE: Duration = Duration::from_secs(120);

pub struct Process {
    child: Child,
    stdin: Option<ChildStdin>,
    lines: Receiver<String>,
    stdout: String,
    warnings: Receiver<String>,
    stderr: String,
}

#[derive(Debug)]
pub struct Ended {
    /// Nothing, if a signal ended it.
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

fn lines_of(stream: impl Read + Send + 'static) -> Receiver<String> {
    let (sender, lines) = channel();
    std::thread::spawn(move || {
        BufReader::new(stream)
            .lines()
            .map_while(Result::ok)
            .try_for_each(|line| sender.send(line))
    });
    lines
}

fn next_line(lines: &Receiver<String>, so_far: &mut String) -> Option<String> {
    let line = match lines.recv_timeout(PATIENCE) {
        Err(RecvTimeoutError::Timeout) => panic!("the process hangs, after writing:\n{so_far}"),
        line => line.ok()?,
    };
    assert_no_secret(&line);
    so_far.extend([&line, "\n"]);
    Some(line)
}

impl Process {
    pub fn spawn(mut command: Command) -> Self {
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let (lines, warnings) = (
            lines_of(child.stdout.take().unwrap()),
            lines_of(child.stderr.take().unwrap()),
        );
        Self {
            stdin: child.stdin.take(),
            child,
            lines,
            stdout: String::new(),
            warnings,
            stderr: String::new(),
        }
    }

    pub fn write_line(&mut self, line: &str) {
        writeln!(self.stdin.as_mut().unwrap(), "{line}").unwrap();
    }

    /// Nothing, once standard output has closed.
    pub fn read_line(&mut self) -> Option<String> {
        next_line(&self.lines, &mut self.stdout)
    }

    /// A line of standard error; nothing, once that has closed.
    pub fn read_warning(&mut self) -> Option<String> {
        next_line(&self.warnings, &mut self.stderr)
    }

    /// What has been read of standard error.
    pub fn warnings(&self) -> &str {
        &self.stderr
    }

    #[cfg(unix)]
    pub fn signal(&self, signal: rustix::process::Signal) {
        rustix::process::kill_process(rustix::process::Pid::from_child(&self.child), signal)
            .unwrap();
    }

    /// Closes standard input, and waits for the end.
    pub fn finish(mut self) -> Ended {
        self.stdin = None;
        self.wait()
    }

    /// Waits for the end with standard input left open.
    pub fn wait(mut self) -> Ended {
        while self.read_line().is_some() {}
        while self.read_warning().is_some() {}
        let (stdout, stderr) = (
            std::mem::take(&mut self.stdout),
            std::mem::take(&mut self.stderr),
        );
        Ended {
            status: self.child.wait().unwrap().code(),
            stdout,
            stderr,
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
        while !std::thread::panicking() && self.read_warning().is_some() {}
    }
}
