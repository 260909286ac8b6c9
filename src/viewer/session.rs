//! The scenario that is flying, and the file that it came from.

use std::path::{Path, PathBuf};

use super::playback::Playback;
use super::player::Player;
use super::screen::Screen;
use super::tuning::Tuning;
use super::watch::Watch;
use super::{Launch, save};
use crate::render::Shot;
use crate::scenario::Overrides;
use crate::{Gpu, Result, Scenario, Simulation};

/// A running scenario. Whatever fails here leaves the one before it flying.
pub(super) struct Session {
    pub name: String,
    pub source: Option<PathBuf>,
    pub simulation: Simulation,
    pub tuning: Tuning,
    pub playback: Playback,
    pub player: Player,
    /// The scenario as it was loaded or last saved.
    pub untuned: Scenario,
    overrides: Overrides,
    watch: Watch,
}

impl Session {
    pub fn launch(gpu: &Gpu, launch: Launch) -> Result<Self> {
        let Launch { scenario, source, name, overrides, snapshot, .. } = launch;
        let (simulation, warm_up) = match snapshot {
            Some(snapshot) => {
                let mut simulation = Simulation::resume(&gpu.device, &gpu.queue, &snapshot)?;
                simulation.tune(&scenario)?;
                (simulation, 0)
            }
            None => (Simulation::new(&gpu.device, &gpu.queue, &scenario)?, scenario.scenery.warm_up),
        };
        Ok(Self { overrides, ..Self::new(simulation, warm_up, stem(name.as_ref()), source) })
    }

    /// Opens a built-in scenario or a file.
    pub fn open(screen: &mut Screen, name_or_path: &Path) -> Result<Self> {
        let built_in = name_or_path.to_str().filter(|name| Scenario::built_in_text(name).is_ok());
        let scenario = built_in.map_or_else(|| Scenario::from_file(name_or_path), Scenario::built_in)?;
        let source = built_in.is_none().then(|| name_or_path.to_owned());
        Ok(Self::new(proven(screen, &scenario)?, scenario.scenery.warm_up, stem(name_or_path), source))
    }

    fn new(simulation: Simulation, warm_up: u32, name: String, source: Option<PathBuf>) -> Self {
        let untuned = simulation.scenario().clone();
        Self {
            name,
            watch: source.as_deref().map(Watch::new).unwrap_or_default(),
            source,
            tuning: Tuning::new(&untuned),
            playback: Playback::new(warm_up),
            player: Player::default(),
            overrides: Overrides::default(),
            simulation,
            untuned,
        }
    }

    /// Whether the file, or one that it names, has been saved since it was read.
    pub fn file_changed(&mut self) -> bool {
        self.watch.poll()
    }

    /// Reads the file again. The flock flies on where only numbers changed, and starts afresh otherwise.
    pub fn reload(&mut self, screen: &mut Screen) -> Result<()> {
        let Some(source) = &self.source else { return Ok(()) };
        self.watch = Watch::new(source);
        let scenario = Scenario::load(source, &self.overrides)?;
        let flying = self.simulation.scenario().clone();
        if same_start(&flying, &scenario) && self.simulation.tune(&scenario).is_ok() {
            if let Err(error) = screen.paint(&mut self.simulation, &Shot::of(&scenario), true) {
                self.simulation.tune(&flying)?;
                return Err(error);
            }
        } else {
            self.simulation = proven(screen, &scenario)?;
            self.playback = Playback::new(scenario.scenery.warm_up);
            self.player.restore(&mut self.simulation)?;
        }
        self.untuned = scenario;
        self.reset_sliders();
        Ok(())
    }

    /// Starts again from step 0, with the parameters as tuned.
    pub fn reset_flock(&mut self) -> Result<()> {
        self.simulation.restart(&self.simulation.scenario().clone())?;
        let costs = self.playback.costs;
        self.playback = Playback::new(0);
        self.playback.costs = costs;
        self.player.restore(&mut self.simulation)
    }

    pub fn reset_parameters(&mut self) -> Result<()> {
        self.simulation.tune(&self.untuned)?;
        self.reset_sliders();
        Ok(())
    }

    /// Writes `scenario` to a file, which is the one to watch from then on.
    pub fn save(&mut self, scenario: Scenario, path: &Path) -> Result<()> {
        save::save(&scenario, &self.original_text(), path)?;
        (self.name, self.source, self.watch) = (stem(path), Some(path.to_owned()), Watch::new(path));
        // The file holds them now, and they must not undo what was tuned over them.
        self.overrides = Overrides::default();
        self.untuned = scenario;
        Ok(())
    }

    fn original_text(&self) -> Vec<u8> {
        match &self.source {
            Some(source) => std::fs::read(source).unwrap_or_default(),
            None => Scenario::built_in_text(&self.name).unwrap_or_default().into(),
        }
    }

    fn reset_sliders(&mut self) {
        let chosen = self.tuning.chosen;
        self.tuning = Tuning::new(&self.untuned);
        self.tuning.choose(chosen as i32);
    }
}

/// A simulation that has been drawn once, because a scenario's pictures are only decoded then.
fn proven(screen: &mut Screen, scenario: &Scenario) -> Result<Simulation> {
    let mut simulation = Simulation::new(&screen.gpu.device, &screen.gpu.queue, scenario)?;
    screen.paint(&mut simulation, &Shot::of(scenario), true)?;
    Ok(simulation)
}

/// Whether two scenarios start alike, so that the user loses nothing by not seeing the start again.
fn same_start(a: &Scenario, b: &Scenario) -> bool {
    a.seed == b.seed
        && a.species.iter().map(|species| &species.spawn).eq(b.species.iter().map(|species| &species.spawn))
        && a.actors.iter().map(|actor| &actor.position).eq(b.actors.iter().map(|actor| &actor.position))
}

fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}
