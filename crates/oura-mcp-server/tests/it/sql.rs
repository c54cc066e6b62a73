//! `query_sql`: right rows, few requests, and nothing but reading.

use std::collections::BTreeSet;

use oura_sim::{Failure, Fault};
use oura_testing::documents::{beat, sleep, week};
use oura_testing::{Rig, assert_says, column, data, notes};
use serde_json::{Value, json};

use crate::rig::Executable;

const ENDLESS: &str = "WITH RECURSIVE c(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM c)";

fn in_week(sql: &str) -> Value {
    json!({"sql": sql, "start_date": "2026-03-02", "end_date": "2026-03-08"})
}

fn routes(rig: &Rig) -> BTreeSet<String> {
    rig.sim
        .seen("")
        .iter()
        .map(|seen| seen.path.rsplit('/').next().unwrap().to_owned())
        .collect()
}

#[test]
fn workouts_with_each_days_activity_score_are_one_call_that_reads_two_routes() {
    let rig = Rig::in_zone("America/Los_Angeles");
    let reply = rig.server().call(
        "query_sql",
        in_week("SELECT w.id, day, activity_score FROM workouts w JOIN days USING (day) ORDER BY start_utc"),
    );
    assert_eq!(
        routes(&rig),
        ["daily_activity", "workout"].map(String::from).into()
    );
    assert_eq!(reply["columns"], json!(["id", "day", "activity_score"]));
    assert_says(reply["summary"].as_str().unwrap(), &["2 to 8 March 2026"]);

    let (workouts, activity) = (
        rig.server().call("get_workouts", week()),
        rig.server().call("get_daily_activity", week()),
    );
    let score = |day: &Value| {
        &data(&activity)
            .iter()
            .find(|each| each["day"] == *day)
            .unwrap()["score"]
    };
    let expected: Vec<Value> = data(&workouts)
        .iter()
        .map(|each| json!([each["id"], each["day"], score(&each["day"])]))
        .collect();
    assert!(
        expected.len() > 1 && reply["rows"] == json!(expected),
        "{reply}"
    );
}

#[test]
fn only_a_table_that_is_really_read_is_loaded() {
    for (sql, expected) in [
        (
            "SELECT count(*) AS workouts, 'tags', date('now', '-7 days') FROM sessions -- heart_rate",
            &["session"][..],
        ),
        ("WITH tags AS (SELECT 1) SELECT * FROM tags", &[]),
        ("SELECT count(*) FROM days", &[]),
        (
            "SELECT 1 FROM days JOIN \"Sleep_Periods\" USING (hrv_ms)",
            &["sleep"],
        ),
        (
            "SELECT day FROM days NATURAL JOIN main.tags",
            &["enhanced_tag"],
        ),
        (
            "SELECT day FROM days NATURAL JOIN sleep_periods",
            &["sleep"],
        ),
        ("PRAGMA table_info(heart_rate)", &[]),
    ] {
        let rig = Rig::new();
        assert_ne!(
            rig.server().call("query_sql", in_week(sql))["rows"],
            json!([]),
            "{sql}"
        );
        assert_eq!(Vec::from_iter(routes(&rig)), expected, "{sql}");
    }
}

#[test]
fn days_has_every_metric_as_get_metrics_gives_it() {
    let rig = Rig::in_zone("Asia/Kathmandu");
    let reply = rig
        .server()
        .call("query_sql", in_week("SELECT * FROM days"));
    let mut arguments = week();
    arguments["metrics"] = json!(Vec::from_iter(
        oura_analysis::metric::all().map(|metric| metric.name)
    ));
    let table = rig.server().call("get_metrics", arguments);
    assert_eq!(reply["columns"], table["columns"]);
    for day in 0..7 {
        assert_eq!(reply["rows"][day][0], table["rows"][day][0]);
        for (place, metric) in (1..).zip(oura_analysis::metric::all()) {
            let [exact, rounded] = [&reply, &table].map(|each| each["rows"][day][place].as_f64());
            let gap = exact
                .zip(rounded)
                .map(|(exact, rounded)| (exact - rounded).abs() * 10_f64.powi(metric.places));
            assert!(
                gap.map_or(exact == rounded, |gap| gap < 0.501),
                "{} {exact:?} {rounded:?}",
                metric.name
            );
        }
    }
}

