//! Whether a tag's name means what was asked for: by whole words and known families, and never its
//! opposite.

use std::collections::{BTreeMap, BTreeSet};

struct Family {
    name: &'static str,
    /// Other ways to ask for all of it.
    synonyms: &'static [&'static str],
    members: &'static [&'static str],
    /// Members only as a whole name, since within one they often mean something else.
    whole_names: &'static [&'static str],
}

/// Words with a common second sense are left out: `cider`, `spirits`, `tea`.
static FAMILIES: [Family; 5] = [
    Family {
        name: "alcohol",
        synonyms: &["drink", "drinking", "booze"],
        members: &[
            "beer",
            "wine",
            "liquor",
            "cocktail",
            "champagne",
            "whisky",
            "whiskey",
            "vodka",
            "gin",
            "rum",
            "booze",
        ],
        whole_names: &[],
    },
    Family {
        name: "caffeine",
        synonyms: &[],
        members: &["coffee", "espresso", "energydrink"],
        whole_names: &[],
    },
    Family {
        name: "sick",
        synonyms: &["ill", "illness", "sickness"],
        members: &[
            "illness",
            "flu",
            "fever",
            "covid",
            "covid19",
            "commoncold",
            "headcold",
        ],
        whole_names: &["cold", "acold"],
    },
    Family {
        name: "travel",
        synonyms: &["traveling", "travelling"],
        members: &["airplane", "flight", "jetlag"],
        whole_names: &[],
    },
    Family {
        name: "latemeal",
        synonyms: &["lateeating"],
        members: &["latedinner", "latesnack", "lateeating"],
        whole_names: &[],
    },
];

/// Words that undo the next two in their clause: "no alcohol", "non-alcoholic beer", "didn't drink
/// wine".
const UNDO_NEXT: &[&str] = &[
    "no",
    "na",
    "non",
    "not",
    "without",
    "zero",
    "skipped",
    "didnt",
    "avoided",
    "decaf",
    "decaffeinated",
    "nonalcoholic",
];
/// What undoes the word before it, even across a comma: "alcohol: none", "coffee (decaf)".
const UNDO_LAST: &[&str] = &[
    "none",
    "negative",
    "decaf",
    "decaffeinated",
    "nonalcoholic",
    "zero",
];
/// Pairs that are not what one of their words says.
const OTHER_THINGS: &[&str] = &[
    "gingerbeer",
    "rootbeer",
    "ginrummy",
    "hayfever",
    "flightof",
    "flightsof",
];
/// Diseases, and the starts of the words that make a clause about preventing one: "COVID-19
/// vaccine", "booster for flu".
const DISEASES: &[&str] = &["flu", "covid", "covid19"];
const PREVENTION: &[&str] = &["vaccin", "vax", "booster", "jab", "shot", "immuni", "test"];
/// Tags with these words tell how a night went, and so are its result.
const AFTERMATH: &[&str] = &[
    "hangover",
    "hungover",
    "insomnia",
    "nightmare",
    "nightsweat",
    "badsleep",
    "poorsleep",
    "goodsleep",
    "badnight",
    "slept",
    "woke",
    "restless",
    "snoring",
    "tired",
    "groggy",
];

/// What is felt, and not done.
const SYMPTOMS: &[&str] = &[
    "symptom",
    "crash",
    "pem",
    "flare",
    "fatigue",
    "fatigued",
    "exhausted",
    "exhaustion",
    "tired",
    "tiredness",
    "sleepiness",
    "brainfog",
    "fog",
    "migraine",
    "headache",
    "aura",
    "pain",
    "ache",
    "backache",
    "stomachache",
    "sore",
    "soreness",
    "stiffness",
    "nausea",
    "dizzy",
    "dizziness",
    "vertigo",
    "palpitation",
    "breathless",
    "breathlessness",
    "bloating",
    "bloated",
    "heartburn",
    "reflux",
    "diarrhea",
    "diarrhoea",
    "constipation",
    "hotflash",
    "hotflush",
    "seizure",
    "tinnitus",
    "eczema",
    "itch",
    "itching",
    "anxiety",
    "anxious",
    "panic",
    "depression",
    "irritability",
    "mood",
    "energylevel",
    "hangover",
    "insomnia",
];
/// With one of these, a symptom's name is that of its remedy.
const REMEDIES: &[&str] = &[
    "pill",
    "med",
    "medication",
    "medicine",
    "killer",
    "relief",
    "tablet",
    "mg",
    "dose",
];

