//! `call render_chart`, and the file that `--out` names.

use base64::prelude::{BASE64_STANDARD, Engine};
use oura_testing::{Rig, assert_says, assert_tidy};
use serde_json::{Value, json};

use crate::rig::{Ended, Executable};

fn night(rig: &Rig, flags: &[&str]) -> Ended {
    rig.run(
        &[
            &["call", "render_chart", "kind=night", "date=2026-03-10"],
            flags,
        ]
        .concat(),
    )
}

fn files(rig: &Rig) -> Vec<String> {
    let names = std::fs::read_dir(rig.home())
        .unwrap()
        .map(|entry| entry.unwrap().file_name().into_string().unwrap());
    names.filter(|name| name != ".oura-mcp-server").collect()
}

#[test]
fn out_writes_the_picture_of_mcp_as_png_or_svg_and_nothing_is_written_without_it() {
    let rig = Rig::new();
    let picture = rig.picture(json!({"kind": "night", "date": "2026-03-10"}));
    let piped: Value = serde_json::from_str(&night(&rig, &[]).stdout).unwrap();
    assert_eq!(
        piped,
        json!({"caption": picture.caption, "mime_type": "image/png", "data": BASE64_STANDARD.encode(&picture.png)})
    );
    let shown = night(&rig, &["--format", "table"]);
    assert!(shown.stdout.trim_end() == picture.caption && shown.stderr.contains("--out FILE.png"));
    assert!(files(&rig).is_empty());

    let saved = night(&rig, &["--out", rig.write("a night.PNG", "old")]);
    assert_says(&saved.stderr, &["terms restrict storing"]);
    assert!(
        saved.status == Some(0)
            && std::fs::read(rig.home().join("a night.PNG")).unwrap() == picture.png
    );
    assert_says(
        &night(&rig, &["--out", "night.svg"]).stdout,
        &["image/svg+xml"],
    );
    let svg = std::fs::read_to_string(rig.home().join("night.svg")).unwrap();
    assert_tidy(&svg);
    assert!(svg.contains("@font-face") && svg.ends_with(picture.svg().split_once('\n').unwrap().1));
    assert_eq!(night(&rig, &["--demo", "--out", "demo.png"]).stderr, "");
}

#[test]
fn a_wrong_out_is_refused_before_any_request_and_a_failed_call_leaves_the_file_as_it_was() {
    let rig = Rig::new();
    let check = |ended: Ended, status: i32, phrase: &str| {
        assert!(
            ended.status == Some(status)
                && ended.stdout.is_empty()
                && ended.stderr.contains(phrase),
            "{ended:?}"
        );
    };
    rig.write("folder.png/inside", "");
    check(
        night(&rig, &["--out", rig.write("notes.txt", "mine")]),
        2,
        "must end in .png or .svg",
    );
    check(
        night(&rig, &["--out", "nowhere/night.png"]),
        1,
        "its folder does not exist",
    );
    check(night(&rig, &["--out", "folder.png"]), 1, "it is not a file");
    check(night(&rig, &["--format", "csv"]), 2, "A picture has no CSV");
    check(
        rig.run(&["call", "get_daily_sleep", "--out", "sleep.png"]),
        2,
        "--out is for render_chart",
    );
    check(
        rig.run(&["report", "--out", "report.pdf"]),
        2,
        "must end in .html or .htm",
    );
    check(rig.run(&["report"]), 2, "--out <FILE>");
    check(
        rig.run(&["report", "--out", "r.html", "--start-date", "01/02/2026"]),
        2,
        "`--start-date` is `01/02/2026`",
    );
    assert!(rig.sim.seen("usercollection").is_empty());

    let signed_out = Rig::signed_out();
    check(
        night(
            &signed_out,
            &["--out", signed_out.write("kept.png", "mine")],
        ),
        1,
        "login",
    );
    check(
        signed_out.run(&["report", "--out", "report.html"]),
        1,
        "login",
    );
    assert_eq!(
        std::fs::read(signed_out.home().join("kept.png")).unwrap(),
        b"mine"
    );
    assert_eq!(files(&signed_out), ["kept.png"]);
}

#[cfg(unix)]
#[test]
fn a_new_or_replaced_file_is_private_and_a_link_is_written_through() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let rig = Rig::new();
    let mode = |name: &str| {
        std::fs::metadata(rig.home().join(name))
            .unwrap()
            .permissions()
            .mode()
            & 0o777
    };
    std::fs::set_permissions(
        rig.home().join(rig.write("site/chart.png", "")),
        PermissionsExt::from_mode(0o644),
    )
    .unwrap();
    symlink("site/chart.png", rig.home().join("link.png")).unwrap();
    for name in ["new.png", "link.png"] {
        assert_eq!(night(&rig, &["--out", name]).status, Some(0));
    }
    symlink(rig.write("notes.txt", "mine"), rig.home().join("slip.png")).unwrap();
    assert_says(
        &night(&rig, &["--out", "slip.png"]).stderr,
        &["a link to a file of another kind"],
    );
    assert_eq!([mode("new.png"), mode("site/chart.png")], [0o600, 0o600]);
    assert!(
        std::fs::read(rig.home().join("site/chart.png"))
            .unwrap()
            .starts_with(b"\x89PNG")
    );
}
