//! A wearer's tags over a range: when they were tagging at all, which tags belong together, and
//! which occur together.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, OnceLock};

use jiff::civil::Date;
use oura_core::{Days, days_between, shift};

use super::words;
use crate::stats::median;
use crate::{Need, Records, Route, Series};

/// Longer than this without any tag, the wearer had stopped tagging.
const LONGEST_PAUSE_DAYS: i64 = 90;
/// How much of such a pause, at either end, still counts as tagging.
const PAUSE_MARGIN_DAYS: i64 = 14;
const DEFAULT_WAKING_HOUR: f64 = 6.0;

/// Tags that are taken as one factor.
#[derive(Clone, Debug)]
pub struct TagGroup {
    pub name: String,
    /// Each tag's name and its number of nights, commonest first.
    pub members: Vec<(String, usize)>,
    pub nights: BTreeSet<Date>,
    /// A night once for each tag that bears on it.
    mentions: Arc<[Date]>,
    active: Arc<BTreeSet<Date>>,
}

impl TagGroup {
    /// The number of its tags on each night, while the wearer was tagging.
    pub fn counts(&self) -> Series {
        let mut counts = BTreeMap::from_iter(self.active.iter().map(|day| (*day, 0.0)));
        for day in self.mentions.iter() {
            counts.entry(*day).and_modify(|count| *count += 1.0);
        }
        counts.into_iter().collect()
    }

    /// Whether it tells how a night went, as "hangover" does.
    pub fn is_aftermath(&self) -> bool {
        words::is_aftermath(&self.name)
    }

    pub(super) fn shares_a_tag_with(&self, other: &Self) -> bool {
        self.members
            .iter()
            .any(|member| other.members.contains(member))
    }

    /// 1 for a tagged night and 0 for another, but only while the wearer was tagging.
    pub(super) fn series(&self) -> Series {
        self.active
            .iter()
            .map(|day| (*day, self.nights.contains(day).into()))
            .collect()
    }
}

/// A tag that often comes with another.
#[derive(Clone, Debug, PartialEq)]
pub struct Companion {
    pub name: String,
    pub shared_nights: usize,
}

/// All uses of one name.
#[derive(Debug)]
struct Uses {
    name: String,
    codes: BTreeSet<String>,
    nights: BTreeSet<Date>,
    mentions: Vec<Date>,
}

#[derive(Debug)]
pub struct Tagging {
    uses: Vec<Uses>,
    groups: OnceLock<Vec<TagGroup>>,
    /// The nights of the range on which the lack of a tag means something.
    pub active: Arc<BTreeSet<Date>>,
}

impl Tagging {
    /// Bedtimes tell which night a tag falls in.
    pub const NEEDS: [Need; 2] = [(Route::Tag, &[]), (Route::Sleep, &[])];

    /// The days whose tags bear on `range`, or show that the wearer was tagging at its ends.
    pub fn reads(range: Days) -> Days {
        range.widened(30, 30)
    }

    pub fn new(records: &Records, range: Days) -> Self {
        let wakings = records
            .nights(Self::reads(range))
            .filter_map(|(day, night)| Some(night.bedtime_end?.hours_from(day)));
        let usual_waking = median(&wakings.collect::<Vec<_>>()).unwrap_or(DEFAULT_WAKING_HOUR);
        // A tag in the future is a plan, and no sign of tagging.
        let known = Self::reads(range).overlap(Days {
            first: Date::MIN,
            last: shift(records.unfinished, 1),
        });
        let (mut uses, mut any) = (BTreeMap::new(), BTreeSet::new());
        for tag in &records.tags {
            let nights = tag.nights(records, usual_waking).overlap(known);
            any.extend(nights.iter());
            if nights.overlap(range).count() > 0 {
                let new = || Uses {
                    name: tag.name.clone(),
                    codes: BTreeSet::new(),
                    nights: BTreeSet::new(),
                    mentions: Vec::new(),
                };
                let entry = uses.entry(words::key(&tag.name)).or_insert_with(new);
                entry.codes.extend(tag.code.clone());
                entry.nights.extend(nights.overlap(range).iter());
                entry.mentions.extend(nights.overlap(range).iter());
            }
        }
        let mut uses: Vec<Uses> = uses.into_values().collect();
        uses.sort_by_key(|uses| Reverse(uses.nights.len()));
        let is_known = |day: &Date| {
            range.contains(*day)
                && (any.contains(day) || records.knows(Route::Tag, shift(*day, -1)))
        };
        Self {
            uses,
            groups: OnceLock::new(),
            active: Arc::new(while_tagging(&any).filter(is_known).collect()),
        }
    }

    /// Each tag's name and its number of nights, commonest first.
    pub fn names(&self) -> impl Iterator<Item = (&str, usize)> {
        self.uses
            .iter()
            .map(|uses| (uses.name.as_str(), uses.nights.len()))
    }

