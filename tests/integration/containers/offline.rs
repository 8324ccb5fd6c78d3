//! An offline job in a container, whose image has no Python but the one that it mounts.

use super::site::{Site, reports};
use crate::offline::index::Index;
use crate::support::conda;

#[test]
fn a_pull_rehearses_in_the_container_and_the_job_installs_there() {
    let Some(conda) = conda() else { return };
    let Some(mut site) = Site::as_root() else {
        return;
    };
    let Some(mut index) = Index::serve_to(&mut site) else {
        return;
    };
    site.configure("[defaults]\noffline = true\n");
    site.write(site.root.join("data/file"), "");
    let (conda, url) = (conda.display(), index.url.clone());
    site.job(&format!(
        r#"
        container:
          image: tiny
          volumes: ["{conda}:{conda}:ro", "/usr/bin/realpath:/usr/bin/realpath:ro", "@ROOT@/data:/data"]
        steps:
          - run: |
              rm /data/file
              {conda}/bin/python -m pip install --index-url {url}/simple --target /opt/packages top
              echo @ /opt/packages/*.py
        "#
    ));
    site.commit();
    site.build(&[]).succeeds();
    site.make("main", &["pull"]).succeeds();
    assert!(site.exists(site.root.join("data/file")));
    index.stop();
    let outcome = site.run_here(&[]).succeeds();
    assert_eq!(
        reports(&outcome),
        ["/opt/packages/leaf.py /opt/packages/top.py"]
    );
    site.assert_nothing_is_left();
}
