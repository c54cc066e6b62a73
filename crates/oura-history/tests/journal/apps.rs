//! A sample of each known app's export.

use jiff::tz::TimeZone;
use oura_history::journal::{self, Options, Table, Today};

use crate::{TODAY, assert_says, column, left_out, read, values};

/// That the file is taken for `app`, and has just those columns with those values.
#[track_caller]
fn assert_read(table: &Table, app: &str, expected: &[(&str, &str)]) {
    let found = Vec::from_iter(
        table
            .columns
            .iter()
            .map(|column| (column.name.as_str(), values(table, &column.name))),
    );
    assert_eq!(
        (
            table.app,
            Vec::from_iter(found.iter().map(|(name, values)| (*name, values.as_str())))
        ),
        (Some(app), expected.to_vec())
    );
}

#[test]
fn daylio_with_whole_dates_or_with_a_column_of_years() {
    let rows = [
        "4,Wednesday,1:30 AM,Meh-ish,",
        "2,Monday,9:00 PM,rad,choir | sauna",
        "2,Monday,8:00 AM,bad,",
        "1,Sunday,20:00,awful,sauna",
    ];
    let new = rows
        .map(|row| {
            format!(
                "2026-03-0{},March {row},,\"A note, with a comma\"\n",
                &row[..1]
            )
        })
        .concat();
    let old = rows.map(|row| format!("2026,March {row},\n")).concat();
    let expected = [
        ("mood_meh_ish", "0 0 ? 1"),
        ("mood", "1 3.5 ? ?"),
        ("choir", "0 1 ? 0"),
        ("sauna", "1 1 ? 0"),
    ];
    let table = read(format!(
        "\u{feff}full_date,date,weekday,time,mood,activities,scales,note\n{new}"
    ));
    assert_read(&table, "Daylio", &expected);
    assert!(column(&table, "mood").is_outcome && !column(&table, "sauna").is_outcome);
    assert_says(&table.remarks.concat(), &["unscored", "Meh-ish"]);
    assert_read(
        &read(format!(
            "year,date,weekday,time,mood,activities,note\n{old}"
        )),
        "Daylio",
        &expected,
    );
}

#[test]
fn bearable() {
    let table = read(
        "date,weekday,time of day,category,rating/amount,detail,notes\n\
        1st Mar 2026,Sunday,am,Symptom,2,Hip (right) pain (Moderate),\n\
        1st Mar 2026,Sunday,pm,Symptom,1,Hip (right) pain (Mild),\n\
        1st Mar 2026,Sunday,8:00,Meds/Supplements,10,Zinc (mg),\n\
        1st Mar 2026,Sunday,2:00,Meds/Supplements,15,Zinc (mg),\n\
        2nd Mar 2026,Monday,mid,Symptom,3,Nausea (Severe),\n\
        2nd Mar 2026,Monday,,Sleep,7:10,Asleep 23:00 - 06:10,\n\
        2nd Mar 2026,Monday,all day,Lifestyle,,☕ Caffeine - A lot | Alcohol - None,\n\
        3rd Mar 2026,Tuesday,9:00,Mood,6,Calm,\n\
        3rd Mar 2026,Tuesday,9:00,Gratitudes,,The sun,\n",
    );
    let expected = [
        ("hip_right_pain", "2 0 ?"),
        ("zinc_mg", "25 ? ?"),
        ("nausea", "0 3 ?"),
        ("sleep", "? 430 ?"),
        ("caffeine", "? 1 ?"),
        ("alcohol", "? 0 ?"),
        ("mood", "? ? 6"),
    ];
    assert_read(&table, "Bearable", &expected);
    assert!(column(&table, "sleep").is_morning);
}

#[test]
fn visible() {
    let table = read(
        "observation_date,tracker_name,tracker_category,observation_value \n\
        2026-03-03,Crash,Experience,1 \n2026-03-03,HR Variability,Measurement,48 \n2026-03-03,Note,Note,A hard day \n\
        2026-03-02,Walking a mile,Funcap_walking,3 \n2026-03-02,Light sensitivity,Sensory,1 \n2026-03-01,Crash,Experience,0 \n",
    );
    assert_read(
        &table,
        "Visible",
        &[
            ("crash", "0 ? 1"),
            ("hr_variability", "? ? 48"),
            ("light_sensitivity", "? 1 ?"),
        ],
    );
    assert!(table.columns.iter().all(|column| column.is_outcome));
}

#[test]
fn loop_habit_tracker_in_codes_or_in_words() {
    let coded = "Date,Floss,Walk,Pages,Unused,\n2026-03-05,-1,-1,-1,-1,\n2026-03-04,-1,2,0,-1,\n2026-03-03,3,0,-1,-1,\n2026-03-02,2,-1,1500,-1,\n2026-03-01,-1,1,20000,-1,\n";
    let word = |cell| match cell {
        "-1" => "UNKNOWN",
        "0" => "NO",
        "1" => "YES_AUTO",
        "2" => "YES_MANUAL",
        "3" => "SKIP",
        other => other,
    };
    let worded = Vec::from_iter(coded.split(',').map(word)).join(",");
    for text in [coded, &worded] {
        let table = read(text);
        assert_read(
            &table,
            "Loop Habit Tracker",
            &[
                ("floss", "? 1 ? 0 ?"),
                ("walk", "0 ? 0 1 ?"),
                ("pages", "20 1.5 ? 0 ?"),
            ],
        );
        assert_says(left_out(&table, "unused"), &["no values"]);
    }
    assert_eq!(
        read("Date,Mood,Sleep\n2026-03-01,-1,2\n2026-03-02,2,\n").app,
        None
    );
}