    /// The names, with those of a family first: they are the ones known to move a night.
    pub fn telling_first(&self) -> impl Iterator<Item = &str> {
        let (known, others): (Vec<&str>, Vec<&str>) = self
            .names()
            .map(|(name, _)| name)
            .partition(|name| !words::families(name).is_empty());
        known.into_iter().chain(others)
    }

    /// The tags that `asked` means: a word, a family such as alcohol, or one of Oura's codes.
    pub fn find(&self, asked: &str) -> Option<TagGroup> {
        let is_meant =
            |uses: &&Uses| uses.codes.contains(asked) || words::matches(&uses.name, asked);
        let members: Vec<&Uses> = self.uses.iter().filter(is_meant).collect();
        (!members.is_empty()).then(|| self.group(asked, &members))
    }

    /// Every family, and every tag outside one, each without the others' tags; commonest first.
    pub fn groups(&self) -> Vec<TagGroup> {
        self.own_groups().to_vec()
    }

    /// The same, but each as `find` takes its name: "work" includes "late work".
    pub fn groups_as_asked(&self) -> Vec<TagGroup> {
        let names = Vec::from_iter(self.names().map(|(name, _)| name));
        let asked = Vec::from_iter(self.own_groups().iter().map(|group| group.name.as_str()));
        let mut by_code: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
        for (place, uses) in self.uses.iter().enumerate() {
            uses.codes
                .iter()
                .for_each(|code| by_code.entry(code).or_default().push(place));
        }
        let mut groups = Vec::new();
        for (own, by_name) in self
            .own_groups()
            .iter()
            .zip(words::matches_of_each(&names, &asked))
        {
            let places = BTreeSet::from_iter(
                by_name
                    .iter()
                    .chain(by_code.get(own.name.as_str()).into_iter().flatten()),
            );
            let all = self.group(
                &own.name,
                &Vec::from_iter(places.into_iter().map(|place| &self.uses[*place])),
            );
            groups.push(if all.nights.is_superset(&own.nights) {
                all
            } else {
                own.clone()
            });
        }
        groups.sort_by_key(|group| Reverse(group.nights.len()));
        groups.dedup_by(|a, b| a.members == b.members);
        groups
    }

    fn own_groups(&self) -> &[TagGroup] {
        self.groups.get_or_init(|| {
            let mut named: BTreeMap<&str, Vec<&Uses>> = BTreeMap::new();
            for uses in &self.uses {
                let families = words::families(&uses.name);
                let names = if families.is_empty() {
                    vec![uses.name.as_str()]
                } else {
                    families
                };
                names
                    .into_iter()
                    .for_each(|name| named.entry(name).or_default().push(uses));
            }
            let mut groups: Vec<TagGroup> = named
                .iter()
                .map(|(name, members)| self.group(name, members))
                .collect();
            groups.sort_by_key(|group| Reverse(group.nights.len()));
            groups
        })
    }

    /// The other tags that are on half of the group's nights and twice as common there as
    /// elsewhere, or on a third and three times as common.
    pub fn companions(&self, group: &TagGroup) -> Vec<Companion> {
        let other_nights = (self.active.len() - group.nights.len()).max(1);
        let members = BTreeSet::from_iter(&group.members);
        let companion = |other: &TagGroup| {
            let shared_nights = group.nights.intersection(&other.nights).count();
            let share = shared_nights as f64 / group.nights.len() as f64;
            let elsewhere = (other.nights.len() - shared_nights) as f64 / other_nights as f64;
            let is_often = [2.0, 3.0]
                .iter()
                .any(|times| share * times >= 1.0 && share >= times * elsewhere);
            let is_another = other.members.iter().all(|member| !members.contains(member));
            (shared_nights >= 3 && is_often && is_another).then(|| Companion {
                name: other.name.clone(),
                shared_nights,
            })
        };
        let mut companions: Vec<Companion> =
            self.own_groups().iter().filter_map(companion).collect();
        companions.sort_by_key(|companion| Reverse(companion.shared_nights));
        companions
    }

    fn group(&self, name: &str, members: &[&Uses]) -> TagGroup {
        TagGroup {
            name: name.to_owned(),
            members: members
                .iter()
                .map(|uses| (uses.name.clone(), uses.nights.len()))
                .collect(),
            nights: members
                .iter()
                .flat_map(|uses| &uses.nights)
                .copied()
                .collect(),
            mentions: members
                .iter()
                .flat_map(|uses| &uses.mentions)
                .copied()
                .collect(),
            active: self.active.clone(),
        }
    }
}

/// From the first of `tagged` to the last, less the long pauses.
fn while_tagging(tagged: &BTreeSet<Date>) -> impl Iterator<Item = Date> {
    let between = tagged
        .iter()
        .zip(tagged.iter().skip(1))
        .flat_map(|(&first, &last)| {
            let is_short = days_between(first, last) <= LONGEST_PAUSE_DAYS;
            let near = move |day: &Date| {
                days_between(first, *day).min(days_between(*day, last)) <= PAUSE_MARGIN_DAYS
            };
            Days { first, last }
                .iter()
                .filter(move |day| is_short || near(day))
        });
    between.chain(tagged.last().copied())
}
