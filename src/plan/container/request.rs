//! What a workflow asks of its container, in one shape however it was written.

use indexmap::IndexMap;

use super::options::read_options;
use crate::diagnostic::{Code, Diagnostic, Diagnostics};
use crate::expr::{Function, Template, Value};
use crate::plan::resources::ContainerGpus;
use crate::source::Span;
use crate::workflow::{Data, Field};

#[derive(Debug, Default)]
pub struct Request {
    pub image: Template,
    /// Whether `image` is the whole field, and may give a mapping at run time.
    pub may_be_mapping: bool,
    pub user: Option<Template>,
    pub username: Option<Template>,
    pub password: Option<Template>,
    /// In the syntax of Docker's `--volume`.
    pub volumes: Vec<Template>,
    pub env: IndexMap<String, Template>,
    /// Names of variables that keep the host's value.
    pub host_env: Vec<Template>,
    pub gpus: Option<ContainerGpus>,
    /// What only the runtime can take apart, with the flag that hands it over.
    pub late: Vec<(&'static str, Template)>,
}

impl Request {
    pub fn read(field: &Field, diagnostics: &mut Diagnostics) -> Option<Self> {
        let image = match &field.value {
            Data::Mapping(_) => field.value.get("image")?,
            _ => field,
        };
        let image = text(image, "the container's image", diagnostics)?;
        let mut request = Self::default();
        match image.as_text().as_deref().map(str::trim) {
            Some("") => return None,
            Some(name) => request.image = Template::literal(name.trim_start_matches("docker://")),
            None => {
                request.may_be_mapping = may_be_collection(field);
                request.image = image;
            }
        }

        // Docker lets `env` override the options.
        let options = field.value.get("options");
        if let Some(options) = options
            && let Some(template) = text(options, "`options`", diagnostics)
        {
            read_options(&template, options.span, &mut request, diagnostics);
        }
        for (key, value) in field.value.entries() {
            request.read_key(&key.value.to_lowercase(), value, diagnostics);
        }
        Some(request)
    }

    fn read_key(&mut self, key: &str, field: &Field, diagnostics: &mut Diagnostics) {
        match (key, &field.value) {
            ("image" | "options", _) | (_, Data::Scalar(Value::Null)) => {}
            ("ports", Data::Sequence(ports)) if ports.is_empty() => {}
            ("ports", _) => diagnostics.push(ports_warning(field.span)),
            ("volumes", Data::Template(all)) => self.late.push(("--late-volumes", all.clone())),
            ("env", Data::Template(all)) => self.late.push(("--late-env", all.clone())),
            ("credentials", Data::Template(all)) => {
                self.late.push(("--late-credentials", all.clone()));
            }
            ("volumes", Data::Sequence(volumes)) => {
                for volume in volumes {
                    if let Some(template) = text(volume, "a volume", diagnostics) {
                        self.add_volume(template, volume.span, diagnostics);
                    }
                }
            }
            ("env", Data::Mapping(_)) => {
                for (name, value) in field.value.entries() {
                    let value = text(value, "a variable", diagnostics).unwrap_or_default();
                    self.env.insert(name.value.clone(), value);
                }
            }
            ("credentials", Data::Mapping(_)) => {
                let mut get = |key| text(field.value.get(key)?, "a credential", diagnostics);
                self.username = get("username");
                self.password = get("password");
            }
            _ => diagnostics.push(
                invalid(format!("a container cannot have this `{key}`"), field.span).help(
                    "it takes `image`, `options`, `volumes`, `env`, `ports` and `credentials`",
                ),
            ),
        }
    }

    pub fn add_volume(&mut self, volume: Template, span: Span, diagnostics: &mut Diagnostics) {
        let written = volume.as_text().unwrap_or_default();
        let mut parts = written.split(':').map(|part| part.trim_end_matches('/'));
        let source = parts.next().unwrap_or_default();
        let target = parts.next().filter(|part| part.starts_with('/'));
        if source.ends_with("/docker.sock") {
            let message = format!("the volume `{source}` is left out, as a cluster has no Docker");
            diagnostics.push(
                Diagnostic::new(Code::ContainerOption, message)
                    .at(span)
                    .help(
                        "steps that call `docker` will fail; keep this job on GitHub if it has any",
                    ),
            );
        } else if target.unwrap_or(source) != "/dev/shm" {
            self.volumes.push(volume);
        }
    }
}

pub fn ports_warning(span: Span) -> Diagnostic {
    Diagnostic::new(Code::ContainerPorts, "a container's ports are not mapped")
        .at(span)
        .help("it shares its node's network, so a server is reached on the port where it listens")
}

/// Of what is left at run time, only JSON and a late matrix hold anything but scalars.
fn may_be_collection(field: &Field) -> bool {
    let Data::Template(template) = &field.value else {
        return false;
    };
    template.as_expression().is_some_and(|expr| {
        let is_matrix = |path: &Vec<&str>| path[0].eq_ignore_ascii_case("matrix");
        expr.functions().contains(&Function::FromJson) || expr.paths().iter().any(is_matrix)
    })
}

fn text(field: &Field, what: &str, diagnostics: &mut Diagnostics) -> Option<Template> {
    let Some(template) = field.value.to_template() else {
        let error = invalid(format!("{what} must be a string"), field.span);
        diagnostics
            .push(error.help("the expression gives a list or a mapping, which GitHub refuses too"));
        return None;
    };
    Some(template.as_text().map_or(template, Template::literal))
}

fn invalid(message: String, span: Span) -> Diagnostic {
    Diagnostic::new(Code::InvalidContainer, message).at(span)
}
