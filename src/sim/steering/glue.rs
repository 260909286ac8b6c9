//! The generated WGSL that joins a species' rules: shared searches, the order of the rules, and their memory.

use super::part::{Numbers, Part};
use crate::sim::sight::{Keep, Sight, Whom};
use crate::sim::uniforms::wgsl;

/// Parts that one loop over neighbors serves.
struct Search<'a> {
    name: String,
    members: Vec<(&'a Part, &'a Sight)>,
}

/// Whether one loop can serve both. The nearest k within a radius are the start of any longer, wider list.
fn can_share((part, sight): (&Part, &Sight), (other_part, other): (&Part, &Sight)) -> bool {
    let same_loop = match (sight.keep, other.keep) {
        (Keep::All, Keep::All) => true,
        (Keep::All, _) | (_, Keep::All) => false,
        _ => sight.cone.is_none() && other.cone.is_none(),
    };
    same_loop && sight.whom == other.whom && part.vote.is_some() && other_part.vote.is_some()
}

/// `run_rules` and `finish_rules`, with all that they call.
pub(super) fn glue(parts: &[Part], numbers: &mut Numbers) -> String {
    let mut searches: Vec<Search<'_>> = Vec::new();
    for member in parts.iter().filter_map(|part| Some((part, part.sight.as_ref()?))) {
        match searches.iter_mut().find(|search| can_share(search.members[0], member)) {
            Some(search) => search.members.push(member),
            None => searches.push(Search { name: format!("search{}", searches.len()), members: vec![member] }),
        }
    }

    let (mut functions, mut load, mut run, mut finish) = (String::new(), String::new(), String::new(), String::new());
    let mut next_word = 0;
    for part in parts {
        let prefix = &part.prefix;
        // A search waits for the first rule that needs it, so a rule with priority spares those below it.
        if let Some(search) = searches.iter().find(|search| std::ptr::eq(search.members[0].0, part)) {
            functions += &search.wgsl(numbers);
            run += &format!("    start_stream(me.id, SEARCH_STREAM);\n    {}(me);\n", search.name);
        }
        run += &match &part.vote {
            None => format!("    _ = {prefix}steer(me);\n"),
            Some(vote) => format!(
                "    start_stream(me.id, FIRST_RULE_STREAM + {}u);\n    if heed(wish, {prefix}steer(me), {}, {}u) && {} {{ return; }}\n",
                vote.index, vote.weight, vote.gates, vote.priority,
            ),
        };
        if part.hooks.declares("bounced") {
            finish += &format!("    if has_bounced {{ {prefix}bounced(me); }}\n");
        }
        let first_word = next_word;
        next_word += part.state_words;
        if part.uses_state() {
            let scalar = if part.file.is_some() { "f32" } else { "u32" };
            functions += &format!("var<private> {prefix}state: vec4<{scalar}>;\n");
            for word in 0..part.state_words {
                let kept = format!("memory[memory_index(me.id) + {}u]", first_word + word);
                load += &format!("    {prefix}state[{word}] = bitcast<{scalar}>({kept});\n");
                finish += &format!("    {kept} = bitcast<u32>({prefix}state[{word}]);\n");
            }
        }
    }
    format!(
        "{functions}\nfn run_rules(me: Agent, wish: ptr<function, Wish>) {{\n{load}{run}}}\n\n\
         fn finish_rules(me: Agent, has_bounced: bool) {{\n{finish}}}\n"
    )
}

