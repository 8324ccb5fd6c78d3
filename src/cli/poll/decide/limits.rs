//! Whether a refusal is a rate limit, and how long it lasts.

const HOUR: u64 = 3600;

pub struct Refusal<'a> {
    pub status: u16,
    pub message: &'a str,
    pub retry_after: Option<u64>,
    pub remaining: Option<u64>,
    pub reset: Option<u64>,
}

/// `None` if it is no limit. `earlier` counts the limits that came just before it.
pub fn seconds_to_wait(refusal: &Refusal, now: u64, earlier: u32) -> Option<u64> {
    if !matches!(refusal.status, 403 | 429) {
        return None;
    }
    let says_so = refusal.status == 429 || refusal.message.to_lowercase().contains("rate limit");
    let reset = refusal.reset.filter(|_| refusal.remaining == Some(0));
    let seconds = match (refusal.retry_after, reset) {
        (Some(seconds), _) => seconds,
        (None, Some(reset)) if reset >= now => reset - now,
        _ if says_so || reset.is_some() => (60 << earlier.min(6)).min(HOUR),
        _ => return None,
    };
    // `now` is rounded down.
    Some(seconds.min(24 * HOUR) + 1)
}
