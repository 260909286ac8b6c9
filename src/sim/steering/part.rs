//! One rule's share of a species' kernel: its WGSL, its numbers and whom it sees.

use std::collections::BTreeMap;

use super::hooks::Hooks;
use crate::rules::{self, KeyType, Rule};
use crate::scenario::{Scenario, Value};
use crate::sim::sight::{Sight, half_cosine};
use crate::{Diagnostic, Error, Result};

/// The tunable numbers of one kernel. They sit in a buffer, so that changing one compiles nothing.
#[derive(Default)]
pub(super) struct Numbers {
    pub scalars: Vec<f32>,
    pub receptors: Vec<[f32; 4]>,
}

impl Numbers {
    /// Adds a number, and returns the WGSL that reads it.
    pub fn add(&mut self, number: f64) -> String {
        self.scalars.push(number as f32);
        format!("numbers.n{}", self.scalars.len() - 1)
    }

    /// The declarations of both uniforms.
    pub fn wgsl(&self) -> String {
        let members: String = (0..self.scalars.len().max(1)).map(|index| format!("n{index}: f32, ")).collect();
        format!(
            "struct Numbers {{ {members}}}\n@group(0) @binding(14) var<uniform> numbers: Numbers;\n\
             @group(0) @binding(15) var<uniform> receptors: array<vec4f, {}>;",
            self.receptors.len().max(1)
        )
    }
}

pub(super) struct Part {
    /// What its names start with in the kernel.
    pub prefix: String,
    pub hooks: Hooks,
    pub sight: Option<Sight>,
    /// `None` for the engine's own parts, which only look.
    pub vote: Option<Vote>,
    pub state_words: u32,
    /// The user's file, for a custom rule.
    pub file: Option<String>,
    /// The scents that it may sample.
    pub scents: Vec<usize>,
}

/// How a rule's answer counts.
pub(super) struct Vote {
    pub index: usize,
    pub weight: String,
    pub priority: bool,
    /// One bit for each conditional emitter that it switches on.
    pub gates: u32,
}

impl Part {
    /// A custom rule always has room for its state, but need not pay for loading it.
    pub fn uses_state(&self) -> bool {
        self.state_words > 0 && self.hooks.wgsl.contains(&format!("{}state", self.prefix))
    }

    /// A part of the engine that uses a rule's hooks.
    pub fn watcher(prefix: String, wgsl: &str, sight: Sight) -> Result<Self> {
        let hooks = Hooks::new(wgsl, &prefix, &BTreeMap::new()).map_err(|mistake| Error::Device(mistake.message))?;
        Ok(Self { prefix, hooks, sight: Some(sight), vote: None, state_words: 0, file: None, scents: Vec::new() })
    }

    pub fn rule(scenario: &Scenario, own: usize, index: usize, numbers: &mut Numbers) -> Result<Self> {
        let species = &scenario.species[own];
        let rule = &species.rules[index];
        let kind = rules::kind(&rule.kind).ok_or_else(|| Error::input(format!("no rule is called `{}`", rule.kind)))?;
        let file = rule.text("file").map(str::to_owned);
        let mistake = |line, message: String| Error::from(Diagnostic { file: file.clone(), line, key: None, message });
        let contents = file.as_ref().and_then(|file| scenario.files.get(file)).map(|bytes| {
            // This takes off a byte order mark, and reads UTF-16 where there is one.
            encoding_rs::UTF_8.decode(bytes).0
        });
        let source = contents.as_deref().unwrap_or(kind.wgsl);

        let prefix = format!("rule{index}_");
        let params =
            if file.is_some() { custom_params(scenario, rule, numbers) } else { params(scenario, own, index, numbers) };
        let hooks = Hooks::new(source, &prefix, &params).map_err(|found| mistake(Some(found.line), found.message))?;
        let sight = Sight::of(scenario, own, rule);
        if !hooks.declares("steer") {
            return Err(mistake(None, "a rule needs `fn steer(me: Agent) -> Steering`".into()));
        }
        if hooks.declares("neighbor") && sight.is_none() {
            return Err(mistake(None, "`fn neighbor` is never called unless the rule has a `radius`".into()));
        }

        let conditions = species.emit.iter().filter_map(|emit| emit.when.as_deref());
        let gates = conditions.enumerate().map(|(bit, name)| u32::from(name == rule.name()) << bit).sum();
        let weight = numbers.add(rule.weight.resolve(&scenario.params));
        let may_sample = |name: &str| rule.text("scent").map_or(source.contains("scent_at"), |own| own == name);
        Ok(Self {
            sight: sight.filter(|_| hooks.declares("neighbor")),
            scents: (0..scenario.scents.len()).filter(|&scent| may_sample(&scenario.scents[scent].name)).collect(),
            vote: Some(Vote { index, weight, priority: rule.priority, gates }),
            state_words: kind.state_words,
            prefix,
            hooks,
            file,
        })
    }
}

