//! What the viewer and its page say to each other.

use std::sync::Arc;

use super::bundle::Bundle;

/// What the viewer starts with.
#[non_exhaustive]
pub enum Opening {
    /// A built-in scenario, by default the first. With no count of agents, a slow adapter gets fewer.
    BuiltIn {
        /// The scenario's name.
        name: Option<String>,
        /// The total of agents.
        agents: Option<u64>,
    },
    /// A scenario from another machine. A slow adapter gets fewer agents.
    Shared(Bundle),
    /// The user's own scenario, as it was left.
    Restored(Bundle),
}

/// What the page asks of the viewer.
#[non_exhaustive]
pub enum Request {
    /// Takes files that the user has chosen or dropped, with their names.
    Open(Vec<(String, Arc<[u8]>)>),
    /// Asks for a call of [`Page::share`].
    Share,
    /// Downloads the scenario, with this camera and sun, and the files that it names.
    DownloadScenario,
    /// Downloads the whole state.
    DownloadCheckpoint,
    /// Downloads the picture, without the panel.
    DownloadScreenshot,
    /// Starts again with the agents that a slow adapter was spared.
    RunAllAgents,
    /// Pastes into the text field that has the keyboard.
    Paste(String),
    /// Types with an on-screen keyboard.
    Type {
        /// The presses of Backspace that come first.
        erased: usize,
        /// The text, in which a line break stands for Enter.
        text: String,
    },
}

/// What the viewer asks of the page.
pub trait Page {
    /// A frame has been drawn, and the title is new.
    fn set_title(&self, title: &str);
    /// The viewer has stopped for good.
    fn fail(&self, message: &str);
    /// Tells why a request could not be met, or what came of it.
    fn tell(&self, message: &str);
    /// The scenario runs with `running` of its `all` agents. They are equal unless the adapter is slow.
    fn set_agents(&self, running: u64, all: u64);
    /// The user has opened another scenario, which is a built-in one or a file.
    fn opened(&self, name: &str, is_built_in: bool);
    /// The scenario has changed, and the GPU has accepted it.
    fn keep(&self, bundle: &Bundle);
    /// Gives the user a link to this scenario, which has the current camera and sun.
    fn share(&self, bundle: &Bundle);
    /// Gives the user a file.
    fn download(&self, name: &str, bytes: &[u8]);
    /// Gives the user what the canvas holds at this moment, as a PNG file.
    fn download_canvas(&self, name: &str);
    /// Puts text on the clipboard.
    fn copy(&self, text: &str);
    /// A text field has got the keyboard, or has lost it.
    fn set_typing(&self, is_typing: bool);
}
