//! Runs the simulator alone until it is interrupted, or writes its wearer's export.

use std::error::Error;
use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use jiff::Timestamp;
use jiff::tz::TimeZone;
use oura_sim::{
    Behaviour, Bounds, CLIENT_ID, CLIENT_SECRET, ExportFormat, Fault, Simulator, TokenEndpoints,
    Wearer,
};

/// Simulates Oura's API on 127.0.0.1, and prints the variables that point oura-mcp-server at it.
///
/// POST JSON to /sim/behaviour to change any behaviour while it runs. GET /sim/requests counts
/// those so far.
#[derive(Parser)]
#[command(version)]
struct Options {
    /// The port; 0 picks a free one
    #[arg(long, default_value_t = 0)]
    port: u16,
    /// Picks the wearer
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// The wearer's home zone
    #[arg(long, default_value = "UTC", value_parser = TimeZone::get)]
    timezone: TimeZone,
    /// How date bounds are read
    #[arg(long, value_enum, default_value_t)]
    bounds: Bounds,
    /// Documents on a page of a day route
    #[arg(long, default_value_t = Behaviour::default().page_size)]
    page_size: usize,
    /// Delay before every answer
    #[arg(long, default_value_t = 0)]
    latency_ms: u64,
    /// How long an access token lasts
    #[arg(long, default_value_t = Behaviour::default().token_seconds)]
    token_seconds: u64,
    /// Which token endpoints know the application
    #[arg(long, value_enum, default_value_t)]
    token_endpoints: TokenEndpoints,
    /// The application works only at /v2/oauth/authorize and /v2/oauth/token
    #[arg(long)]
    only_newer_addresses: bool,
    /// A fault, such as '{"path":"heartrate","failure":{"status":500},"after":8,"times":1}'
    /// (repeats)
    #[arg(long, value_name = "JSON", value_parser = |text: &str| serde_json::from_str::<Fault>(text))]
    fault: Vec<Fault>,
    /// Writes a signed-in session.json into this folder, which must not hold one yet
    #[arg(long, value_name = "DIR")]
    session_dir: Option<PathBuf>,
    /// The wearer's first day [default: three years ago]
    #[arg(long, value_name = "DATE")]
    since: Option<jiff::civil::Date>,
    /// This many evenly spaced heart-rate samples a day, in place of the ring's uneven density
    #[arg(long, value_name = "SAMPLES")]
    even_pulse: Option<u16>,
    /// In place of serving, writes the wearer's export into this folder
    #[arg(long, value_name = "DIR")]
    export: Option<PathBuf>,
    /// The export's format
    #[arg(long, value_enum, default_value_t, requires = "export")]
    format: ExportFormat,
}

fn main() -> ExitCode {
    let Err(error) = run(Options::parse()) else {
        return ExitCode::SUCCESS;
    };
    eprintln!("error: {error}");
    ExitCode::FAILURE
}

fn run(options: Options) -> Result<(), Box<dyn Error>> {
    let Options {
        bounds,
        page_size,
        latency_ms,
        token_seconds,
        token_endpoints,
        fault: faults,
        ..
    } = options;
    let behaviour = Behaviour {
        bounds,
        page_size,
        latency_ms,
        token_seconds,
        token_endpoints,
        faults,
        ..Behaviour::default()
    };
    let wearer = Wearer::new(options.seed, options.timezone, Timestamp::now());
    let wearer = wearer
        .clone()
        .since(options.since.unwrap_or(wearer.first_day()));
    let wearer = wearer.with_even_pulse(options.even_pulse);
    if let Some(folder) = &options.export {
        let written = wearer.write_export(folder, options.format);
        return Ok(
            written.map_err(|error| format!("cannot write into {}: {error}", folder.display()))?
        );
    }
    let simulator = Simulator::start(wearer, behaviour, options.port)
        .map_err(|error| format!("cannot listen on port {}: {error}", options.port))?;
    if options.only_newer_addresses {
        simulator.keep_only_newer_addresses();
    }
    if let Some(folder) = &options.session_dir {
        let path = folder.join("session.json");
        // Never over an existing file: it could be someone's real sign-in.
        let mut private = std::fs::File::options();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut private, 0o600);
        std::fs::create_dir_all(folder)
            .and_then(|()| private.write(true).create_new(true).open(&path))
            .and_then(|mut file| write!(file, "{}", simulator.session()))
            .map_err(|error| format!("cannot create {}: {error}", path.display()))?;
    }
    let mut out = std::io::stdout();
    writeln!(out, "OURA_MCP_API_URL={}", simulator.origin())?;
    writeln!(out, "OURA_MCP_TOKEN_URL={}", simulator.token_urls())?;
    writeln!(
        out,
        "OURA_MCP_SESSION_STORE=file\nOURA_CLIENT_ID={CLIENT_ID}\nOURA_CLIENT_SECRET={CLIENT_SECRET}"
    )?;
    // The blank line tells a script that it has read them all.
    writeln!(out)?;
    loop {
        std::thread::park();
    }
}
