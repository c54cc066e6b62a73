//! The commands, and their flags and operands as `--help` shows them.

use oura_testing::Rig;

use super::Facts;
use crate::rig::Executable;

pub fn observe(rig: Rig) -> Facts {
    let mut facts = Facts::new();
    describe_with_subcommands(&rig, &[], &mut facts);
    let login = std::path::Path::new(&crate::rig::executable()).with_file_name("oura-mcp-login");
    let help = rig
        .command(login.to_str().unwrap(), &["--help"])
        .output()
        .unwrap()
        .stdout;
    describe("oura-mcp-login", str::from_utf8(&help).unwrap(), &mut facts);

    // A wrong value is answered with the right ones.
    for args in [
        &["--source"][..],
        &["--toolsets"],
        &["--transport"],
        &["call", "--format"],
        &["setup"],
        &["completions"],
    ] {
        let refusal = rig.run(&[args, &["?"]].concat()).stderr;
        let (_, choices) = refusal
            .split_once("one of: ")
            .or(refusal.split_once("possible values: "))
            .unwrap();
        for choice in choices.split(['.', ']']).next().unwrap().split(',') {
            facts.insert(format!(
                "command {} takes {}",
                args.join(" "),
                choice.trim()
            ));
        }
    }
    facts
}

fn describe_with_subcommands(rig: &Rig, words: &[&str], facts: &mut Facts) {
    let help = rig.run(&[words, &["--help"]].concat()).stdout;
    describe(
        &if words.is_empty() {
            "oura-mcp-server".to_owned()
        } else {
            words.join(" ")
        },
        &help,
        facts,
    );
    let Some((_, commands)) = help.split_once("Commands:\n") else {
        return;
    };
    for line in commands
        .lines()
        .take_while(|line| !line.is_empty())
        .filter(|line| !line.starts_with("   "))
    {
        let command = line.split_whitespace().next().unwrap();
        if command != "help" {
            describe_with_subcommands(rig, &[words, &[command]].concat(), facts);
        }
    }
}

fn describe(command: &str, help: &str, facts: &mut Facts) {
    let usage = help
        .lines()
        .find(|line| line.starts_with("Usage: "))
        .unwrap();
    let required: Vec<&str> = usage
        .split(' ')
        .filter(|word| word.starts_with(['<', '-']))
        .collect();
    facts.insert(format!(
        "command {command} requires [{}]",
        required.join(" ")
    ));
    // Descriptions are indented further.
    for line in help
        .lines()
        .filter(|line| line.starts_with("  -") || line.starts_with("      --"))
    {
        let signature = line.trim_start().split("  ").next().unwrap();
        let kind = if signature.contains('<') {
            "with a value"
        } else {
            "alone"
        };
        for flag in signature
            .split([' ', ','])
            .filter(|word| word.starts_with('-'))
        {
            facts.insert(format!("command {command} takes {flag} {kind}"));
        }
    }
}
