use egui::{Event, PointerButton, Pos2, Rect, Shape, TouchPhase, pos2, vec2};

use super::*;

/// A panel over the `cat` scenario, with no window and no GPU.
struct Bench {
    panel: Panel,
    scenario: Scenario,
    source: Option<PathBuf>,
    mistake: Option<&'static str>,
    /// The texts on the screen, from the top.
    texts: Vec<(String, Rect)>,
}

impl Bench {
    fn new(source: Option<PathBuf>) -> Self {
        let scenario = Scenario::built_in("cat").unwrap();
        let mut bench = Self { panel: Panel::new(1280.0), scenario, source, mistake: None, texts: Vec::new() };
        bench.send([]);
        bench
    }

    /// Sends the events, lets the layout settle, and gives the actions.
    fn send(&mut self, events: impl IntoIterator<Item = Event>) -> Vec<Action> {
        let status = Status {
            name: "cat",
            source: self.source.as_deref(),
            scenario: &self.scenario,
            agents: 1_234_567,
            tuning: &Tuning::new(&self.scenario),
            playback: &Playback::new(0),
            player: &Player::default(),
            paused: false,
            riding: false,
            receptors: false,
            sun: 30.0,
            mistake: self.mistake,
        };
        let mut all = Vec::new();
        for events in [Vec::from_iter(events), vec![], vec![]] {
            let screen_rect = Some(Rect::from_min_size(Pos2::ZERO, vec2(1280.0, 720.0)));
            let (mut output, actions) =
                self.panel.run(egui::RawInput { events, screen_rect, ..Default::default() }, &status);
            output.textures_delta.clear();
            all.extend(actions);
            let texts = output.shapes.iter().filter_map(|clipped| match &clipped.shape {
                Shape::Text(text) => Some((text.galley.text().to_owned(), text.visual_bounding_rect())),
                _ => None,
            });
            self.texts = texts.collect();
        }
        all
    }

    fn find(&self, text: &str) -> Pos2 {
        let found = self.texts.iter().find(|(shown, _)| shown == text);
        found.unwrap_or_else(|| panic!("no `{text}` in {:?}", self.texts)).1.center()
    }

    /// Sends what egui-winit makes of a finger.
    fn touch(&mut self, phase: TouchPhase, pos: Pos2) -> Vec<Action> {
        let touch = Event::Touch { device_id: egui::TouchDeviceId(0), id: egui::TouchId(1), phase, pos, force: None };
        let button = |pressed| Event::PointerButton {
            pos,
            button: PointerButton::Primary,
            pressed,
            modifiers: Default::default(),
        };
        self.send(match phase {
            TouchPhase::Start => vec![touch, Event::PointerMoved(pos), button(true)],
            TouchPhase::Move => vec![touch, Event::PointerMoved(pos)],
            TouchPhase::End | TouchPhase::Cancel => vec![touch, button(false), Event::PointerGone],
        })
    }

    fn tap(&mut self, text: &str) -> Vec<Action> {
        let at = self.find(text);
        assert!(self.panel.covers(glam::Vec2::new(at.x, at.y)));
        [self.touch(TouchPhase::Start, at), self.touch(TouchPhase::End, at)].concat()
    }
}

#[test]
fn a_finger_taps_the_reset_and_cat_buttons_and_picks_a_scenario() {
    let mut bench = Bench::new(None);
    assert_eq!(bench.tap("Reset flock"), [Action::ResetFlock]);
    assert_eq!(bench.tap("Reset parameters"), [Action::ResetParameters]);
    assert_eq!(bench.tap("Remove cat"), [Action::ToggleActor]);
    assert_eq!(bench.tap("cat"), []);
    assert_eq!(bench.tap("wolves"), [Action::Open("wolves".into())]);
    assert!(!bench.panel.covers(glam::Vec2::new(640.0, 360.0)) && !bench.panel.has_keyboard());
}

#[test]
fn a_finger_drags_a_slider_and_params_come_first() {
    let mut bench = Bench::new(None);
    let knobs = bench.scenario.tunables();
    assert!(knobs[0].key.starts_with("params.detection") && knobs[1].key.starts_with("params.separation"));
    let y = bench.find(&knobs[1].label).y;
    bench.touch(TouchPhase::Start, pos2(150.0, y));
    assert_eq!(bench.touch(TouchPhase::Move, pos2(900.0, y + 200.0)).last(), Some(&Action::Set(1, knobs[1].max)));
    assert!(!bench.panel.has_keyboard());
}

#[test]
fn the_panel_shows_the_count_and_a_mistake() {
    let mut bench = Bench::new(None);
    bench.mistake = Some("a.toml:3: no such key");
    bench.send([]);
    assert!(bench.find("a.toml:3: no such key").y < bench.find("1,234,567").y);
}

#[test]
fn saving_asks_before_it_replaces_a_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("cat.toml");
    let save = [Action::Save { path: path.clone(), view: true }];
    let mut bench = Bench::new(Some(path.clone()));
    bench.tap("Save scenario");
    assert_eq!(bench.tap("Save"), save);

    std::fs::write(&path, "").unwrap();
    bench.tap("Save scenario");
    assert_eq!([bench.tap("Save"), bench.tap("Cancel"), bench.tap("Save")].concat(), []);
    assert_eq!(bench.tap("Replace"), save);
}