#[test]
fn times_are_local_and_utc_and_what_was_not_measured_is_null() {
    let rig = Rig::in_zone("Asia/Kathmandu");
    let mut nap = sleep(
        "nap",
        "sleep",
        "2026-03-03",
        "2026-03-03T14:00:00+05:45",
        "2026-03-03T14:20:00+05:45",
        450,
    );
    (nap["average_heart_rate"], nap["average_hrv"]) = (json!(0.0), json!(0));
    let night = sleep(
        "night",
        "long_sleep",
        "2026-03-03",
        "2026-03-02T23:30:00.000+05:45",
        "2026-03-03T07:00:00+05:45",
        24000,
    );
    rig.sim.serve("sleep", vec![nap, night]);
    let times = [
        "2026-03-01T18:14:59Z",
        "2026-03-01T18:15:00Z",
        "2026-03-02T20:00:00Z",
        "2026-03-02T21:00:00Z",
    ];
    rig.sim.serve(
        "heartrate",
        times
            .iter()
            .zip([70, 60, 50, 0])
            .map(|(time, bpm)| beat(time, bpm, "rest"))
            .collect(),
    );
    let mut server = rig.server();
    let mut rows = |sql| server.call("query_sql", in_week(sql))["rows"].take();

    let expected = json!([
        [
            "night",
            1,
            "2026-03-02 23:30:00",
            "23",
            "2026-03-02 17:45:00",
            400,
            null,
            null
        ],
        [
            "nap",
            0,
            "2026-03-03 14:00:00",
            "14",
            "2026-03-03 08:15:00",
            7.5,
            null,
            null
        ],
    ]);
    let sql = "SELECT id, is_main, start_local, strftime('%H', start_local), start_utc, total_sleep_min, sleep_hr_bpm, hrv_ms \
        FROM sleep_periods";
    assert_eq!(rows(sql), expected);
    let first = json!([
        "2026-03-02",
        "2026-03-02 00:00:00",
        "2026-03-01 18:15:00",
        60,
        "rest"
    ]);
    assert_eq!(rows("SELECT * FROM heart_rate LIMIT 1")[0], first);
    let sql = "SELECT id, avg(bpm) FROM sleep_periods JOIN heart_rate ON time_utc BETWEEN start_utc AND end_utc GROUP BY id";
    assert_eq!(rows(sql), json!([["night", 50]]));
    let sql = "SELECT median(value), stdev(value), sqrt(9), pow(2, 3), floor(-0.5), 1.0 / 3, 1e999, x'0aff', median(null) \
        FROM json_each('[1, 2, null, 4, 9]')";
    assert_eq!(
        rows(sql),
        json!([[3, 3.559026, 3, 8, -1, 0.333333, null, "0AFF", null]])
    );
    let sql =
        "SELECT trim('éxaxé', 'xé'), ltrim(100, 1), rtrim(2.50, '5'), trim(null, 'a'), trim(' a ')";
    assert_eq!(rows(sql), json!([["a", "00", "2.", null, "a"]]));
    let sql = "EXPLAIN QUERY PLAN SELECT (SELECT max(bpm) FROM heart_rate h WHERE h.day = d.day) FROM days d";
    assert_says(&rows(sql).to_string(), &["USING INDEX by_day"]);
}

#[test]
fn the_default_range_is_named_and_today_is_the_wearers() {
    let (rig, today) = Rig::at_noon();
    let reply = rig.server().call(
        "query_sql",
        json!({"sql": "SELECT count(*), max(day), today() FROM days"}),
    );
    assert_eq!(reply["rows"], json!([[365, today, today]]));
    assert_says(&notes(&reply), &["The tables begin on 1 January 2026"]);
    let reply = rig.server().call(
        "query_sql",
        json!({"sql": "SELECT count(*) FROM days LEFT JOIN heart_rate ON 0"}),
    );
    assert_eq!(reply["rows"], json!([[31]]));
}