fn custom_params(scenario: &Scenario, rule: &Rule, numbers: &mut Numbers) -> BTreeMap<String, String> {
    let mut params = BTreeMap::new();
    if let Some(radius) = rule.number("radius", &scenario.params) {
        params.insert("radius".to_owned(), numbers.add(radius));
    }
    if let Some(Value::Numbers(own)) = rule.keys.get("params") {
        params.extend(own.iter().map(|(name, number)| (name.clone(), numbers.add(number.resolve(&scenario.params)))));
    }
    params
}

/// What a built-in rule's WGSL can read as `params.NAME`: its numeric keys, and what its other keys stand for.
fn params(scenario: &Scenario, own: usize, index: usize, numbers: &mut Numbers) -> BTreeMap<String, String> {
    let species = &scenario.species[own];
    let rule = &species.rules[index];
    let mut params = BTreeMap::new();
    let mut give = |name: &str, wgsl: String| _ = params.insert(name.to_owned(), wgsl);
    give("stream", format!("{index}u"));
    for key in rules::kind(&rule.kind).map_or(&[][..], |kind| kind.keys) {
        let text = rule.text(key.name);
        match key.holds {
            KeyType::Number(_) => match rule.number(key.name, &scenario.params) {
                Some(view) if key.name == "view" => give("half_cosine", numbers.add(half_cosine(view))),
                Some(number) => give(key.name, numbers.add(number)),
                None => {}
            },
            KeyType::Choice(words) => {
                let chosen = text.unwrap_or(words[0]);
                words.iter().for_each(|word| give(word, word.eq_ignore_ascii_case(chosen).to_string()));
            }
            KeyType::Scent => {
                let scent = scenario.scents.iter().position(|scent| Some(&*scent.name) == text).unwrap_or_default();
                give("scent", format!("{scent}u"));
                give("cell", numbers.add(scenario.scents[scent].cell));
            }
            KeyType::Path => {
                let path = scenario.paths.iter().position(|path| Some(&*path.name) == text).unwrap_or_default();
                let before: usize = scenario.paths[..path].iter().map(|path| path.points.len()).sum();
                give("first_point", format!("{before}u"));
                give("points", format!("{}u", scenario.paths[path].points.len()));
                give("closed", scenario.paths[path].closed.to_string());
            }
            KeyType::Receptors => {
                let receptors = rule.receptors(&scenario.params, species.ground || scenario.world.is_flat());
                let radians = |degrees: f64| ((degrees + 180.0).rem_euclid(360.0) - 180.0).to_radians();
                let vectors =
                    receptors.iter().map(|&[far, yaw, pitch, size]| [far, radians(yaw), radians(pitch), size]);
                give("first_receptor", format!("{}u", numbers.receptors.len()));
                numbers.receptors.extend(vectors.map(|vector| vector.map(|number| number as f32)));
                give("receptors", format!("{}u", receptors.len()));
                give("is_shown", species.rules[..index].iter().all(|other| other.kind != rule.kind).to_string());
            }
            KeyType::Subject | KeyType::SpeciesList | KeyType::File | KeyType::Numbers => {}
        }
    }
    params
}
