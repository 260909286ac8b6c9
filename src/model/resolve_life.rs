//! From the formulas and the life that were written to parsed ones.

use std::collections::BTreeMap;

use super::life::{Birth, ColorBy, EmitterFormulas, Life, Measure, OwnNumber, Sense, Take};
use super::query::{NeighborQuery, Selection, Target, half_cosine};
use crate::error::{Error, Result};
use crate::formula::{Expression, Mistake, Scope, Statement};
use crate::messages::index_of;
use crate::scenario::{self, FORMULA_KEYS, Scenario};

/// From blue through yellow to red, which the common kinds of color blindness also tell apart.
const DEFAULT_COLORS: [[u8; 3]; 3] = [[0x2c, 0x6f, 0xd6], [0xf5, 0xe0, 0x6b], [0xd6, 0x2c, 0x2c]];

fn parsed<T>(result: Result<T, Mistake>) -> Result<T> {
    result.map_err(|mistake| Error::input(mistake.message))
}

pub(super) fn formula(scope: &Scope<'_>, text: &str) -> Result<Expression> {
    parsed(scope.formula(text))
}

pub(super) fn optional(scope: &Scope<'_>, text: Option<&String>) -> Result<Option<Expression>> {
    text.map(|text| formula(scope, text)).transpose()
}

fn statements(scope: &Scope<'_>, texts: &[String]) -> Result<Vec<Statement>> {
    texts.iter().map(|text| parsed(scope.statement(text))).collect()
}

fn scent_named(scenario: &Scenario, name: &str) -> Result<usize> {
    index_of("scent", name, scenario.scents.iter().map(|scent| &scent.name))
}

fn species_named(scenario: &Scenario, name: &str) -> Result<usize> {
    index_of("species", name, scenario.species.iter().map(|species| &species.name))
}

fn variable_named(species: &scenario::Species, name: &str) -> Result<usize> {
    index_of("variable", name, species.life.vars.iter().map(|(name, _)| name))
}

/// Its `needs` are left for when all species are known.
pub(super) fn life(scenario: &Scenario, index: usize) -> Result<Life> {
    let species = &scenario.species[index];
    let (scope, life) = (&scenario.scope_of(species), &species.life);
    let take = |take: &scenario::Take| {
        Ok(Take {
            scent: scent_named(scenario, &take.scent)?,
            rate: formula(scope, &take.rate)?,
            into: take.into.as_ref().map(|name| variable_named(species, name)).transpose()?,
            condition: optional(scope, take.condition.as_ref())?,
        })
    };
    let birth = |birth: &scenario::Birth| {
        let (parent, child) = (statements(scope, &birth.parent)?, statements(scope, &birth.child)?);
        Result::<_>::Ok(Birth { condition: formula(scope, &birth.condition)?, parent, child })
    };
    Ok(Life {
        variables: life.vars.clone(),
        senses: life.sense.iter().map(|it| sense(scenario, index, it)).collect::<Result<_>>()?,
        takes: life.take.iter().map(take).collect::<Result<_>>()?,
        update: statements(scope, &life.update)?,
        die: optional(scope, life.die.as_ref())?,
        birth: life.birth.as_ref().map(birth).transpose()?,
        inflow: life.inflow,
        needs: Default::default(),
    })
}

fn sense(scenario: &Scenario, own: usize, sense: &scenario::Sense) -> Result<Sense> {
    let mut sensed = sense.of.iter().map(|name| species_named(scenario, name)).collect::<Result<Vec<_>>>()?;
    sensed.extend(sensed.is_empty().then_some(own));
    sensed.sort_unstable();
    sensed.dedup();
    let (_, reduction, text) = sense.over.given().next().ok_or_else(|| Error::input("a sense needs a formula"))?;
    let value = |&other: &usize| Ok((other, formula(&scenario.scope_of_neighbor(&scenario.species[other]), text)?));
    Ok(Sense {
        into: variable_named(&scenario.species[own], &sense.into)?,
        values: sensed.iter().map(value).collect::<Result<_>>()?,
        query: NeighborQuery {
            target: Target::Species(sensed),
            radius: sense.radius,
            selection: sense.nearest.map_or(Selection::All, Selection::Nearest),
            half_cosine: sense.view.map(half_cosine),
        },
        reduction,
        otherwise: sense.otherwise,
    })
}

/// One that only names a param is a plain number, which its field already holds.
pub(super) fn own_numbers(scenario: &Scenario, species: &scenario::Species) -> Result<Vec<OwnNumber>> {
    let scope = &scenario.scope_of(species);
    let given = FORMULA_KEYS.into_iter().filter_map(|key| Some((key, species.expressions.get(key)?)));
    let formulas = given.filter(|(_, text)| scope.param(text).is_none());
    formulas.map(|(key, text)| Ok(OwnNumber { key, value: formula(scope, text)? })).collect()
}

/// Each emitter's rate, and its formulas if it has any. A rate that can change in a run is 1 times a formula.
pub(super) fn emitter_rates(
    scenario: &Scenario,
    scope: &Scope<'_>,
    emits: &[scenario::Emit],
    expressions: &BTreeMap<String, String>,
) -> Result<Vec<(f64, Option<EmitterFormulas>)>> {
    let mut planes = 0..;
    let each = emits.iter().enumerate().map(|(index, emit)| {
        let varies = |text: &&String| scope.param(text).is_none() || scenario.ramps.contains_key(*text);
        let factor = optional(scope, expressions.get(&format!("emit/{index}/rate")).filter(varies))?;
        let (rate, condition) =
            (if factor.is_some() { 1.0 } else { emit.rate }, optional(scope, emit.condition.as_ref())?);
        let plane = (factor.is_some() || condition.is_some()).then(|| planes.next()).flatten();
        let factor = factor.unwrap_or(Expression::Number(1.0));
        Ok((rate, plane.map(|plane| EmitterFormulas { plane, condition, factor })))
    });
    each.collect()
}

pub(super) fn color_by(scenario: &Scenario, species: &scenario::Species) -> Result<Option<ColorBy>> {
    let Some(color_by) = &species.color_by else { return Ok(None) };
    Ok(Some(ColorBy {
        value: formula(&scenario.scope_of(species), &color_by.value)?,
        range: color_by.range.unwrap_or([0.0, 1.0]),
        colors: if color_by.colors.is_empty() { DEFAULT_COLORS.into() } else { color_by.colors.clone() },
    }))
}

pub(super) fn measure(scenario: &Scenario, measure: &scenario::Measure) -> Result<Measure> {
    match (&measure.scent, &measure.species, measure.given().next()) {
        (Some(scent), ..) => Ok(Measure::Scent(scent_named(scenario, scent)?)),
        (_, Some(name), Some((_, reduction, text))) => {
            let species = species_named(scenario, name)?;
            Ok(Measure::Agents {
                species,
                reduction,
                value: formula(&scenario.scope_of(&scenario.species[species]), text)?,
            })
        }
        _ => Err(Error::input(format!("the measure `{}` measures nothing", measure.name))),
    }
}
