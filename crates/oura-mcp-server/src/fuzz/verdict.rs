//! What must hold for the outcome of any call, whatever went into it.

use oura_tools::ToolError;
use oura_tools::reply::{Reply, Report};
use serde_json::Value;

/// Says whether the call succeeded. `input` is what the fuzzer wrote, which a reply may quote.
pub(super) fn judge(outcome: &Result<Reply, ToolError>, input: &[u8]) -> bool {
    match outcome {
        Ok(reply @ (Reply::List(_) | Reply::Insight(_) | Reply::Record(_))) => {
            let reply = &reply.json().unwrap();
            assert_finite(&reply.to_string(), input);
            judge_list(reply);
            reply["findings"]
                .as_array()
                .into_iter()
                .flatten()
                .for_each(judge_finding);
        }
        Ok(Reply::Picture(picture)) => {
            assert_finite(&picture.caption, input);
            assert_finite(&picture.svg, input);
        }
        Ok(Reply::Prose(text) | Reply::Report(Report { html: text, .. })) => {
            assert_finite(text, input)
        }
        Err(error @ (ToolError::Crashed | ToolError::Raster(_) | ToolError::OutOfTime)) => {
            panic!("{error}")
        }
        Err(error) => assert_plain(&error.to_string()),
    }
    outcome.is_ok()
}

/// An error is short, and holds nothing that a terminal would act on.
pub(super) fn assert_plain(error: &str) {
    assert!(error.chars().count() < 1_000, "a long error: {error}");
    assert!(
        !error.contains(|each: char| each.is_control() && each != '\n'),
        "a control character: {error:?}"
    );
}

fn assert_finite(text: &str, input: &[u8]) {
    let input = String::from_utf8_lossy(input).to_lowercase();
    let words = text.split(|each: char| !each.is_ascii_alphanumeric() && !"+/".contains(each));
    for word in words.filter(|word| ["NaN", "inf"].contains(word)) {
        assert!(input.contains(&word.to_lowercase()), "{word} in {text}");
    }
}

fn judge_list(reply: &Value) {
    let Some(rows) = reply["data"]
        .as_array()
        .filter(|_| reply["tool"].is_string())
    else {
        return;
    };
    assert_eq!(reply["count"], rows.len());
    assert_eq!(reply["truncated"] == true, reply["next_token"].is_string());
    let (Some(first), Some(last)) = (
        reply["args"]["start_date"].as_str(),
        reply["args"]["end_date"].as_str(),
    ) else {
        return;
    };
    assert!(first <= last);
    // A span has no `day`, and Oura's own spelling of one is passed on.
    let dated = rows
        .iter()
        .filter(|row| row["start_day"].is_null())
        .filter_map(|row| row["day"].as_str());
    let days: Vec<&str> = dated
        .filter(|day| day.len() == first.len() && day.as_bytes()[4] == b'-')
        .collect();
    assert!(
        days.is_sorted() && days.iter().all(|day| (first..=last).contains(day)),
        "{reply}"
    );
}

fn judge_finding(finding: &Value) {
    let [low, estimate, high] = [
        &finding["interval"][0],
        &finding["estimate"],
        &finding["interval"][1],
    ]
    .map(Value::as_f64);
    match finding["verdict"].as_str() {
        Some("up") => assert!(
            Some(0.0) <= low && low <= estimate && estimate <= high,
            "{finding}"
        ),
        Some("down") => assert!(
            low.is_some() && low <= estimate && estimate <= high && high <= Some(0.0),
            "{finding}"
        ),
        Some("within_noise") => assert!(
            low.is_some() && low <= estimate && estimate <= high,
            "{finding}"
        ),
        _ => {}
    }
}
