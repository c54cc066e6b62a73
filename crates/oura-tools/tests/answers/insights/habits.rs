//! The factors that the ring records by itself: kinds of workout, naps, sessions and travel.

use oura_testing::history::{
    chance, day, night, noise, over, sleep, tag, time, wearer, with, workout,
};
use oura_testing::{Rig, assert_found, assert_says, finding, notes, summary};
use serde_json::{Value, json};

use super::effect::{DAYS, affected, days_done};

fn ask(rig: &Rig, factor: &str) -> Value {
    rig.call(
        "analyze_effect",
        over(0, DAYS - 1, json!({"factor": factor, "metrics": "hrv"})),
    )
}

#[track_caller]
fn assert_every_night_is_found(reply: &Value) {
    assert_found(finding(reply, "hrv_ms"), "down", -10.0);
    assert_eq!(reply["findings"][0]["n_with"], days_done().count());
}

fn top_driver(rig: &Rig) -> Value {
    rig.call("find_drivers", over(0, DAYS - 1, json!({"metric": "hrv"})))["findings"][0]["factor"]
        .take()
}

/// Lifts on the days that matter, of which half are hard, and walks on many others.
fn lifter() -> Rig {
    let rig = affected();
    let of = |index, from, activity, intensity| {
        with(
            workout(index, from, from + 1.0),
            json!({"activity": activity, "intensity": intensity}),
        )
    };
    let lifts = days_done().map(|index| {
        of(
            index,
            17.0,
            "strengthTraining",
            if index % 2 == 0 { "hard" } else { "moderate" },
        )
    });
    let walks = (0..DAYS)
        .filter(|index| chance(2, *index) < 0.5)
        .map(|index| of(index, 9.0, "walking", "easy"));
    rig.sim.serve("workout", lifts.chain(walks).collect());
    rig
}

#[test]
fn a_kind_of_workout_is_found_by_its_words_and_told_from_the_others() {
    let rig = lifter();
    for factor in [
        "strength training",
        "workout:strengthTraining",
        "Workout: strength_training",
        "strength",
    ] {
        let reply = ask(&rig, factor);
        assert_every_night_is_found(&reply);
        assert_eq!(
            [&reply["args"]["factor"], &reply["adjusted_for"][0]],
            ["workout:strengthTraining", "workout:walking"]
        );
    }
    assert_found(finding(&ask(&rig, "walks"), "hrv_ms"), "within_noise", 0.0);
    let hard = ask(&rig, "hard workout");
    assert_eq!(
        hard["findings"][0]["n_with"],
        days_done().filter(|index| index % 2 == 0).count()
    );
    insta::assert_snapshot!(summary(&hard));
    assert_eq!(top_driver(&rig), "workout:strengthTraining");
}

#[test]
fn a_tag_takes_the_bare_word_and_an_unknown_factor_lists_all_that_the_wearer_has() {
    let rig = lifter();
    rig.sim.serve("enhanced_tag", vec![tag(5, 12.0, "Walking")]);
    insta::assert_snapshot!(notes(&ask(&rig, "walking")));
    assert_eq!(
        ask(&rig, "ring:walking")["findings"],
        ask(&rig, "workout:walking")["findings"]
    );

    let fail = |factor: &str| {
        rig.fail(
            "analyze_effect",
            over(0, DAYS - 1, json!({"factor": factor})),
        )
    };
    let lifts = format!("strength training ({})", days_done().count());
    assert_says(
        &fail("swimming"),
        &[
            "No tag matches `swimming`",
            "\"Walking\" (1)",
            &lifts,
            "hard_workout (",
        ],
    );
    assert_says(
        &fail("workout:swimming"),
        &["No workout matches `swimming`", &lifts],
    );
    assert_says(&fail("walkng"), &["Did you mean \"Walking\"?"]);
    insta::assert_snapshot!(fail("travel"));
    insta::assert_snapshot!("unknown_factor", fail("swimming"));
}

