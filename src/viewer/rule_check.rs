//! Shows custom rules to the browser's compiler before they run. It is stricter than naga, and answers only later.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;
use std::task::Poll;

use wasm_bindgen_futures::spawn_local;

use crate::rules::source::USER_PREFIX;
use crate::scenario::{Files, Rule, decode_text};
use crate::sim::CompiledWorld;
use crate::{Diagnostic, Result, Scenario};

/// What the compiler said of a rule: nothing yet, or its mistake if it has one.
type Verdict = Poll<Option<Diagnostic>>;

#[derive(Clone)]
pub(super) struct RuleCheck {
    device: wgpu::Device,
    /// By the contents of a rule's file.
    verdicts: Rc<RefCell<HashMap<Arc<[u8]>, Verdict>>>,
    has_news: Rc<Cell<bool>>,
}

impl RuleCheck {
    pub fn new(device: &wgpu::Device) -> Self {
        Self { device: device.clone(), verdicts: Rc::default(), has_news: Rc::default() }
    }

    /// Fails if one of the scenario's rules is refused. While it is pending, ask again after [`Self::take_news`].
    pub fn admit(&self, scenario: &Scenario) -> Result<Poll<()>> {
        for (contents, wgsl) in self.new_rules(scenario)? {
            let check = self.clone();
            spawn_local(async move { check.compile(contents, wgsl).await });
        }
        for rule in scenario.species.iter().flat_map(|species| &species.rules) {
            match self.verdict(rule, &scenario.files) {
                Some(Poll::Pending) => return Ok(Poll::Pending),
                Some(Poll::Ready(Some(mistake))) => return Err(mistake.into()),
                _ => {}
            }
        }
        Ok(Poll::Ready(()))
    }

    /// Whether a verdict has arrived since the last call.
    pub fn take_news(&self) -> bool {
        self.has_news.take()
    }

    /// Switches off the rules that are refused, and returns their mistakes. A page that is only opening has no
    /// other scenario to keep flying, and this way the rules can be mended in it.
    pub async fn switch_off_refused(&self, scenario: &mut Scenario) -> Result<Vec<Diagnostic>> {
        for (contents, wgsl) in self.new_rules(scenario)? {
            self.compile(contents, wgsl).await;
        }
        let mut mistakes = Vec::new();
        for rule in scenario.species.iter_mut().flat_map(|species| &mut species.rules) {
            if let Some(Poll::Ready(Some(mistake))) = self.verdict(rule, &scenario.files) {
                rule.enabled = false;
                mistakes.push(mistake);
            }
        }
        mistakes.dedup();
        Ok(mistakes)
    }

    fn verdict(&self, rule: &Rule, files: &Files) -> Option<Verdict> {
        let file = running_file(rule)?;
        let verdict = self.verdicts.borrow().get(files.get(file)?)?.clone();
        Some(verdict.map(|mistake| mistake.map(|it| Diagnostic { file: Some(file.to_owned()), ..it })))
    }

    /// The contents and the shader of each rule that has not been asked about. These are pending from then on.
    fn new_rules(&self, scenario: &Scenario) -> Result<Vec<(Arc<[u8]>, String)>> {
        let (mut verdicts, mut new) = (self.verdicts.borrow_mut(), Vec::new());
        let files = scenario.species.iter().flat_map(|species| &species.rules).filter_map(running_file);
        // Linking is too slow for every frame of a drag.
        if files.filter_map(|file| scenario.files.get(file)).all(|contents| verdicts.contains_key(contents)) {
            return Ok(new);
        }
        for (file, wgsl) in CompiledWorld::new(scenario.clone())?.custom_rule_shaders()? {
            if let Some(contents) = scenario.files.get(file).filter(|it| !verdicts.contains_key(*it)) {
                verdicts.insert(contents.clone(), Poll::Pending);
                new.push((contents.clone(), wgsl));
            }
        }
        Ok(new)
    }

    async fn compile(&self, contents: Arc<[u8]>, wgsl: String) {
        // Outside a scope, a refusal would count as a fault of the device.
        let scope = self.device.push_error_scope(wgpu::ErrorFilter::Validation);
        let source = wgpu::ShaderSource::Wgsl(wgsl.into());
        let module = self.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some("rule"), source });
        scope.pop().await;
        let messages = module.get_compilation_info().await.messages;
        let error = messages.into_iter().find(|it| it.message_type == wgpu::CompilationMessageType::Error);
        let lines = 1..=decode_text(&contents).lines().count();
        let mistake = error.map(|error| Diagnostic {
            line: error.location.map(|it| it.line_number as usize).filter(|line| lines.contains(line)),
            ..Diagnostic::new(format!("this browser refuses it: {}", error.message.replace(USER_PREFIX, "").trim()))
        });
        self.verdicts.borrow_mut().insert(contents, Poll::Ready(mistake));
        self.has_news.set(true);
    }
}

/// The file of a custom rule that is switched on.
fn running_file(rule: &Rule) -> Option<&str> {
    rule.wgsl_file().filter(|_| rule.enabled)
}
