//! Keeps a long-running server from holding memory that it does not use.
//!
//! glibc gives each busy thread an arena of its own, up to eight a core, and an arena keeps what it
//! once needed. A lower limit can be set only by unsafe code, or by a variable that glibc reads as
//! a process starts.

use std::os::unix::process::CommandExt;
use std::process::Command;

const ARENA_LIMIT_VARIABLE: &str = "MALLOC_ARENA_MAX";
/// With fewer, threads wait for each other: two arenas cost a quarter of the calls a second.
const ARENAS: &str = "8";

/// Starts this program again as the same process, with that limit. It returns where a limit is set
/// already, or where that fails.
pub fn restart_with_few_arenas() {
    if std::env::var_os(ARENA_LIMIT_VARIABLE).is_some() {
        return;
    }
    let mut arguments = std::env::args_os();
    let (Ok(executable), Some(name)) = (std::env::current_exe(), arguments.next()) else {
        return;
    };
    // The server is as correct without the limit.
    let _ = Command::new(executable)
        .arg0(name)
        .args(arguments)
        .env(ARENA_LIMIT_VARIABLE, ARENAS)
        .exec();
}