#[test]
fn whoop_answers_are_of_the_day_before_the_sleep() {
    let table = read(
        "Cycle start time,Cycle end time,Cycle timezone,Question text,Answered yes,Notes\n\
        2026-03-03 23:10:00,,UTCZ,Have any alcoholic drinks? ,false,\n\
        2026-03-03 05:20:00,2026-03-03 23:10:00,UTCZ,Have any alcoholic drinks?,TRUE,\n\
        2026-03-01 22:40:00,2026-03-03 05:20:00,UTCZ,Feel sick or ill?,true,\n",
    );
    assert_read(
        &table,
        "Whoop",
        &[
            ("have_any_alcoholic_drinks", "? 1 0"),
            ("feel_sick_or_ill", "1 ? ?"),
        ],
    );
    assert_eq!(
        (table.columns[0].alias.as_str(), table.columns[1].is_outcome),
        ("alcohol", true)
    );
}

#[test]
fn strava_is_in_utc_and_has_its_days_of_rest() {
    let text = "Activity ID,Activity Date,Activity Name,Activity Type,Distance,Relative Effort,Moving Time,Distance,Max Speed,Calories\n\
        3,\"Mar 4, 2026, 1:10:00 AM\",Evening Swim,Swim,\"1,000\",,1200.0,1000.0,1.1,\n\
        2,\"Mar 1, 2026, 9:00:00 PM\",\"Two\nlines\",Run,4.00,20,1500.0,4000.0,4.2,310.0\n\
        1,\"Mar 1, 2026, 1:00:00 PM\",Morning Run,Run,6.00,35,2100.0,6000.0,4.0,440.0\n";
    let today = Today {
        date: TODAY.date,
        zone: TimeZone::get("America/New_York").unwrap(),
    };
    let table = journal::read(text.as_bytes(), &Options::default(), &today)
        .unwrap()
        .tables
        .remove(0);
    let expected = [
        ("active", "1 0 1"),
        ("swim", "0 0 1"),
        ("distance", "10 0 1"),
        ("moving_time", "60 0 20"),
        ("run", "1 0 0"),
        ("calories", "750 0 0"),
        ("relative_effort", "55 0 0"),
    ];
    assert_read(&table, "Strava", &expected);
}

#[test]
fn stravas_metres_are_found_wherever_their_column_stands() {
    for distances in ["4.00,4000.0", "4000.0,4.00"] {
        let table = read(format!(
            "Activity ID,Activity Date,Activity Type,Distance,Distance\n1,\"Mar 1, 2026, 1:00:00 PM\",Run,{distances}\n"
        ));
        assert_read(
            &table,
            "Strava",
            &[("active", "1"), ("run", "1"), ("distance", "4")],
        );
    }
}

#[test]
fn garmin_keeps_swims_apart() {
    let table = read(
        "Activity Type,Date,Favorite,Title,Distance,Calories,Time,Avg HR\n\
        Open Water Swimming,2026-03-03 07:00:00,false,Lake,\"2,000\",--,00:40:00,0\n\
        Cycling,2026-03-01 10:00:00,false,Hills,61.25,\"1,480\",02:30:30.0,140\n",
    );
    let expected = [
        ("active", "1 0 1"),
        ("open_water_swimming", "0 0 1"),
        ("swim_distance", "0 0 2000"),
        ("time", "150.5 0 40"),
        ("calories", "1480 0 0"),
        ("cycling", "1 0 0"),
        ("distance", "61.25 0 0"),
    ];
    assert_read(&table, "Garmin Connect", &expected);
}

#[test]
fn cronometer_in_its_three_files() {
    let biometrics = read(
        "Day,Group,Metric,Unit,Amount\n2026-03-01,A,Weight,kg,80.0\n2026-03-01,A,Body Fat,%,21\n2026-03-02,A,Weight,lbs,176.4\n2026-03-02,A,Blood Pressure,mmHg,121/79\n",
    );
    assert_read(
        &biometrics,
        "Cronometer",
        &[
            ("weight", "80 80"),
            ("body_fat", "21 ?"),
            ("blood_pressure_systolic", "? 121"),
            ("blood_pressure_diastolic", "? 79"),
        ],
    );
    let expected = [("energy_kcal", "900 ? 1700"), ("caffeine_mg", "90 ? 0")];
    let servings = "Day,Time,Group,Food Name,Amount,Energy (kcal),Caffeine (mg),Zinc (mg)\n2026-03-01,1:00 AM,Snacks,Tea,1 cup,2.0,90,0\n2026-03-01,,Dinner,Pie,1 slice,898.0,,1\n2026-03-03,,Dinner,Stew,2 bowls,1700.0,0,3\n";
    assert_read(&read(servings), "Cronometer", &expected);
    let days = read(
        "Date,Group,Energy (kcal),Caffeine (mg),Completed\n2026-03-01,Dinner,898,0,false\n2026-03-01,Total,900,90,false\n2026-03-02,Total,,,false\n2026-03-03,Total,1700,0,false\n",
    );
    assert_read(&days, "Cronometer", &expected);
    assert!(!days.columns[0].is_outcome);
}

#[test]
fn my_fitness_pal() {
    let table = read(
        "Date,Meal,Calories,Fat (g),Saturated Fat,Iron,Note\n2026-03-01,Lunch,600.0,20.0,4,8,\n2026-03-01,Dinner,950.0,31.5,9,10,\n2026-03-03,Dinner,800.0,22.0,5,0,\n",
    );
    assert_read(
        &table,
        "MyFitnessPal",
        &[("calories", "1550 ? 800"), ("fat_g", "51.5 ? 22")],
    );
}
