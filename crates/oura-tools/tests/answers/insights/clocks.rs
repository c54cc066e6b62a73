//! Nights and tags whose offsets are not the machine's.

use oura_testing::history::{day, night, noise, over, tag, time, wearer, with};
use oura_testing::{assert_found, finding};
use serde_json::{Value, json};

fn night_at(index: i64, offset: &str, hrv: f64) -> Value {
    let times = json!({"bedtime_start": time(index, -1.0, offset), "bedtime_end": time(index, 7.0, offset)});
    night(index, with(times, json!({"average_hrv": hrv})))
}

#[test]
fn a_short_range_that_is_mostly_a_trip_does_not_make_home_the_trip() {
    for away in ["+09:00", "+00:00"] {
        let offset = |index| {
            if (50..55).contains(&index) {
                away
            } else {
                "+02:00"
            }
        };
        let rig = wearer((0..70).map(|index| night_at(index, offset(index), 50.0)));
        let episodes = rig.call("find_episodes", over(48, 56, json!({})))["episodes"].take();
        let [trip] = &episodes.as_array().unwrap()[..] else {
            panic!("{episodes}")
        };
        assert_eq!(
            [&trip["start_date"], &trip["end_date"]],
            [&json!(day(50)), &json!(day(54))]
        );
        let notes = oura_testing::notes(
            &rig.call("compare_periods", over(48, 56, json!({"metrics": "hrv"}))),
        );
        oura_testing::assert_says(&notes, &["25 February to 1 March 2025"]);
    }
}

#[test]
fn a_tag_at_the_wearers_midnight_is_for_the_whole_day_however_its_offset_is_written() {
    let is_tagged = |index: i64| index % 3 == 1;
    for (hour, offset) in [
        (0.0, "-08:00"),
        (1.0, "-07:00"),
        (8.0, "+00:00"),
        (-1.0, "-09:00"),
    ] {
        let hrv = |index| 50.0 + 2.0 * noise(0, index) - 12.0 * f64::from(is_tagged(index - 1));
        let rig = wearer((1..60).map(|index| night_at(index, "-08:00", hrv(index))));
        let stamped = |index| {
            let start = time(index, hour, offset);
            with(
                tag(index, 0.0, "sauna"),
                json!({"start_day": start[..10], "start_time": start}),
            )
        };
        rig.sim.serve(
            "enhanced_tag",
            (0..60)
                .filter(|index| is_tagged(*index))
                .map(stamped)
                .collect(),
        );
        let reply = rig.call(
            "analyze_effect",
            over(0, 59, json!({"factor": "sauna", "metrics": "hrv"})),
        );
        assert_found(finding(&reply, "hrv_ms"), "down", -12.0);
    }
}