#[test]
fn the_range_follows_the_dates_of_the_query_or_the_query_fails() {
    let rig = Rig::new();
    let days = [
        "2023-12-31",
        "2024-01-01",
        "2024-07-01",
        "2024-12-31",
        "2026-03-03",
    ];
    rig.sim.serve(
        "workout",
        days.map(|day| json!({"id": day, "day": day})).into(),
    );
    let mut server = rig.server();
    for (condition, count) in [
        ("day LIKE '2024%'", 3),
        ("strftime('%Y', day) = '2023'", 1),
        ("day < '2024-07-01'", 2),
        ("day > '2020'", 5),
    ] {
        let sql = format!("SELECT count(*) FROM workouts WHERE {condition}");
        assert_eq!(
            server.call("query_sql", json!({"sql": sql}))["rows"],
            json!([[count]]),
            "{condition}"
        );
    }
    for arguments in [
        in_week("SELECT count(*) FROM workouts WHERE day LIKE '2024%'"),
        json!({"sql": "SELECT count(*) FROM heart_rate WHERE day LIKE '2024%'"}),
    ] {
        assert_says(&server.fail("query_sql", arguments), &["start_date"]);
    }
}

#[test]
fn a_route_that_fails_is_never_an_empty_table() {
    let rig = Rig::new();
    rig.sim
        .add_fault(Fault::always("workout", Failure::Status(403)));
    for sql in [
        "SELECT count(*) FROM workouts",
        "SELECT sum(workout_min) FROM days",
    ] {
        assert_says(&rig.server().fail("query_sql", in_week(sql)), &["403"]);
    }
    let reply = rig.server().call(
        "query_sql",
        in_week("SELECT count(steps), count(workout_min) FROM days"),
    );
    assert_eq!(reply["rows"], json!([[7, 0]]));
    assert_says(
        reply["summary"].as_str().unwrap(),
        &["`workout_min` was null"],
    );
}

#[test]
fn nothing_but_reading_is_possible() {
    let rig = Rig::new();
    let mut server = rig.server();
    for sql in [
        "DELETE FROM days",
        "INSERT INTO tags (id) VALUES ('x') RETURNING id",
        "WITH a AS (SELECT 1) UPDATE days SET steps = 0",
        "DROP TABLE workouts",
        "CREATE TEMP TABLE t AS SELECT * FROM days",
        "CREATE VIRTUAL TABLE t USING fts5(a)",
        "ATTACH 'attached.db' AS a",
        "VACUUM INTO 'copy.db'",
        "VACUUM",
        // Nothing but the authorizer stands in the way of this one.
        "EXPLAIN ATTACH 'attached.db' AS a",
        "BEGIN",
        "REINDEX",
        "PRAGMA query_only = 0",
        "PRAGMA temp_store = FILE",
        "PRAGMA hard_heap_limit = 1",
        "PRAGMA writable_schema = 1",
        "SELECT * FROM pragma_database_list",
        "SELECT load_extension('x')",
        "SELECT fts3_tokenizer('simple')",
        "-- nothing",
    ] {
        assert_says(
            &server.fail("query_sql", json!({"sql": sql})),
            &["Only reading is allowed"],
        );
    }
    for (sql, phrase) in [
        ("SELECT 1; SELECT 2", "one statement at a time"),
        ("SELECT 1; DROP TABLE days", ""),
        (
            "SELECT hrv FROM days",
            "no such column: hrv. For the columns, run SELECT sql FROM sqlite_schema",
        ),
        ("SELECT avg(\"hrv\") FROM days", "no such column"),
        ("SELECT * FROM sleep", "The tables are days, sleep_periods,"),
        ("SELECT readfile('x')", "no such function"),
        ("SELECT * FROM days WHERE day = ?", "parameter"),
        (&format!("SELECT {}", "x".repeat(5000)), "no such column"),
    ] {
        assert_says(&server.fail("query_sql", json!({"sql": sql})), &[phrase]);
    }
    assert!(rig.sim.seen("").is_empty() && std::fs::read_dir(rig.home()).unwrap().count() == 1);
    assert_eq!(
        server.call(
            "query_sql",
            json!({"sql": "SELECT 'DROP TABLE days;' ; -- fine"})
        )["rows"],
        json!([["DROP TABLE days;"]])
    );
}

