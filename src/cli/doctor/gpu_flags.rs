//! Asks the driver's own shell what `make` adds, so that only the last request for GPUs holds.

use crate::cli::machine::ask;
use crate::emit::shell_of;

const QUESTION: &str = r#"find_gpu_flags "$@"; printf '%s\n' "${WF_GPU_FLAGS[@]}""#;

/// The flags that follow a header and the user's own.
pub fn gpu_flags(header: &[String], added: &[String]) -> Result<Vec<String>, String> {
    if added.is_empty() {
        return Ok(Vec::new());
    }
    let mut command = vec!["bash", "-s", "--"];
    command.extend(header.iter().chain(added).map(String::as_str));
    let script = shell_of(&["driver/backend/gpu-flags"]) + QUESTION;
    Ok(ask(&command, &script)?.lines().map(str::to_owned).collect())
}