/// Whether `name` is plainly that of something felt.
pub fn is_symptom(name: &str) -> bool {
    let words = words(name);
    let has_any = |list: &[&str]| list.iter().any(|word| mentions(&words, word));
    (has_any(SYMPTOMS) || words == ["energy"]) && !has_any(REMEDIES)
}
/// Stands among the words for the end of a clause.
const BREAK: &str = ",";

/// In lower case, split at anything but letters and digits. A name without either, such as an
/// emoji, is one word.
pub(crate) fn words(text: &str) -> Vec<String> {
    let text = text.trim().to_lowercase();
    let plain = format!(" {text}")
        .replace(['\'', '’'], "")
        .replace(" 0.0", " zero ")
        .replace(" 0%", " zero ");
    let clause = |clause: &str| {
        let parts = clause
            .split(|each: char| !each.is_alphanumeric())
            .filter(|word| !word.is_empty());
        parts.map(str::to_owned).collect::<Vec<_>>()
    };
    let clauses: Vec<Vec<String>> = plain
        .split([',', ';', '(', '\n'])
        .map(clause)
        .filter(|words| !words.is_empty())
        .collect();
    if clauses.is_empty() {
        vec![text]
    } else {
        clauses.join(&BREAK.to_owned())
    }
}

/// The same for `Late meal`, `late_meal` and `latemeal`.
pub(super) fn key(text: &str) -> String {
    words(text).concat()
}

fn same_but_for_plural(a: &str, b: &str) -> bool {
    let is_plural =
        |long: &str, short: &str| short.len() > 2 && long.strip_suffix('s') == Some(short);
    a == b || is_plural(a, b) || is_plural(b, a)
}

/// Whether some words in a row spell `wanted`, and are not undone by their neighbours.
fn mentions(words: &[String], wanted: &str) -> bool {
    (0..words.len()).any(|start| {
        let mut spelt = String::new();
        for end in start..words.len() {
            spelt.push_str(&words[end]);
            if same_but_for_plural(&spelt, wanted) {
                return !is_undone(&words[..start], &spelt, &words[end + 1..]);
            } else if spelt.len() > wanted.len() {
                break;
            }
        }
        false
    })
}

fn is_undone(before: &[String], word: &str, after: &[String]) -> bool {
    let (last, next) = (
        before.last().map_or("", String::as_str),
        after.first().map_or("", String::as_str),
    );
    // In "no coffee or wine", the "or" passes it on.
    let reach = if matches!(last, "or" | "nor") { 4 } else { 2 };
    let mut leading = before
        .iter()
        .rev()
        .take(reach)
        .take_while(|word| *word != BREAK);
    let trailing: Vec<&str> = after
        .iter()
        .map(String::as_str)
        .skip_while(|word| *word == BREAK)
        .take(2)
        .collect();
    leading.any(|word| UNDO_NEXT.contains(&word.as_str()))
        || (DISEASES.contains(&word) && is_about_prevention(before, after))
        || next == "free"
        || (last == "free" && before.len() > 1)
        || UNDO_LAST.contains(&trailing.concat().as_str())
        || trailing == ["alcohol", "free"]
        || [(last, word), (word, next)].iter().any(|(a, b)| {
            !a.is_empty() && !b.is_empty() && OTHER_THINGS.contains(&format!("{a}{b}").as_str())
        })
}

fn is_about_prevention(before: &[String], after: &[String]) -> bool {
    let earlier = before
        .iter()
        .rev()
        .take_while(|word| *word != BREAK)
        .take(2);
    let near: Vec<&String> = earlier
        .chain(after.iter().take_while(|word| *word != BREAK).take(3))
        .collect();
    near.iter()
        .any(|word| PREVENTION.iter().any(|start| word.starts_with(start)))
        && !before.iter().chain(after).any(|word| word == "positive")
}

impl Family {
    fn holds(&self, words: &[String]) -> bool {
        [self.name]
            .iter()
            .chain(self.members)
            .any(|member| mentions(words, member))
            || self.whole_names.contains(&words.concat().as_str())
    }
}

