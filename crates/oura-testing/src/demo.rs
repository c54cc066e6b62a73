//! The demo's wearers, behind the simulator.

use jiff::tz::TimeZone;
use oura_sim::{Behaviour, Simulator, Wearer};

use crate::{END_OF_HISTORY, Rig};

/// The demo as it stood on one day, so that no test depends on the day that it runs.
pub fn demo() -> Rig {
    serving(Wearer::demo(TimeZone::UTC, END_OF_HISTORY.parse().unwrap()))
}

/// The same for the wearer with a cycle.
pub fn second_demo() -> Rig {
    serving(Wearer::second_demo(
        TimeZone::UTC,
        END_OF_HISTORY.parse().unwrap(),
    ))
}

/// The same for the wearer with an untidy life.
pub fn untidy_demo() -> Rig {
    serving(Wearer::untidy_demo(
        TimeZone::UTC,
        END_OF_HISTORY.parse().unwrap(),
    ))
}

fn serving(wearer: Wearer) -> Rig {
    let mut rig = Rig::new();
    rig.wearer = wearer;
    rig.sim = Simulator::start(rig.wearer.clone(), Behaviour::default(), 0).unwrap();
    rig.write_session(&rig.sim.session());
    rig.link_amounts(
        rig.write("demo.csv", rig.wearer.journal()),
        &[Wearer::JOURNAL_AMOUNT],
    );
    rig
}