#[test]
fn time_memory_and_the_reply_have_limits_and_the_server_goes_on() {
    let mut hurried = Rig::new().with("OURA_MCP_CALL_SECONDS", 1).server();
    assert_says(
        &hurried.fail(
            "query_sql",
            json!({"sql": format!("{ENDLESS} SELECT count(*) FROM c")}),
        ),
        &["too long"],
    );

    let rig = Rig::new().with("OURA_MCP_MAX_REPLY_TOKENS", 1000);
    let mut server = rig.server();
    for (sql, phrase) in [
        (
            format!("{ENDLESS} SELECT zeroblob(90000) || n FROM c ORDER BY 1"),
            "384 MiB",
        ),
        (
            "SELECT printf('%.*c', 50000, 'x')".to_owned(),
            "Not even the first row",
        ),
        (
            format!("SELECT 1 AS {} WHERE 0", "x1".repeat(5000)),
            "Not even the first row",
        ),
        (
            "SELECT zeroblob(2000000000)".to_owned(),
            "passes 100000 bytes",
        ),
        (
            format!("SELECT 1 {}", "+ 1".repeat(10_000)),
            "the query 20000",
        ),
        (
            format!("SELECT {}1{}", "(".repeat(5000), ")".repeat(5000)),
            "refuses the query",
        ),
    ] {
        assert_says(&server.fail("query_sql", json!({"sql": sql})), &[phrase]);
    }
    let endless = server.begin(
        "query_sql",
        json!({"sql": format!("{ENDLESS} SELECT count(*) FROM c")}),
    );
    assert_eq!(
        column(&server.call("get_daily_sleep", week()), "day")[0],
        "2026-03-02"
    );
    server.notify("notifications/cancelled", json!({"requestId": endless}));

    let reply = server.call(
        "query_sql",
        json!({"sql": format!("{ENDLESS} SELECT n FROM c")}),
    );
    let rows = reply["rows"].as_array().unwrap();
    assert!(reply["truncated"] == true && rows.len() > 50 && rows[rows.len() - 1][0] == rows.len());
    assert!(
        tiktoken_rs::o200k_base_singleton()
            .encode_ordinary(&reply.to_string())
            .len()
            <= 1000
    );
    assert_says(reply["summary"].as_str().unwrap(), &["only the first"]);
}

#[test]
fn a_sort_too_large_for_one_run_is_right_and_makes_no_file() {
    let folder = tempfile::tempdir().unwrap();
    // SQLite unlinks a temporary file at once, so only the folder's time would show that there was
    // one.
    let modified = || folder.path().metadata().unwrap().modified().unwrap();
    let before = modified();
    let rig = Rig::new()
        .with("SQLITE_TMPDIR", folder.path().display())
        .with("TMP", folder.path().display());
    let sql = format!(
        "{ENDLESS}, wide AS MATERIALIZED (SELECT n, printf('%0500d', n % 7000) AS text FROM c LIMIT 21000)
         SELECT count(*), min(times), max(times) FROM (SELECT count(*) AS times FROM wide GROUP BY text)"
    );
    assert_eq!(
        rig.server().call("query_sql", json!({"sql": sql}))["rows"],
        json!([[7000, 3, 3]])
    );
    assert_eq!(modified(), before);
}

#[test]
fn the_schema_is_a_resource_and_one_query_away_even_when_signed_out() {
    let mut server = Rig::signed_out().server();
    let listed = server.request("resources/list", json!({}))["result"]["resources"].take();
    let read = server.request("resources/read", json!({"uri": listed[0]["uri"]}));
    let schema = read["result"]["contents"][0]["text"].as_str().unwrap();
    insta::assert_snapshot!("sql_schema", schema);
    let reply = server.call("query_sql", json!({"sql": "SELECT sql FROM sqlite_schema"}));
    let tables = reply["rows"].as_array().unwrap();
    assert!(
        tables.len() == 11
            && tables
                .iter()
                .all(|table| schema.contains(table[0].as_str().unwrap()))
    );

    let mut server = Rig::signed_out().with("OURA_MCP_TOOLSETS", "data").server();
    assert_eq!(
        server.request("resources/list", json!({}))["result"]["resources"],
        json!([])
    );
    assert!(
        server.request("resources/read", json!({"uri": listed[0]["uri"]}))["error"].is_object()
    );
}

