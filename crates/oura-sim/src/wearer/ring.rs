//! The wearer's two rings: an old one whose set-up date is unknown, and the one that replaced it.

use jiff::civil::date;
use serde_json::{Value, json};

use super::Wearer;

impl Wearer {
    pub(super) fn rings(&self) -> Vec<Value> {
        // Tied to the year, so that the change always lies well inside the three years of history.
        let changed = self.ring_changed();
        vec![
            json!({
                "id": self.id("ring", date(2020, 1, 1)),
                "color": "silver",
                "design": "heritage",
                "firmware_version": "3.2.1",
                "hardware_type": "gen3",
                "set_up_at": null,
                "size": 10,
            }),
            json!({
                "id": self.id("ring", changed),
                "color": "stealth_black",
                "design": "horizon",
                "firmware_version": "2.4.0",
                "hardware_type": "gen4",
                "set_up_at": format!("{changed}T12:00:00+00:00"),
                "size": 10,
            }),
        ]
    }
}