#[test]
fn a_workout_without_an_intensity_is_unknown_and_not_easy() {
    let rig = affected();
    rig.sim.serve(
        "workout",
        days_done()
            .map(|index| workout(index, 17.0, 18.0))
            .collect(),
    );
    assert_eq!(
        ask(&rig, "hard_workout")["findings"][0]["n"],
        DAYS - days_done().count() as i64
    );
}

#[test]
fn a_nap_goes_with_the_next_night_and_a_doze_or_a_lie_in_is_none() {
    let rig = affected();
    let short = |index, from, to| with(sleep(index, from, to), json!({"type": "sleep"}));
    // Oura dates an evening's nap to the next day.
    let naps = days_done().map(|index| {
        if index % 2 == 0 {
            short(index, 14.0, 14.5)
        } else {
            short(index + 1, -5.5, -5.0)
        }
    });
    let others = (0..DAYS)
        .step_by(3)
        .flat_map(|index| [short(index, 12.0, 12.1), short(index, 7.5, 8.2)]);
    rig.sim.change(|oura| {
        oura.documents
            .get_mut("sleep")
            .unwrap()
            .extend(naps.chain(others))
    });
    assert_every_night_is_found(&ask(&rig, "nap"));
    assert_eq!(top_driver(&rig), "nap");

    rig.sim.serve("enhanced_tag", vec![tag(5, 12.0, "Nap")]);
    assert_eq!(top_driver(&rig), "ring:nap");
    assert_every_night_is_found(&ask(&rig, "ring:nap"));
}

#[test]
fn a_session_goes_with_the_night_that_follows_it_even_after_midnight() {
    let rig = affected();
    let session = |index: i64, hours, kind| json!({"id": format!("{index} {hours}"), "day": day(index), "type": kind, "start_datetime": time(index, hours, "+00:00")});
    let late = |index: i64| {
        if index % 2 == 0 {
            session(index, 21.0, "meditation")
        } else {
            session(index + 1, 0.5, "meditation")
        }
    };
    rig.sim.serve("session", days_done().map(late).collect());
    assert_every_night_is_found(&ask(&rig, "session"));
    assert_eq!(top_driver(&rig), "session");

    rig.sim.change(|oura| {
        oura.documents
            .get_mut("session")
            .unwrap()
            .extend((0..30).map(|index| session(index, 9.0, "rest")))
    });
    assert_every_night_is_found(&ask(&rig, "Meditation"));
    assert_eq!(ask(&rig, "session:rest")["findings"][0]["n_with"], 30);
}

#[test]
fn travel_is_the_nights_in_another_zone_and_those_that_were_tagged() {
    let (is_away, is_tagged) = (
        |index: i64| index % 50 >= 40,
        |index: i64| index == 21 || index == 75,
    );
    let nights = (0..DAYS).map(|index| {
        let hrv = 60.0 + 3.0 * noise(0, index) - 8.0 * f64::from(is_away(index) || is_tagged(index));
        let offset = if is_away(index) { "+05:00" } else { "+00:00" };
        night(index, json!({"average_hrv": hrv, "bedtime_start": time(index, -1.0, offset), "bedtime_end": time(index, 7.0, offset)}))
    });
    let rig = wearer(nights).with("OURA_MCP_TIMEZONE", "UTC");
    let reply = ask(&rig, "travel");
    assert_eq!(
        [&reply["findings"][0]["n_with"], &reply["findings"][0]["n"]],
        [40, DAYS]
    );
    insta::assert_snapshot!(summary(&reply));

    rig.sim.serve(
        "enhanced_tag",
        vec![
            tag(20, 12.0, "tag_generic_airplane"),
            tag(74, 12.0, "Travel"),
        ],
    );
    let reply = ask(&rig, "Travelling");
    assert_found(finding(&reply, "hrv_ms"), "down", -8.0);
    assert_eq!(
        [
            &reply["findings"][0]["n_with"],
            &ask(&rig, "tag:travel")["findings"][0]["n_with"]
        ],
        [42, 2]
    );
    assert_eq!(top_driver(&rig), "travel");
}
