//! Driftwing's viewer as a WebAssembly module. It only converts between the viewer's types and JavaScript's.

#![cfg(target_family = "wasm")]

use std::rc::Rc;
use std::sync::Arc;

use driftwing::viewer::browser::{self, Bundle, Opening, Request};
use js_sys::{Map, Uint8Array};
use wasm_bindgen::prelude::*;
use web_sys::HtmlCanvasElement;

#[wasm_bindgen(typescript_custom_section)]
const TYPES: &str = include_str!("types.d.ts");

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(extends = js_sys::Object, typescript_type = "Bundle")]
    pub type JsBundle;
    #[wasm_bindgen(method, getter)]
    fn name(this: &JsBundle) -> String;
    #[wasm_bindgen(method, getter)]
    fn text(this: &JsBundle) -> String;
    #[wasm_bindgen(method, getter)]
    fn files(this: &JsBundle) -> Map;
    #[wasm_bindgen(method, setter)]
    fn set_name(this: &JsBundle, name: &str);
    #[wasm_bindgen(method, setter)]
    fn set_text(this: &JsBundle, text: &str);
    #[wasm_bindgen(method, setter)]
    fn set_files(this: &JsBundle, files: &Map);

    #[wasm_bindgen(typescript_type = "Page")]
    pub type JsPage;
    #[wasm_bindgen(method, js_name = setTitle)]
    fn set_title(this: &JsPage, title: &str);
    #[wasm_bindgen(method)]
    fn fail(this: &JsPage, message: &str);
    #[wasm_bindgen(method)]
    fn tell(this: &JsPage, message: &str);
    #[wasm_bindgen(method, js_name = setAgents)]
    fn set_agents(this: &JsPage, running: f64, all: f64);
    #[wasm_bindgen(method)]
    fn opened(this: &JsPage, name: &str, is_built_in: bool);
    #[wasm_bindgen(method)]
    fn keep(this: &JsPage, bundle: JsBundle);
    #[wasm_bindgen(method)]
    fn share(this: &JsPage, bundle: JsBundle);
    #[wasm_bindgen(method)]
    fn download(this: &JsPage, name: &str, bytes: &[u8]);
    #[wasm_bindgen(method, js_name = downloadCanvas)]
    fn download_canvas(this: &JsPage, name: &str);
    #[wasm_bindgen(method)]
    fn copy(this: &JsPage, text: &str);
    #[wasm_bindgen(method, js_name = setTyping)]
    fn set_typing(this: &JsPage, is_typing: bool);
}

struct Page(JsPage);

impl browser::Page for Page {
    fn set_title(&self, title: &str) {
        self.0.set_title(title);
    }

    fn fail(&self, message: &str) {
        self.0.fail(message);
    }

    fn tell(&self, message: &str) {
        self.0.tell(message);
    }

    fn set_agents(&self, running: u64, all: u64) {
        self.0.set_agents(running as f64, all as f64);
    }

    fn opened(&self, name: &str, is_built_in: bool) {
        self.0.opened(name, is_built_in);
    }

    fn keep(&self, bundle: &Bundle) {
        self.0.keep(bundle.into());
    }

    fn share(&self, bundle: &Bundle) {
        self.0.share(bundle.into());
    }

    fn download(&self, name: &str, bytes: &[u8]) {
        self.0.download(name, bytes);
    }

    fn download_canvas(&self, name: &str) {
        self.0.download_canvas(name);
    }

    fn copy(&self, text: &str) {
        self.0.copy(text);
    }

    fn set_typing(&self, is_typing: bool) {
        self.0.set_typing(is_typing);
    }
}

impl From<&Bundle> for JsBundle {
    fn from(bundle: &Bundle) -> Self {
        let (object, files) = (js_sys::Object::new().unchecked_into::<Self>(), Map::new());
        for (name, bytes) in &bundle.files {
            files.set(&name.into(), &Uint8Array::from(&**bytes));
        }
        object.set_name(&bundle.name);
        object.set_text(&bundle.text);
        object.set_files(&files);
        object
    }
}

impl From<&JsBundle> for Bundle {
    fn from(object: &JsBundle) -> Self {
        Self { name: object.name(), text: object.text(), files: files_of(&object.files()).into_iter().collect() }
    }
}

fn files_of(map: &Map) -> Vec<(String, Arc<[u8]>)> {
    let mut files = Vec::new();
    map.for_each(&mut |bytes, name| {
        files.push((name.as_string().unwrap_or_default(), Uint8Array::from(bytes).to_vec().into()));
    });
    files
}

/// The WGSL of each custom rule, by its file's name. It throws if the scenario has a mistake.
#[wasm_bindgen(js_name = customRules, unchecked_return_type = "Map<string, string>")]
pub fn custom_rules(bundle: &JsBundle) -> Result<Map, JsError> {
    let rules = Bundle::from(bundle).custom_rules()?;
    Ok(rules.iter().fold(Map::new(), |map, (name, wgsl)| map.set(&name.into(), &wgsl.into())))
}

/// The running viewer. Its constructors throw if the scenario has a mistake.
#[wasm_bindgen]
pub struct Viewer(browser::Viewer);

#[wasm_bindgen]
impl Viewer {
    /// Starts a built-in scenario.
    #[wasm_bindgen(js_name = builtIn)]
    pub fn built_in(
        canvas: HtmlCanvasElement,
        page: JsPage,
        name: Option<String>,
        agents: Option<f64>,
    ) -> Result<Self, JsError> {
        start(canvas, page, Opening::BuiltIn { name, agents: agents.map(|agents| agents as u64) })
    }

    /// Starts a link's scenario.
    pub fn shared(canvas: HtmlCanvasElement, page: JsPage, bundle: &JsBundle) -> Result<Self, JsError> {
        start(canvas, page, Opening::Shared(bundle.into()))
    }

    /// Starts the scenario that the user left.
    pub fn restored(canvas: HtmlCanvasElement, page: JsPage, bundle: &JsBundle) -> Result<Self, JsError> {
        start(canvas, page, Opening::Restored(bundle.into()))
    }

    pub fn open(&self, #[wasm_bindgen(unchecked_param_type = "Map<string, Uint8Array>")] files: &Map) {
        self.0.send(Request::Open(files_of(files)));
    }

    pub fn share(&self) {
        self.0.send(Request::Share);
    }

    #[wasm_bindgen(js_name = downloadScenario)]
    pub fn download_scenario(&self) {
        self.0.send(Request::DownloadScenario);
    }

    #[wasm_bindgen(js_name = downloadCheckpoint)]
    pub fn download_checkpoint(&self) {
        self.0.send(Request::DownloadCheckpoint);
    }

    #[wasm_bindgen(js_name = downloadScreenshot)]
    pub fn download_screenshot(&self) {
        self.0.send(Request::DownloadScreenshot);
    }

    #[wasm_bindgen(js_name = runAllAgents)]
    pub fn run_all_agents(&self) {
        self.0.send(Request::RunAllAgents);
    }

    #[wasm_bindgen(js_name = typeText)]
    pub fn type_text(&self, erased: usize, text: String) {
        self.0.send(Request::Type { erased, text });
    }

    pub fn paste(&self, text: String) {
        self.0.send(Request::Paste(text));
    }
}

fn start(canvas: HtmlCanvasElement, page: JsPage, opening: Opening) -> Result<Viewer, JsError> {
    // By itself, a panic reaches JavaScript as "unreachable".
    std::panic::set_hook(Box::new(|panic| wasm_bindgen::throw_str(&panic.to_string())));
    Ok(Viewer(browser::start(canvas, opening, Rc::new(Page(page)))?))
}