/// The family that a key asks for, if it asks for one.
fn family_asked(key: &str) -> Option<&'static Family> {
    let names = |family: &'static Family| {
        std::iter::once(family.name).chain(family.synonyms.iter().copied())
    };
    FAMILIES
        .iter()
        .find(|family| names(family).any(|name| same_but_for_plural(name, key)))
}

/// The name of the family that `asked` means as a whole.
pub(super) fn family_name(asked: &str) -> Option<&'static str> {
    Some(family_asked(&key(asked))?.name)
}

/// As "caffeine" and "No caffeine" are.
pub(super) fn are_opposites(a: &str, b: &str) -> bool {
    let (a, b) = (key(a), key(b));
    a.strip_prefix("no") == Some(&b) || b.strip_prefix("no") == Some(&a)
}

/// As "coffees" and "caffeine" do, or "Sauna" and "sauna".
pub(super) fn name_one_thing(a: &str, b: &str) -> bool {
    let family_of = |name: &str| family_name(name).or(families(name).first().copied());
    same_but_for_plural(&key(a), &key(b))
        || family_of(a).is_some_and(|family| family_of(b) == Some(family))
}

pub(crate) fn is_aftermath(name: &str) -> bool {
    let words = words(name);
    AFTERMATH.iter().any(|word| mentions(&words, word))
}

/// Whether `asked` is the whole of an activity's name, however it is spelt, or else its beginning
/// as a word: "run" for `running`, "strength" for `strengthTraining`. The lower the number, the
/// better the match.
pub(crate) fn names_activity(asked: &str, activity: &str) -> Option<u8> {
    let (asked, whole) = (key(asked), key(activity));
    let first_word = key(activity
        .split(|each: char| each.is_uppercase() || !each.is_alphanumeric())
        .next()?);
    let stem = asked.strip_suffix('s').unwrap_or(&asked);
    let doubled = format!("{stem}{}ing", stem.chars().next_back()?);
    if same_but_for_plural(&asked, &whole) {
        Some(0)
    } else if [
        format!("{}ing", stem.strip_suffix('e').unwrap_or(stem)),
        doubled,
    ]
    .contains(&whole)
    {
        Some(1)
    } else {
        (asked == first_word).then_some(2)
    }
}

/// Whether a name with these `words` means what `key` asks for.
fn means(words: &[String], key: &str) -> bool {
    match family_asked(key) {
        // "Energy drink" has the word, but is not what "drinks" asks for.
        Some(family) => family.holds(words) || words.concat() == key,
        None => mentions(words, key),
    }
}

pub(super) fn matches(name: &str, asked: &str) -> bool {
    means(&words(name), &key(asked))
}

/// For each of `asked`, the places of the `names` that match it. Comparing each with each would
/// take minutes for a wearer who types a new tag every time.
pub(super) fn matches_of_each(names: &[&str], asked: &[&str]) -> Vec<Vec<usize>> {
    let keys: Vec<String> = asked.iter().map(|asked| key(asked)).collect();
    let mut families = Vec::new();
    let mut spellings: BTreeMap<String, Vec<usize>> = BTreeMap::new();
    for (index, key) in keys.iter().enumerate() {
        if family_asked(key).is_some() {
            families.push(index);
        }
        for spelling in [
            key.clone(),
            format!("{key}s"),
            key.strip_suffix('s').unwrap_or(key).to_owned(),
        ] {
            spellings.entry(spelling).or_default().push(index);
        }
    }
    let mut found = vec![Vec::new(); asked.len()];
    for (place, name) in names.iter().enumerate() {
        let words = words(name);
        let mut candidates = BTreeSet::from_iter(families.iter().copied());
        for start in 0..words.len() {
            let mut spelt = String::new();
            for word in &words[start..] {
                spelt.push_str(word);
                match spellings.range::<String, _>(&spelt..).next() {
                    Some((spelling, indexes)) if *spelling == spelt => candidates.extend(indexes),
                    Some((spelling, _)) if spelling.starts_with(&spelt) => {}
                    _ => break,
                }
            }
        }
        candidates
            .into_iter()
            .filter(|index| means(&words, &keys[*index]))
            .for_each(|index| found[index].push(place));
    }
    found
}

