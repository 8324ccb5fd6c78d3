//! The HTTP client, with the proxy and the certificates that the environment names.

use std::sync::Arc;
use std::time::Duration;
use std::{env, fs};

use ureq::http::Uri;
use ureq::tls::{Certificate, PemItem, RootCerts, TlsConfig, parse_pem};
use ureq::{Agent, Proxy};

/// These add to the system's certificates, or to those of `SSL_CERT_FILE` and `SSL_CERT_DIR`.
const BUNDLE_VARIABLES: [&str; 3] = ["CURL_CA_BUNDLE", "REQUESTS_CA_BUNDLE", "GIT_SSL_CAINFO"];

pub fn agent(api: &Uri) -> Result<Agent, String> {
    let mut config = Agent::config_builder()
        .user_agent(concat!("wf2slurm/", env!("CARGO_PKG_VERSION")))
        .timeout_global(Some(Duration::from_secs(60)))
        .http_status_as_error(false)
        // The client follows them itself, since it must decide where the token may go.
        .max_redirects(0)
        .proxy(proxy(api)?);
    if api.scheme_str() == Some("https") {
        // It lacks post-quantum key exchange. The provider that has it is a large C build.
        #[allow(deprecated)]
        let cryptography = rustls::crypto::ring::default_provider();
        let tls = TlsConfig::builder()
            .unversioned_rustls_crypto_provider(Arc::new(cryptography))
            .root_certs(RootCerts::new_with_certs(&certificates()?));
        config = config.tls_config(tls.build());
    }
    Ok(config.build().into())
}

/// As for curl and git, the variable for the scheme comes before `all_proxy`.
fn proxy(api: &Uri) -> Result<Option<Proxy>, String> {
    let exceptions = variable("no_proxy").or_else(|| variable("NO_PROXY"));
    if exceptions.is_some_and(|list| is_excepted(api.host().unwrap_or_default(), &list)) {
        return Ok(None);
    }
    let own = format!("{}_proxy", api.scheme_str().unwrap_or_default());
    for name in [&own, &own.to_uppercase(), "all_proxy", "ALL_PROXY"] {
        if let Some(url) = variable(name) {
            let proxy = Proxy::new(&url).map_err(|_| format!("{name} is not a proxy's address"))?;
            if url.starts_with("socks") {
                return Err(format!(
                    "{name} is a SOCKS proxy; name an HTTP one in {own}"
                ));
            }
            return Ok(Some(proxy));
        }
    }
    Ok(None)
}

/// As for curl and git, a name also stands for the hosts under it. For `ureq` it does not.
fn is_excepted(host: &str, list: &str) -> bool {
    let dotted = |name: &str| {
        let bare = name.trim_matches(['*', '.', '[', ']']);
        format!(".{}", bare.to_lowercase())
    };
    let mut names = list.split([',', ' ']).filter(|name| !name.is_empty());
    names.any(|name| name == "*" || dotted(host).ends_with(&dotted(name)))
}

fn certificates() -> Result<Vec<Certificate<'static>>, String> {
    let system = rustls_native_certs::load_native_certs().certs;
    let mut found: Vec<_> = system
        .iter()
        .map(|it| Certificate::from_der(it).to_owned())
        .collect();
    for name in BUNDLE_VARIABLES {
        let Some(file) = variable(name) else { continue };
        let bundle =
            fs::read(&file).map_err(|error| format!("cannot read {name}={file}: {error}"))?;
        for item in parse_pem(&bundle) {
            if let Ok(PemItem::Certificate(certificate)) = item {
                found.push(certificate);
            }
        }
    }
    if found.is_empty() {
        return Err("there are no certificates to trust; name a bundle in SSL_CERT_FILE".into());
    }
    Ok(found)
}

fn variable(name: &str) -> Option<String> {
    env::var(name).ok().filter(|value| !value.is_empty())
}

#[cfg(test)]
mod tests {
    use super::is_excepted;

    #[test]
    fn no_proxy_names_a_host_or_its_domain() {
        for (list, wanted) in [
            ("git.site.example", true),
            ("site.example", true),
            ("localhost, .Site.example", true),
            ("*.site.example", true),
            ("*", true),
            ("ite.example", false),
            ("git.site", false),
            ("localhost,,", false),
        ] {
            assert_eq!(is_excepted("git.site.example", list), wanted, "{list}");
        }
    }
}
