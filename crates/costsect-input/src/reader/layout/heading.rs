//! What a heading such as `Duration (s)` says about its column.

use crate::number::TimeUnit;
use crate::quantity::Quantity;

const TIME: &str = "time times duration durations runtime walltime elapsed took latency \
                    dauer zeit laufzeit durée duree temps duración duracion tiempo durata tempo";
const MONEY: &str = "cost costs price prices kosten preis coût prix coste costo precio";
const WEIGHT: &str = "weight weights probability prob likelihood prior chance odds \
                      gewicht wahrscheinlichkeit poids peso";
const PASS: &str = "pass passes passed passing good success";
const FAIL: &str = "fail fails failed failing failure bad";
const LABEL: &str = "label labels name names test tests testcase version versions commit commits \
                     sha oid hash rev revision tag release step stage build job task case candidate \
                     item id file";
/// These may go with a word for a label, as in `head_sha`.
const QUALIFIERS: &str = "head git full short";
/// These make a time a moment rather than a length.
const MOMENT: &str = "start started end ended finish finished created updated date stamp";
/// Units that, standing alone, more often mean something else.
const DOUBTFUL_UNITS: &str = "s m h d w us min second minute hour day week";

#[derive(Clone, Debug, Default)]
pub struct Heading {
    /// In lower case, and without the unit.
    words: Vec<String>,
    /// Whether the unit alone shows that the column holds durations.
    has_clear_unit: bool,
    pub unit: Option<TimeUnit>,
    pub clock: Option<[char; 2]>,
}

impl Heading {
    pub fn new(text: &str) -> Heading {
        Heading::within(text, false)
    }

    /// `min` is no unit in a header that `has_max`.
    pub fn within(text: &str, has_max: bool) -> Heading {
        let (name, remark) = text.split_once(['(', '[', '（', '［']).unwrap_or((text, ""));
        let mut heading = Heading { words: words(name), clock: clock(text), ..Heading::default() };
        let is_rate = heading.has("per") || (text.contains('/') && !heading.has(TIME));
        let remark = words(remark);
        if is_rate || heading.clock.is_some() {
            return heading;
        }
        if let Some(unit) = remark.iter().rev().find_map(|word| TimeUnit::named(word)) {
            (heading.unit, heading.has_clear_unit) = (Some(unit), true);
        } else if let Some(word) = heading.words.pop_if(|word| is_unit(word, has_max)) {
            heading.unit = TimeUnit::named(&word);
            heading.has_clear_unit = !is_among(&word, DOUBTFUL_UNITS);
        } else if let Some(word) = heading
            .words
            .iter()
            .find(|word| !is_among(word, DOUBTFUL_UNITS) && is_unit(word, has_max))
        {
            (heading.unit, heading.has_clear_unit) = (TimeUnit::named(word), true);
        }
        heading
    }

    /// What the column holds, to judge by its heading.
    pub fn quantity(&self) -> Option<Quantity> {
        let is_time = (self.has(TIME) || self.has_clear_unit) && !self.has(MOMENT);
        if self.is(Quantity::SetupCost.heading()) {
            Some(Quantity::SetupCost)
        } else if self.has(WEIGHT) {
            Some(Quantity::Weight)
        } else if !is_time && !self.has(MONEY) {
            None
        } else if self.has(PASS) {
            Some(Quantity::PassCost)
        } else if self.has(FAIL) {
            Some(Quantity::FailCost)
        } else {
            Some(Quantity::Cost)
        }
    }

    /// Whether it is `name`, whatever the case, spacing and unit.
    pub fn is(&self, name: &str) -> bool {
        !self.words.is_empty() && self.words.concat() == words(name).concat()
    }

    /// Whether all of its words speak of labels, as in `Test name`.
    pub fn is_label(&self) -> bool {
        self.has(LABEL) && self.words.iter().all(|w| is_among(w, LABEL) || is_among(w, QUALIFIERS))
    }

    /// Whether its numbers name rows and measure nothing, as in `run_id`.
    pub fn is_identifier(&self) -> bool {
        self.is_label() || self.words.last().is_some_and(|word| is_among(word, "id number attempt"))
    }

    /// Whether it is a unit and no more, as in a row of units below the header.
    pub fn is_unit(&self) -> bool {
        self.unit.is_some() && self.words.is_empty()
    }

    pub fn has(&self, list: &str) -> bool {
        self.words.iter().any(|word| is_among(word, list))
    }
}

fn is_unit(word: &str, has_max: bool) -> bool {
    TimeUnit::named(word).is_some() && !(has_max && word == "min")
}

fn is_among(word: &str, list: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

fn clock(text: &str) -> Option<[char; 2]> {
    let text = text.to_lowercase();
    let has_hours = text.contains("h:mm");
    (has_hours != text.contains("m:ss")).then_some(if has_hours { ['h', 'm'] } else { ['m', 's'] })
}

/// Splits `pass_cost`, `Pass cost` and `passCost` alike.
fn words(text: &str) -> Vec<String> {
    let (mut spaced, mut previous) = (String::new(), ' ');
    for c in text.chars() {
        if c.is_uppercase() && previous.is_lowercase() {
            spaced.push(' ');
        }
        spaced.extend(if c.is_alphanumeric() { c } else { ' ' }.to_lowercase());
        previous = c;
    }
    spaced.split_whitespace().map(String::from).collect()
}
