//! Runs winit's event loop on a canvas. Unlike the desktop's, it cannot wait for the adapter to open.

use std::rc::Rc;
use std::sync::Arc;

use web_sys::HtmlCanvasElement;
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop, EventLoopProxy};
use winit::platform::web::{EventLoopExtWebSys, WindowAttributesExtWebSys};
use winit::window::{Window, WindowId};

use super::page::{Opening, Page, Request};
use super::session::Session;
use crate::scenario::Overrides;
use crate::viewer::display::window_error;
use crate::viewer::options::Options;
use crate::viewer::surface::WindowSurface;
use crate::{Result, Scenario};

/// A viewer that has been started. It runs until the page is left.
pub struct Viewer(EventLoopProxy<Message>);

impl Viewer {
    /// The request is met after this returns. One that comes before the first frame or after a failure is dropped.
    pub fn send(&self, request: Request) {
        self.0.send_event(Message::Request(request)).ok();
    }
}

enum Message {
    Ready(Result<Box<(WindowSurface, Options)>>),
    Request(Request),
}

/// Starts the viewer on a canvas, whose size the page's style sets.
///
/// # Errors
/// It fails if the scenario cannot be read, and may then be called again. Later failures go to [`Page::fail`].
pub fn start(canvas: HtmlCanvasElement, opening: Opening, page: Rc<dyn Page>) -> Result<Viewer> {
    let (options, may_reduce) = match opening {
        Opening::BuiltIn { name, agents } => {
            let name = name.as_deref().or(Scenario::built_in_names().next()).unwrap_or_default().to_lowercase();
            let overrides = Overrides { agents, ..Overrides::default() };
            let scenario = Scenario::built_in(&name)?.overridden(&overrides)?;
            (Options { name, overrides, ..Options::new(scenario) }, agents.is_none())
        }
        Opening::Shared(bundle) => (bundle.unpack()?, true),
        Opening::Restored(bundle) => (bundle.unpack()?, false),
    };
    let event_loop = EventLoop::with_user_event().build().map_err(window_error)?;
    let proxy = event_loop.create_proxy();
    let opening = Some((canvas, options));
    event_loop.spawn_app(App { opening, may_reduce, session: None, page, proxy: proxy.clone() });
    Ok(Viewer(proxy))
}

struct App {
    /// It is taken as the viewer opens.
    opening: Option<(HtmlCanvasElement, Options)>,
    may_reduce: bool,
    session: Option<Session>,
    page: Rc<dyn Page>,
    proxy: EventLoopProxy<Message>,
}

impl App {
    fn with_session(&mut self, event_loop: &ActiveEventLoop, work: impl FnOnce(&mut Session) -> Result<()>) {
        if let Some(Err(error)) = self.session.as_mut().map(work) {
            self.session = None;
            self.page.fail(&error.to_string());
            event_loop.exit();
        }
    }
}

impl ApplicationHandler<Message> for App {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        let Some((canvas, mut options)) = self.opening.take() else { return };
        let window = event_loop.create_window(Window::default_attributes().with_canvas(Some(canvas)));
        let (display, proxy, page) = (event_loop.owned_display_handle(), self.proxy.clone(), self.page.clone());
        wasm_bindgen_futures::spawn_local(async move {
            let ready = async {
                let surface = WindowSurface::new(Arc::new(window.map_err(window_error)?), display, None).await?;
                let mistakes = surface.rule_check.switch_off_refused(&mut options.scenario).await?;
                if !mistakes.is_empty() {
                    let lines: String = mistakes.iter().map(|mistake| format!("{mistake}\n")).collect();
                    page.tell(&format!("{lines}The rule is switched off. Fix it in the workbench."));
                }
                Ok(Box::new((surface, options)))
            };
            proxy.send_event(Message::Ready(ready.await)).ok();
        });
    }

    fn user_event(&mut self, event_loop: &ActiveEventLoop, message: Message) {
        match message {
            Message::Request(request) => self.with_session(event_loop, |session| session.answer(request)),
            Message::Ready(ready) => {
                match ready.and_then(|ready| Session::new(ready.0, self.page.clone(), ready.1, self.may_reduce)) {
                    Ok(session) => self.session = Some(session),
                    Err(error) => self.page.fail(&error.to_string()),
                }
            }
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        self.with_session(event_loop, |session| session.handle_event(event));
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        self.with_session(event_loop, |session| {
            session.schedule().map(|at| event_loop.set_control_flow(ControlFlow::WaitUntil(at)))
        });
    }
}
