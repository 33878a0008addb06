//! Files that macOS asks the editor to open. They come as Apple events, where other systems pass an argument.

use std::cell::{Cell, OnceCell};
use std::path::PathBuf;
use std::rc::Rc;

use eframe::egui::Context;

/// Holds the latest such file. On other systems it stays empty.
#[derive(Default)]
pub struct FinderInbox {
    file: Cell<Option<PathBuf>>,
    ctx: OnceCell<Context>,
}

impl FinderInbox {
    /// Call it on the main thread before the event loop starts, since a launch's file comes before the window.
    pub fn listen() -> Rc<Self> {
        #[cfg(target_os = "macos")]
        return macos::listen();
        #[cfg(not(target_os = "macos"))]
        Rc::default()
    }

    /// From now on, each file that comes asks for a frame.
    pub fn attach(&self, ctx: &Context) {
        self.ctx.get_or_init(|| ctx.clone());
    }

    pub fn take(&self) -> Option<PathBuf> {
        self.file.take()
    }
}

/// The usual way is an application delegate, but winit 0.30 panics if its own is replaced, whatever its manual says.
#[cfg(target_os = "macos")]
mod macos {
    use std::path::PathBuf;
    use std::rc::Rc;

    use objc2::rc::Retained;
    use objc2::{DefinedClass, MainThreadMarker, MainThreadOnly, define_class, msg_send, sel};
    use objc2_app_kit::NSApplicationWillFinishLaunchingNotification;
    use objc2_foundation::{
        NSAppleEventDescriptor, NSAppleEventManager, NSNotification, NSNotificationCenter, NSObject,
    };

    use super::FinderInbox;

    // `kCoreEventClass`, `kAEOpenDocuments` and `keyDirectObject`. These, and typed methods that take them, would
    // need the bindings for all of Core Services.
    const CORE_EVENT_CLASS: u32 = u32::from_be_bytes(*b"aevt");
    const OPEN_DOCUMENTS: u32 = u32::from_be_bytes(*b"odoc");
    const DIRECT_OBJECT: u32 = u32::from_be_bytes(*b"----");

    define_class!(
        // SAFETY: `NSObject` asks nothing of a subclass, and this one has no `Drop`.
        #[unsafe(super(NSObject))]
        #[thread_kind = MainThreadOnly]
        #[ivars = Rc<FinderInbox>]
        struct Listener;

        impl Listener {
            /// AppKit has just set its own handler, which would replace an earlier one, and has yet to send the event.
            #[unsafe(method(willFinishLaunching:))]
            fn will_finish_launching(&self, _notification: &NSNotification) {
                let manager = NSAppleEventManager::sharedAppleEventManager();
                // SAFETY: both codes are 32 bits, the selector takes an event and a reply, and `self` is never freed.
                unsafe {
                    msg_send![
                        &*manager,
                        setEventHandler: self,
                        andSelector: sel!(openDocuments:withReply:),
                        forEventClass: CORE_EVENT_CLASS,
                        andEventID: OPEN_DOCUMENTS,
                    ]
                }
            }

            #[unsafe(method(openDocuments:withReply:))]
            fn open_documents(&self, event: &NSAppleEventDescriptor, _reply: Option<&NSAppleEventDescriptor>) {
                if let Some(path) = first_file(event) {
                    let inbox = self.ivars();
                    inbox.file.set(Some(path));
                    if let Some(ctx) = inbox.ctx.get() {
                        ctx.request_repaint();
                    }
                }
            }
        }
    );

    fn first_file(event: &NSAppleEventDescriptor) -> Option<PathBuf> {
        // SAFETY: it takes a 32-bit keyword, and returns a descriptor or nil.
        let files: Option<Retained<NSAppleEventDescriptor>> =
            unsafe { msg_send![event, paramDescriptorForKeyword: DIRECT_OBJECT] };
        let files = files?;
        // A list counts from 1, and a script may send one file with no list.
        files.descriptorAtIndex(1).unwrap_or(files).fileURLValue()?.to_file_path()
    }

    pub(super) fn listen() -> Rc<FinderInbox> {
        let inbox = Rc::<FinderInbox>::default();
        let Some(main_thread) = MainThreadMarker::new() else { return inbox };
        let allocated = Listener::alloc(main_thread).set_ivars(Rc::clone(&inbox));
        // SAFETY: this is `NSObject`'s `init`.
        let listener: Retained<Listener> = unsafe { msg_send![super(allocated), init] };
        // SAFETY: the selector takes a notification, and AppKit posts this one on the main thread.
        unsafe {
            NSNotificationCenter::defaultCenter().addObserver_selector_name_object(
                &listener,
                sel!(willFinishLaunching:),
                Some(NSApplicationWillFinishLaunchingNotification),
                None,
            );
        }
        // Neither the notification centre nor the event manager keeps it alive.
        std::mem::forget(listener);
        inbox
    }
}