#[test]
fn csv_is_the_whole_result_with_every_column_and_no_formula() {
    let rig = Rig::new().with("OURA_MCP_MAX_REPLY_TOKENS", 300);
    let tag = json!({"id": "t", "start_day": "2026-03-03", "tag_type_code": null, "comment": "=1+1'); DROP TABLE tags; --"});
    rig.sim.serve("enhanced_tag", vec![tag]);
    let csv = |sql: &str| {
        let ended = rig.run(&[
            "call",
            "query_sql",
            &format!("sql={sql}"),
            "end_date=2026-03-08",
            "--format",
            "csv",
        ]);
        assert_eq!(ended.status, Some(0), "{ended:?}");
        ended.stdout
    };
    assert_eq!(
        csv("SELECT name, -1.5 AS \"=x\", 1 AS name FROM tags"),
        "name,'=x,name\n'=1+1'); DROP TABLE tags;' --,-1.5,1\n"
    );
    assert_eq!(
        csv("SELECT -1 AS a, '5+SUM(1)' AS b"),
        "a,b\n-1,\"5+SUM(1)\"\n"
    );
    assert_eq!(csv("SELECT day, name FROM tags WHERE 0"), "day,name\n");
    let many = csv(&format!("{ENDLESS} SELECT n FROM c LIMIT 30000"));
    assert!(many.lines().count() == 30_001 && many.ends_with("\n30000\n"));
}

#[test]
fn a_streamed_result_that_fails_says_that_it_is_incomplete() {
    let csv = |rows: usize| {
        let sql = format!("sql={ENDLESS} SELECT iif(n > {rows}, json('broken'), n) AS n FROM c");
        Rig::signed_out().run(&["call", "query_sql", &sql, "--format", "csv"])
    };
    let (early, late) = (csv(100), csv(25_000));
    assert!(
        early.status != Some(0) && early.stdout.is_empty(),
        "{early:?}"
    );
    assert_eq!(late.status, Some(1));
    assert_says(
        &late.stderr,
        &[&format!(
            "incomplete: it stops after {} rows",
            late.stdout.lines().count() - 1
        )],
    );
}

#[test]
fn hours_and_days_of_heart_rate_are_those_of_get_heart_rate_also_when_the_clock_changes() {
    let rig = Rig::in_zone("America/New_York");
    let mut server = rig.server();
    let (first, last) = ("2025-10-31", "2025-11-08");
    for (span, table, hour) in [
        ("day", "heart_rate_days", "0"),
        ("hour", "heart_rate_hours", "hour"),
    ] {
        let listed = server.call(
            "get_heart_rate",
            json!({"start_datetime": first, "end_datetime": last, "aggregate": span}),
        );
        let as_row = |bucket: &Value| {
            let start = bucket["start"].as_str().unwrap();
            let figures =
                ["samples", "min_bpm", "avg_bpm", "max_bpm"].map(|name| bucket[name].as_f64());
            (
                start[..10].to_owned(),
                start[11..13].parse::<u8>().unwrap(),
                figures,
            )
        };
        let sql = format!(
            "SELECT day, {hour}, json_array(samples, min_bpm, avg_bpm, max_bpm) FROM {table}"
        );
        let reply = server.call(
            "query_sql",
            json!({"sql": sql, "start_date": first, "end_date": last}),
        );
        let rows: Vec<(String, u8, String)> =
            serde_json::from_value(reply["rows"].clone()).unwrap();
        let rows = rows
            .into_iter()
            .map(|(day, hour, figures)| (day, hour, serde_json::from_str(&figures).unwrap()));
        assert!(data(&listed).len() >= 9 && listed["truncated"] == false);
        assert_eq!(
            Vec::from_iter(rows),
            Vec::from_iter(data(&listed).iter().map(as_row))
        );
    }
}

#[test]
fn a_sample_has_the_same_times_whichever_columns_are_read() {
    let rig = Rig::in_zone("America/New_York");
    let mut server = rig.server();
    let mut ask = |columns: &str| {
        let sql = format!("SELECT {columns} FROM heart_rate WHERE rowid % 7 = 0");
        server.call(
            "query_sql",
            json!({"sql": sql, "start_date": "2025-11-01", "end_date": "2025-11-03"}),
        )["rows"]
            .take()
    };
    let all = ask("*");
    assert!(all.as_array().unwrap().len() > 50);
    for (place, name) in ["day", "time_local", "time_utc", "bpm", "source"]
        .into_iter()
        .enumerate()
    {
        assert_eq!(
            ask(name),
            Value::from_iter(
                all.as_array()
                    .unwrap()
                    .iter()
                    .map(|row| json!([row[place]]))
            )
        );
    }
}
