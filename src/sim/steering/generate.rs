//! The module `generated::rules`, which runs a species' searches and rules in order and keeps their memory.

use super::compiled_rule::CompiledRule;
use super::module_writer::ModuleWriter;
use super::numbers::Numbers;
use super::searches::SharedSearch;

/// `run_watchers` makes the engine's own searches, `run_rules` sums the rules, and `finish_rules` follows the move.
pub(super) fn rules_module(rules: &[CompiledRule<'_>], searches: &[SharedSearch], numbers: &mut Numbers) -> String {
    let mut writer = ModuleWriter::default();
    writer.import("sim", &["agents::memory", "agents::memory_index", "context::Context"]);
    writer.import("sim::random", &["FIRST_RULE_STREAM", "SEARCH_STREAM", "start_stream"]);
    writer.import("sim::search", &["neighbors::Agent", "sorted::Searcher"]);
    writer.import("sim::steering::wish", &["Wish", "accumulate"]);
    let call = |writer: &mut ModuleWriter, search: &SharedSearch| {
        let run = writer.name(&format!("{}::run", search.name), "run");
        format!("start_stream(own, SEARCH_STREAM);\n{run}(own, searcher, me);\n")
    };
    let watchers = searches.iter().filter(|search| search.visitors[0].inputs.is_none());
    let watch: String = watchers.map(|search| call(&mut writer, search)).collect();

    let (mut load, mut run, mut finish) = (String::new(), String::new(), String::new());
    let mut next_word = 0;
    // The overlay shows the receptors of the first rule that has any.
    let shown = rules.iter().position(|rule| rule.custom.is_none() && rule.declarations.declares("smelled"));
    for rule in rules {
        let (module, index) = (rule.module("rule"), rule.index);
        let context = writer.name(&rule.module("inputs"), "context");
        load += &format!("{}(context);\n", writer.name(&rule.module("inputs"), "load_params"));
        // A search waits for the first rule that needs it, so a rule with priority spares those below it.
        if let Some(search) = searches.iter().find(|search| search.visitors[0].module == module) {
            run += &call(&mut writer, search);
        }
        let steer = writer.name(&module, &format!("{}steer", rule.prefix));
        run += &format!(
            "start_stream(own, FIRST_RULE_STREAM + {index}u);\n{context} = *own;\nlet answer{index} = {steer}(me);\n"
        );
        if shown == Some(index) {
            run += &format!("(*wish).smelled = {};\n", writer.name(&module, "smelled"));
        }
        let (weight, gates, priority) = (numbers.add(rule.rule.weight), rule.rule.gates, rule.rule.priority);
        run +=
            &format!("if accumulate(context, wish, answer{index}, {weight}, {gates}u) && {priority} {{ return; }}\n");

        if rule.declarations.declares("bounced") {
            let bounced = writer.name(&module, &format!("{}bounced", rule.prefix));
            finish += &format!("if has_bounced {{ {context} = *own; {bounced}(me); (*own).draw = {context}.draw; }}\n");
        }
        let words = rule.rule.behavior.memory_words();
        if let Some((module, scalar)) = &rule.state {
            let state = writer.name(module, "state");
            for word in 0..words {
                let kept = format!("memory[memory_index(*own) + {}u]", next_word + word);
                load += &format!("{state}[{word}] = bitcast<{scalar}>({kept});\n");
                finish += &format!("{kept} = bitcast<u32>({state}[{word}]);\n");
            }
        }
        next_word += words;
    }
    let parameters = "own: ptr<function, Context>, searcher: ptr<function, Searcher>, me: Agent";
    writer.finish(&format!(
        "fn run_watchers({parameters}) {{\n{watch}}}\n\
         fn run_rules({parameters}, wish: ptr<function, Wish>) {{\nlet context = *own;\n{load}{run}}}\n\
         fn finish_rules(own: ptr<function, Context>, me: Agent, has_bounced: bool) {{\n{finish}}}\n"
    ))
}
