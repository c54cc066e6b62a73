//! A list tool on the first line, then the content of a `next_token`. The checksum is no secret, so
//! it is added here.

use oura_tools::Toolbox;
use oura_tools::reply::seal;
use serde_json::Value;

use super::scene::{self, IMPORTED};
use super::{headed, verdict};

pub(super) fn check(input: &[u8]) -> bool {
    let Some((head, content)) = headed(input) else {
        return false;
    };
    let toolbox = Toolbox::new(scene::export_settings(IMPORTED.path())).unwrap();
    let (name, aggregate) = head.split_once(' ').unzip();
    let name = name.unwrap_or(head);
    let follow = |token: &str| {
        let given = [("next_token", Some(token)), ("aggregate", aggregate)];
        let given = given
            .into_iter()
            .filter_map(|(name, value)| Some((name.to_owned(), Value::from(value?))));
        let outcome = scene::run(&toolbox, name, given.collect());
        verdict::judge(&outcome, input);
        outcome.ok()?.json()
    };
    follow(&String::from_utf8_lossy(content));
    let scope = aggregate.map_or_else(
        || format!("{name} export"),
        |by| format!("{name} export {by} UTC"),
    );
    let Some(reply) = follow(&seal(&scope, content)) else {
        return false;
    };
    // Whatever token came in, the one that goes out must work, and lead on.
    if let Some(token) = reply["next_token"].as_str() {
        let next = follow(token).unwrap();
        assert!(
            next["next_token"] != token && next["args"] == reply["args"],
            "{reply}\n{next}"
        );
        assert!(
            next["data"][0].is_null()
                || !reply["data"].as_array().unwrap().contains(&next["data"][0]),
            "{next}"
        );
    }
    true
}

pub(super) fn seeds() -> Vec<Vec<u8>> {
    let tools = [
        "get_daily_summary",
        "get_sleep_periods",
        "get_workouts",
        "get_enhanced_tags",
        "get_heart_rate",
        "get_heart_rate hour",
        "get_heart_rate day",
        "get_ring_battery_level",
    ];
    // The whole history, to be continued in the middle of it.
    let content = r#"[7,[1777593600,1781481600],[1780272000,1780272000000,"5a"]]"#;
    tools.map(|tool| format!("{tool}\n{content}").into()).into()
}
