//! A safe view of libyaml's event stream. This is the crate's only unsafe code.
#![allow(unsafe_code)]

use std::ffi::{CStr, c_char};
use std::marker::PhantomData;
use std::mem::MaybeUninit;
use std::ops::Range;

use unsafe_libyaml::{
    YAML_ALIAS_EVENT, YAML_DOCUMENT_END_EVENT, YAML_DOCUMENT_START_EVENT, YAML_MAPPING_END_EVENT,
    YAML_MAPPING_START_EVENT, YAML_PLAIN_SCALAR_STYLE, YAML_READER_ERROR, YAML_SCALAR_EVENT,
    YAML_SEQUENCE_END_EVENT, YAML_SEQUENCE_START_EVENT, YAML_STREAM_START_EVENT,
    YAML_UTF8_ENCODING, yaml_event_delete, yaml_event_t, yaml_parser_delete,
    yaml_parser_initialize, yaml_parser_parse, yaml_parser_set_encoding,
    yaml_parser_set_input_string, yaml_parser_t,
};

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
    raw: *mut yaml_parser_t,
    text: PhantomData<&'text str>,
}

impl<'text> Parser<'text> {
    pub fn new(text: &'text str) -> Self {
        let raw = Box::into_raw(Box::<yaml_parser_t>::new_uninit()).cast();
        // SAFETY: `raw` has room for a parser, and `text` outlives it.
        unsafe {
            assert!(yaml_parser_initialize(raw).ok, "out of memory");
            yaml_parser_set_encoding(raw, YAML_UTF8_ENCODING);
            yaml_parser_set_input_string(raw, text.as_ptr(), text.len() as u64);
        }
        Self {
            raw,
            text: PhantomData,
        }
    }

    pub fn next_event(&mut self) -> Result<Event, SyntaxError> {
        let mut raw_event = MaybeUninit::<yaml_event_t>::uninit();
        // SAFETY: a successful call fills the event in, which is copied before it is freed.
        unsafe {
            if yaml_parser_parse(self.raw, raw_event.as_mut_ptr()).fail {
                return Err(self.error());
            }
            let event = copy_event(raw_event.assume_init_ref());
            yaml_event_delete(raw_event.as_mut_ptr());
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
        let offset = if parser.error == YAML_READER_ERROR {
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
            yaml_parser_delete(self.raw);
            drop(Box::<MaybeUninit<yaml_parser_t>>::from_raw(self.raw.cast()));
        }
    }
}

/// # Safety
/// The parser must have filled `event` in.
unsafe fn copy_event(event: &yaml_event_t) -> Event {
    let none: *mut u8 = std::ptr::null_mut();
    // SAFETY: `type_` says which member of the union is set. Its strings are null or C strings.
    unsafe {
        let (kind, anchor, tag) = match event.type_ {
            YAML_SCALAR_EVENT => {
                let scalar = event.data.scalar;
                let plain = scalar.style == YAML_PLAIN_SCALAR_STYLE;
                (EventKind::Scalar { plain }, scalar.anchor, scalar.tag)
            }
            YAML_SEQUENCE_START_EVENT => {
                let start = event.data.sequence_start;
                (EventKind::SequenceStart, start.anchor, start.tag)
            }
            YAML_MAPPING_START_EVENT => {
                let start = event.data.mapping_start;
                (EventKind::MappingStart, start.anchor, start.tag)
            }
            YAML_SEQUENCE_END_EVENT | YAML_MAPPING_END_EVENT => {
                (EventKind::CollectionEnd, none, none)
            }
            YAML_ALIAS_EVENT => (EventKind::Alias, event.data.alias.anchor, none),
            YAML_STREAM_START_EVENT => (EventKind::StreamStart, none, none),
            YAML_DOCUMENT_START_EVENT => (EventKind::DocumentStart, none, none),
            YAML_DOCUMENT_END_EVENT => (EventKind::DocumentEnd, none, none),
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
