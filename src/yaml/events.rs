//! A safe view of libyaml's event stream. This is the crate's only unsafe code.
#![allow(unsafe_code)]

use std::ffi::{CStr, c_char};
use std::marker::PhantomData;
use std::mem::MaybeUninit;
use std::ops::Range;

use unsafe_libyaml as sys;

pub struct Event {
    pub kind: EventKind,
    /// In bytes, including any anchor and tag.
    pub range: Range<usize>,
    /// The anchor that a node defines, or that an alias refers to.
    pub anchor: Option<String>,
    pub tag: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum EventKind {
    StreamStart,
    StreamEnd,
    DocumentStart,
    DocumentEnd,
    Alias,
    Scalar { plain: bool },
    SequenceStart,
    MappingStart,
    CollectionEnd,
}

pub struct SyntaxError {
    pub problem: String,
    pub offset: usize,
}

pub struct Parser<'text> {
    /// The parser points to itself, so it stays at one address until it is dropped.
    raw: *mut sys::yaml_parser_t,
    text: PhantomData<&'text str>,
}

impl<'text> Parser<'text> {
    pub fn new(text: &'text str) -> Self {
        let raw = Box::into_raw(Box::<sys::yaml_parser_t>::new_uninit()).cast();
        // SAFETY: `raw` has room for a parser, and `text` outlives it.
        unsafe {
            assert!(sys::yaml_parser_initialize(raw).ok, "out of memory");
            sys::yaml_parser_set_encoding(raw, sys::YAML_UTF8_ENCODING);
            sys::yaml_parser_set_input_string(raw, text.as_ptr(), text.len() as u64);
        }
        Self {
            raw,
            text: PhantomData,
        }
    }

    pub fn next_event(&mut self) -> Result<Event, SyntaxError> {
        let mut raw_event = MaybeUninit::<sys::yaml_event_t>::uninit();
        // SAFETY: a successful call fills the event in, which is copied before it is freed.
        unsafe {
            if sys::yaml_parser_parse(self.raw, raw_event.as_mut_ptr()).fail {
                return Err(self.error());
            }
            let event = copy_event(raw_event.assume_init_ref());
            sys::yaml_event_delete(raw_event.as_mut_ptr());
            Ok(event)
        }
    }

    fn error(&self) -> SyntaxError {
        // SAFETY: the parser is initialised, and its messages are null or static C strings.
        let (parser, problem, context) = unsafe {
            let parser = &*self.raw;
            let problem = copy_string(parser.problem.cast());
            (parser, problem, copy_string(parser.context.cast()))
        };
        let problem = problem.unwrap_or_default();
        let offset = if parser.error == sys::YAML_READER_ERROR {
            parser.problem_offset
        } else if problem.contains("end of stream") || problem.contains("expected ':'") {
            // These are noticed far below the quote or key that causes them.
            parser.context_mark.index
        } else {
            parser.problem_mark.index
        };
        SyntaxError {
            problem: match context {
                Some(context) => format!("{problem} {context}"),
                None => problem,
            },
            offset: offset as usize,
        }
    }
}

impl Drop for Parser<'_> {
    fn drop(&mut self) {
        // SAFETY: `new` allocated and initialised the parser, and nothing else frees it.
        unsafe {
            sys::yaml_parser_delete(self.raw);
            drop(Box::<MaybeUninit<sys::yaml_parser_t>>::from_raw(
                self.raw.cast(),
            ));
        }
    }
}

/// # Safety
/// The parser must have filled `event` in.
unsafe fn copy_event(event: &sys::yaml_event_t) -> Event {
    let none: *mut u8 = std::ptr::null_mut();
    // SAFETY: `type_` says which member of the union is set. Its strings are null or C strings.
    unsafe {
        let (kind, anchor, tag) = match event.type_ {
            sys::YAML_SCALAR_EVENT => {
                let scalar = event.data.scalar;
                let plain = scalar.style == sys::YAML_PLAIN_SCALAR_STYLE;
                (EventKind::Scalar { plain }, scalar.anchor, scalar.tag)
            }
            sys::YAML_SEQUENCE_START_EVENT => {
                let start = event.data.sequence_start;
                (EventKind::SequenceStart, start.anchor, start.tag)
            }
            sys::YAML_MAPPING_START_EVENT => {
                let start = event.data.mapping_start;
                (EventKind::MappingStart, start.anchor, start.tag)
            }
            sys::YAML_SEQUENCE_END_EVENT | sys::YAML_MAPPING_END_EVENT => {
                (EventKind::CollectionEnd, none, none)
            }
            sys::YAML_ALIAS_EVENT => (EventKind::Alias, event.data.alias.anchor, none),
            sys::YAML_STREAM_START_EVENT => (EventKind::StreamStart, none, none),
            sys::YAML_DOCUMENT_START_EVENT => (EventKind::DocumentStart, none, none),
            sys::YAML_DOCUMENT_END_EVENT => (EventKind::DocumentEnd, none, none),
            _ => (EventKind::StreamEnd, none, none),
        };
        Event {
            kind,
            range: event.start_mark.index as usize..event.end_mark.index as usize,
            anchor: copy_string(anchor.cast()),
            tag: copy_string(tag.cast()),
        }
    }
}

/// # Safety
/// `string` must be null or point to a C string.
unsafe fn copy_string(string: *const c_char) -> Option<String> {
    if string.is_null() {
        return None;
    }
    // SAFETY: the caller promises it.
    let string = unsafe { CStr::from_ptr(string) };
    Some(string.to_string_lossy().into_owned())
}