impl Search<'_> {
    /// A function of its name that shows its members their neighbors.
    fn wgsl(&self, numbers: &mut Numbers) -> String {
        let (name, sight) = (&self.name, self.members[0].1);
        let radius = self.members.iter().map(|(_, sight)| sight.radius).fold(0.0, f64::max);
        let visit = self.visit(numbers);
        let (helpers, body) = match &sight.whom {
            Whom::Actor(actor) => {
                let call = format!("{name}_visit(me, actor_as_neighbor(me, {actor}u), 0u)");
                (String::new(), format!("    if actor({actor}u).is_active != 0u {{ {call}; }}\n"))
            }
            Whom::Species(species) if sight.keep == Keep::All => self.within(species, &numbers.add(radius)),
            Whom::Species(species) => self.nearest(species, &numbers.add(radius), numbers),
        };
        format!("{visit}{helpers}fn {name}(me: Agent) {{\n{body}}}\n")
    }

    fn visit(&self, numbers: &mut Numbers) -> String {
        let mut wgsl = format!("fn {}_visit(me: Agent, other: Neighbor, rank: u32) {{\n", self.name);
        for (part, sight) in &self.members {
            let mut tests = vec![format!("dot(other.offset, other.offset) < {}", numbers.add(sight.radius.powi(2)))];
            tests.extend(sight.cone.map(|cosine| format!("in_view(me, other.direction, {})", numbers.add(cosine))));
            tests.extend(sight.keep.count().map(|count| format!("f32(rank) < {}", numbers.add(count.into()))));
            wgsl += &format!("    if ({}) {{ {}neighbor(me, other); }}\n", tests.join(") & ("), part.prefix);
        }
        wgsl + "}\n"
    }

    fn within(&self, species: &[usize], radius: &str) -> (String, String) {
        let name = &self.name;
        let (mut save, mut restore) = (String::new(), String::new());
        for (part, _) in &self.members {
            let state = part.uses_state().then_some("state");
            for variable in part.hooks.variables.iter().map(String::as_str).chain(state) {
                let variable = format!("{}{variable}", part.prefix);
                save += &format!("let saved_{variable} = {variable}; ");
                restore += &format!("{variable} = saved_{variable}; ");
            }
        }
        let search = wgsl!("search_within")
            .replace("$search", &format!("{name}_in"))
            .replace("$visit", &format!("{name}_visit"))
            .replace("$save", &save)
            .replace("$restore", &restore);
        (search, species.iter().map(|species| format!("    {name}_in(me, {species}u, {radius});\n")).collect())
    }

    /// Every index into the list is a constant, which keeps the list in registers.
    fn nearest(&self, species: &[usize], radius: &str, numbers: &mut Numbers) -> (String, String) {
        let (name, list) = (&self.name, format!("{}_list", self.name));
        let sights = || self.members.iter().map(|(_, sight)| sight);
        let most = sights().filter_map(|sight| sight.keep.count()).max().unwrap_or(1);
        let room = if sights().all(|sight| sight.keep == Keep::One) { 1 } else { most.next_multiple_of(8) };
        let cone = self.members[0].1.cone;
        let (wanted, half_cosine) = (numbers.add(most.into()), numbers.add(cone.unwrap_or(-2.0)));

        let insert = (0..room).rev().map(|place| match place {
            0 => format!("{list}[0] = after_insertion(unfilled_finalist(true), {list}[0], found);"),
            _ => format!("{list}[{place}] = after_insertion({list}[{}], {list}[{place}], found); ", place - 1),
        });
        let search = wgsl!("search_nearest")
            .replace("$search", &format!("{name}_in"))
            .replace("$insert", &insert.collect::<String>())
            .replace("$list", &list)
            .replace("$room", &room.to_string())
            .replace("$has_view", &cone.is_some().to_string());

        let each_place = |line: &dyn Fn(u32) -> String| (0..room).map(line).collect::<String>();
        let each_species = |line: &dyn Fn(&usize) -> String| species.iter().map(line).collect::<String>();
        let body = [
            format!("    let any_grid = grid_of({}u);\n", species.first().unwrap_or(&0)),
            format!("    let blanks = {room}u - u32({wanted});\n"),
            each_place(&|place| format!("    {list}[{place}] = unfilled_finalist({place}u < blanks);\n")),
            each_species(&|species| format!("    {name}_in(me, {species}u, {radius}, {wanted}, {half_cosine});\n")),
            format!("    for (var place = blanks; place < {room}u; place++) {{\n        var finalist = Finalist();\n"),
            each_place(&|place| {
                format!("        finalist = either_finalist(finalist, {list}[{place}], place == {place}u);\n")
            }),
            "        if finalist.slot == NOBODY { break; }\n        var species = 0u;\n".to_owned(),
            each_species(&|species| {
                format!(
                    "        if finalist.slot >= starts[grid_of({species}u).first_cell] {{ species = {species}u; }}\n"
                )
            }),
            format!(
                "        {name}_visit(me, finalist_as_neighbor(me, any_grid, finalist, species), place - blanks);\n    }}\n"
            ),
        ];
        (search, body.concat())
    }
}
