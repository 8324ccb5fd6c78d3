//! `actions/setup-python` in an image that has no Python.

use super::site::Site;
use crate::support::conda;

#[test]
#[ignore = "it is slow; `.ci/run --all` runs it"]
fn the_host_lends_a_python() {
    let (Some(mut site), Some(conda)) = (Site::new(), conda()) else {
        return;
    };
    site.prepend_path(conda.join("bin"));
    let outcome = site.run_job(
        r#"
        container: tiny
        steps:
          - { uses: actions/setup-python@v5, with: { python-version: 3.x } }
          - run: python -c 'import ssl, zlib; print(open("/etc/marker").read().upper())' && pip --version
        "#,
    );
    outcome.succeeds().says("FROM THE IMAGE");
}