/// The families that a name belongs to.
pub(super) fn families(name: &str) -> Vec<&'static str> {
    let words = words(name);
    FAMILIES
        .iter()
        .filter(|family| family.holds(&words))
        .map(|family| family.name)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(asked: &str, matching: &[&str], others: &[&str]) {
        matching
            .iter()
            .for_each(|name| assert!(matches(name, asked), "{asked} should find {name}"));
        others
            .iter()
            .for_each(|name| assert!(!matches(name, asked), "{asked} should not find {name}"));
    }

    #[test]
    fn names_match_by_whole_words_and_families_and_never_their_opposites() {
        check(
            "Alcohol",
            &["alcohol", "beer", "Red wine", "2 beers, no dinner"],
            &[
                "noalcohol",
                "no_alcohol",
                "alcohol-free beer",
                "Non-alcoholic beer",
                "ginger ale",
                "root beer",
                "swine",
            ],
        );
        check(
            "alcohol",
            &[
                "No dinner, wine",
                "ginger tea, wine",
                "vodka shot",
                "free beer",
                "5.0% beer",
                "wine, zero sleep",
            ],
            &[
                "0% beer",
                "beer, non-alcoholic",
                "beer (alcohol free)",
                "alcohol: none",
                "didn't drink alcohol",
            ],
        );
        check(
            "caffeine",
            &["espresso shot"],
            &["Coffee (decaf)", "decaffeinated coffee"],
        );
        check(
            "sick",
            &[
                "flu",
                "high fever",
                "cold",
                "head cold",
                "covid_19",
                "COVID19",
                "tested positive for covid",
                "fever after vaccine",
            ],
            &[
                "hay fever",
                "flu shot",
                "cold shower",
                "cold_exposure",
                "no cold",
                "covid_19_vaccine",
                "booster for flu",
                "covid test",
            ],
        );
        check(
            "alcohol",
            &["coffee or wine"],
            &["NA beer", "beer 0.0", "no coffee or wine", "gin rummy"],
        );
        check("travel", &["long flight"], &["flight of stairs"]);
        check("hay fever", &["Hay fever"], &["fever"]);
        check("drinks", &["wine", "Drinks"], &["energy drink"]);
        check("beer", &["beer"], &["wine", "alcohol"]);
        check(
            "caffeine",
            &["caffeine", "coffee", "late_caffeine"],
            &["nocaffeine", "No caffeine", "decaf coffee"],
        );
        check("no caffeine", &["nocaffeine", "No caffeine"], &["caffeine"]);
        check(
            "late meal",
            &["latemeal", "Late-meal", "late dinner"],
            &["meal", "chocolate meal"],
        );
        check("tea", &["green tea"], &["steam room", "team"]);
        check("🍷", &["🍷"], &["🍺", "wine"]);
        check("ЧАЙ", &["зелёный чай"], &["чайка"]);
    }

    #[test]
    fn an_activity_is_named_by_its_words_or_its_verb() {
        for (asked, activity) in [
            ("Strength training", "strengthTraining"),
            ("strength", "strengthTraining"),
            ("runs", "running"),
            ("cycle", "cycling"),
            ("walk", "walking"),
            ("HIIT", "hiit"),
        ] {
            assert!(names_activity(asked, activity).is_some(), "{asked}");
        }
        for (asked, activity) in [
            ("training", "strengthTraining"),
            ("no running", "running"),
            ("s", "swimming"),
            ("", "x"),
        ] {
            assert_eq!(names_activity(asked, activity), None, "{asked}");
        }
    }

    #[test]
    fn matching_many_at_once_is_matching_each() {
        let names = [
            "work",
            "late work",
            "Late works",
            "latework",
            "no work",
            "workout",
            "as",
            "a",
            "beer",
            "drinks",
            "energy drink",
            "alcohol",
            "red wine, late work",
            "🍺",
            "",
            "walks",
            "walk home",
            "s",
        ];
        let each = names.map(|asked| {
            Vec::from_iter((0..names.len()).filter(|place| matches(names[*place], asked)))
        });
        assert_eq!(matches_of_each(&names, &names), each);
        assert_eq!(each[0], [0, 1, 2, 12]);
    }
}
