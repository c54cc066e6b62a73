//! The guides' answers are the ones that the demo gives. `UPDATE_DOCS=1 cargo test guide` rewrites
//! them.

use oura_testing::demo::{demo, second_demo, untidy_demo};
use oura_testing::{Rig, summary};
use serde_json::{Map, Value};

const GUIDES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/guides");

/// As a quotation, in lines of at most 120 characters.
fn quoted(text: &str) -> String {
    let mut lines = vec![">".to_owned()];
    for word in text.split(' ') {
        if lines.last().unwrap().chars().count() + word.chars().count() >= 120 {
            lines.push(">".to_owned());
        }
        lines.last_mut().unwrap().extend([" ", word]);
    }
    lines.join("\n")
}

#[test]
fn each_command_of_a_guide_is_followed_by_its_answer_and_each_bold_figure_is_from_that() {
    check("questions.md", &demo(), "--demo", 8);
    check("journal.md", &demo(), "--demo", 1);
    check("journal.md", &untidy_demo(), "--demo-wearer untidy", 1);
    check("cycle.md", &second_demo(), "--demo-wearer cycle", 1);
}

#[test]
fn the_readme_quotes_the_guide() {
    let read = |name: &str| {
        std::fs::read_to_string(format!("{GUIDES}/{name}"))
            .unwrap()
            .replace("\r\n", "\n")
    };
    let readme = read("../../README.md");
    let quotation = readme
        .split("\n\n")
        .find(|paragraph| paragraph.starts_with('>'))
        .unwrap();
    assert!(
        read("questions.md").contains(quotation),
        "copy the start of the guide's answer on alcohol into the README"
    );
}

fn check(name: &str, rig: &Rig, flags: &str, least_answers: usize) {
    let (guide, opening) = (
        format!("{GUIDES}/{name}"),
        format!("```sh\noura-mcp-server call {flags} "),
    );
    let tools = rig.tools();
    let committed = std::fs::read_to_string(&guide)
        .unwrap()
        .replace("\r\n", "\n");
    let mut paragraphs = Vec::from_iter(committed.split("\n\n").map(str::to_owned));
    let (mut answer, mut answered) = (String::new(), 0);
    for place in 0..paragraphs.len() {
        if let Some(command) = paragraphs[place].strip_prefix(&opening) {
            let mut words = command
                .trim_end_matches('`')
                .split_whitespace()
                .filter(|word| *word != "\\");
            let tool = words.next().unwrap();
            let pairs = words.map(|word| word.trim_matches('"').split_once('=').unwrap());
            let arguments: Map<String, Value> = pairs
                .map(|(name, value)| (name.to_owned(), value.into()))
                .collect();
            answer = summary(&tools.call(tool, arguments.into())).to_owned();
            assert!(paragraphs[place + 1].starts_with('>'));
            paragraphs[place + 1] = quoted(&answer);
            answered += 1;
        } else if std::env::var_os("UPDATE_DOCS").is_none() {
            let prose = paragraphs[place].replace('\n', " ");
            for bold in prose
                .split("**")
                .skip(1)
                .step_by(2)
                .filter(|bold| bold.contains(|each: char| each.is_ascii_digit()))
            {
                assert!(
                    answer.contains(bold),
                    "the guide explains {bold:?}, which is not in: {answer}"
                );
            }
        }
    }
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(&guide, paragraphs.join("\n\n")).unwrap();
    } else {
        assert!(
            answered >= least_answers && committed == paragraphs.join("\n\n"),
            "run UPDATE_DOCS=1 cargo test guide, and read the guide again"
        );
    }
}
