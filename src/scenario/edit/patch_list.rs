//! Adds, removes and moves the entries of a TOML list, each with its comments.

use serde_json::Value as Json;
use toml_edit::{Array, ArrayOfTables, Decor, Item, RawString, Table};

use crate::scenario::check::location::entry_name;
use crate::scenario::read::toml_tree::{toml_table, toml_value};

const NEW_LINE: &str = "\n  ";

/// For each new entry, the index of the old one that it continues.
pub(crate) fn origins(olds: &[Json], news: &[Json]) -> Vec<Option<usize>> {
    if olds.len() == news.len() && news.iter().all(Json::is_number) {
        return (0..news.len()).map(Some).collect();
    }
    let (mut origins, mut taken) = (vec![None; news.len()], vec![false; olds.len()]);
    // From the surest sign to the weakest.
    let signs: [&dyn Fn(usize, usize) -> bool; 4] = [
        &|old, new| old == new && olds[old] == news[new],
        &|old, new| olds[old] == news[new],
        &|old, new| entry_name(&olds[old]).is_some_and(|name| Some(name) == entry_name(&news[new])),
        &|old, new| old == new && olds.len() == news.len(),
    ];
    for sign in signs {
        for (new, origin) in origins.iter_mut().enumerate().filter(|(_, origin)| origin.is_none()) {
            let fitting = (0..olds.len()).rev().filter(|&old| !taken[old] && sign(old, new));
            *origin = fitting.max_by_key(|&old| equal_keys(&olds[old], &news[new]));
            origin.iter().for_each(|&old| taken[old] = true);
        }
    }
    origins
}

fn equal_keys(one: &Json, other: &Json) -> usize {
    one.as_object().into_iter().flatten().filter(|(key, value)| other[key] == **value).count()
}

/// Puts a list's entries in the order of `origins`, and writes those that have no origin from `news`.
pub(crate) fn rearrange(item: &mut Item, origins: &[Option<usize>], news: &[Json]) {
    if let Some(tables) = item.as_array_of_tables_mut() {
        rearrange_tables(tables, origins, news);
    } else if let Some(list) = item.as_array_mut() {
        rearrange_values(list, origins, news);
    }
}

fn text(raw: Option<&RawString>) -> String {
    raw.and_then(RawString::as_str).unwrap_or_default().to_owned()
}

/// Splits the space between two entries into the rest of the first one's line, and what leads up to the second.
fn split_gap(gap: &str) -> (String, String) {
    let (rest, lead) = gap.split_at(gap.find('\n').unwrap_or(0));
    (rest.trim_end().to_owned(), lead.to_owned())
}

fn rearrange_values(list: &mut Array, origins: &[Option<usize>], news: &[Json]) {
    let mut olds: Vec<_> = list.iter().cloned().collect();
    let mut end = text(Some(list.trailing()));
    // Without a comma after it, the last value holds what comes before the bracket.
    if let Some(last) = olds.last_mut().filter(|_| !list.trailing_comma()) {
        end.insert_str(0, &text(last.decor().suffix()));
        last.decor_mut().set_suffix("");
    }
    let gaps = olds.iter().map(|value| text(value.decor().prefix())).chain([end]);
    let (rests, leads): (Vec<_>, Vec<_>) = gaps.map(|gap| split_gap(&gap)).unzip();
    let indent = leads[..olds.len()].iter().find_map(|lead| Some(&lead[lead.rfind('\n')?..]));
    let has_lines = indent.is_some() || leads[olds.len()].contains('\n') || (news.len() > 1 && news[0].is_object());
    let on_own_line = |lead: &str| if lead.contains('\n') { lead } else { indent.unwrap_or(NEW_LINE) }.to_owned();

    list.clear();
    let mut rest = rests[0].as_str();
    for (index, (origin, new)) in origins.iter().zip(news).enumerate() {
        let mut value = origin.map_or_else(|| toml_value(new), |old| olds[old].clone());
        value.decor_mut().set_prefix(match has_lines {
            true => rest.to_owned() + &on_own_line(origin.map_or("", |old| &leads[old])),
            false => " ".repeat(index.min(1)),
        });
        list.push_formatted(value);
        rest = origin.map_or("", |old| &rests[old + 1]);
    }
    let last_lead = Some(leads[olds.len()].as_str()).filter(|lead| lead.contains('\n')).unwrap_or("\n");
    list.set_trailing(if has_lines { rest.to_owned() + last_lead } else { String::new() });
    list.set_trailing_comma(has_lines);
}

fn rearrange_tables(tables: &mut ArrayOfTables, origins: &[Option<usize>], news: &[Json]) {
    let mut olds: Vec<Table> = tables.iter().cloned().collect();
    let preface = olds.first_mut().map(|first| take_preface(first.decor_mut())).unwrap_or_default();
    let mut places: Vec<_> = origins.iter().flatten().map(|&old| olds[old].position()).collect();
    places.sort_unstable();
    let mut place = places.first().copied().or_else(|| olds.first().map(Table::position)).flatten();
    let mut places = places.into_iter();

    tables.clear();
    for (origin, new) in origins.iter().zip(news) {
        let mut table = origin.map_or_else(|| toml_table(new), |old| olds[old].clone());
        if origin.is_some() {
            place = places.next().flatten();
        }
        forget_places(&mut table);
        table.set_position(place);
        let own = text(table.decor().prefix());
        let before = if tables.is_empty() { &preface } else { "\n" };
        table.decor_mut().set_prefix(format!("{before}{}", own.trim_start_matches(['\r', '\n'])));
        tables.push(table);
    }
}

/// Removes what a blank line sets apart from a heading. It is about the file or the list, and not the entry.
fn take_preface(decor: &mut Decor) -> String {
    let prefix = text(decor.prefix());
    let lines: Vec<&str> = prefix.split_inclusive('\n').collect();
    let blank = lines.iter().rposition(|line| line.ends_with('\n') && line.trim().is_empty());
    let (preface, own) = lines.split_at(blank.map_or(0, |blank| blank + 1));
    decor.set_prefix(own.concat());
    preface.concat()
}

/// A table with no place in the file is written after the one that holds it.
fn forget_places(table: &mut Table) {
    table.set_position(None);
    for (_, item) in table.iter_mut() {
        match item {
            Item::Table(inner) => forget_places(inner),
            Item::ArrayOfTables(inner) => inner.iter_mut().for_each(forget_places),
            Item::None | Item::Value(_) => {}
        }
    }
}
