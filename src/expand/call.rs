//! A job that `uses` a workflow: handing it inputs and secrets, and taking in its jobs.

use std::rc::Rc;

use super::Expander;
use super::blame::point_at_caller;
use super::callee::CalledFile;
use super::job::Frame;
use super::model::{CallInput, Caller, Job, Labels, Runner, Step, StepBody, Variables, Work};
use super::runner::Placement;
use super::scope::{Binding, Scope};
use super::uses::scripted;
use super::values::as_string;
use crate::expr::{Expr, Template, Value};
use crate::workflow::{Call, CallSecrets, Field, Input, InputKind, JobBody, Workflow};

impl Expander<'_, '_> {
    /// Adds the called workflow's jobs. `frame` is the calling job's, with the stem of its leg.
    pub(super) fn call(
        &mut self,
        call: &Call,
        callee: &CalledFile,
        job: &Job,
        leg: &str,
        mut frame: Frame,
        scope: &Scope,
    ) -> Option<Rc<Caller>> {
        let inputs = self.call_inputs(call, &callee.workflow, scope)?;
        let is_same_inside = |path: &[&str]| matches!(path[0], "github" | "vars");
        let mut inside = scope_of(&inputs, |value| Binding::input(value, is_same_inside));
        inside.is_conditional = scope.is_conditional;

        let declared = callee.workflow.event("workflow_call")?;
        let caller = Rc::new(Caller {
            id: job.id.value.clone(),
            path: format!("{}/{leg}", job.path),
            needs: job.needs.clone(),
            uses: call.uses.value.clone(),
            inputs,
            secrets: self.call_secrets(call, scope),
            concurrency: self.concurrency(callee.workflow.concurrency.as_ref(), &inside),
            outputs: self.outputs(&declared.outputs, &inside),
        });

        frame.callers.push(Rc::clone(&caller));
        frame.paths.push(callee.path.clone());
        self.files.insert(callee.file, Rc::clone(&callee.workflow));
        let frame = Frame {
            workflow: &callee.workflow,
            scope: inside,
            folder: Some(job.folder.clone()),
            origin: callee.origin.clone(),
            ..frame
        };
        if !self.jobs(&frame).is_empty() {
            return self.fail_as_reported();
        }
        Some(caller)
    }

    /// Every input is inlined, so that the job is written in its caller's terms throughout.
    pub(super) fn built_in_call(
        &mut self,
        call: &Call,
        callee: &CalledFile,
        job: &Job,
        frame: &Frame,
        scope: &Scope,
    ) -> Option<Placement> {
        let Some(JobBody::Steps(steps)) = callee.workflow.jobs.values().next().map(|it| &it.body)
        else {
            return self.fail_as_reported();
        };
        let inputs = self.call_inputs(call, &callee.workflow, scope)?;
        let inside = scope_of(&inputs, Binding::inline);
        let frame = Frame {
            workflow: &callee.workflow,
            ..frame.clone()
        };
        let mut steps = (**steps).clone();
        point_at_caller(&mut steps, call);
        let mut placement = self.runner(&steps, job, &frame, &inside)?;
        if let Placement::Here(Work::Steps(runner)) = &mut placement {
            let runner = Rc::get_mut(runner).expect("the runner was just made");
            // Steps that this call has no use for would only puzzle a reviewer.
            runner
                .steps
                .retain(|step| !matches!(step.body, StepBody::Never));
            runner.secrets = self.call_secrets(call, scope);
        }
        Some(placement)
    }

    pub(super) fn scripted_call(
        &mut self,
        call: &Call,
        script: &str,
        job: &Job,
        scope: &Scope,
    ) -> Placement {
        let with = call.with.iter().filter_map(|(name, field)| {
            let field = self.field(field, scope)?;
            Some((name.value.clone(), as_string(self.scalar(&field)?)))
        });
        let (body, env) = scripted(script, call.uses.span, with.collect());
        let step = Step {
            span: call.uses.span,
            name: Template::literal(format!("Run {}", call.uses.value)),
            env,
            body,
            ..Step::default()
        };
        Placement::Here(Work::Steps(Rc::new(Runner {
            labels: Labels {
                span: job.id.span,
                ..Labels::default()
            },
            steps: vec![step],
            ..Runner::default()
        })))
    }

    fn call_inputs(
        &mut self,
        call: &Call,
        callee: &Workflow,
        scope: &Scope,
    ) -> Option<Vec<CallInput>> {
        let declared = &callee.event("workflow_call")?.inputs;
        let inputs = declared.iter().map(|input| {
            let mut with = call.with.iter();
            let given = with.find(|(name, _)| name.value.eq_ignore_ascii_case(&input.name.value));
            let field = given.map(|(_, field)| field).or(input.default.as_ref());
            Some(CallInput {
                name: input.name.value.clone(),
                kind: input.kind.clone(),
                value: self.input_value(input, field, scope)?,
            })
        });
        let inputs: Vec<_> = inputs.collect();
        inputs.into_iter().collect()
    }

    fn input_value(
        &mut self,
        input: &Input,
        field: Option<&Field>,
        scope: &Scope,
    ) -> Option<Template> {
        let (value, span) = match field {
            Some(field) => {
                let folded = self.field(field, scope)?;
                (self.scalar(&folded)?, field.span)
            }
            None => (Template::default(), input.name.span),
        };
        let Some(known) = value.as_value() else {
            return Some(value);
        };
        let typed = match (&input.kind, known) {
            (InputKind::String | InputKind::Choice(_), _) => return Some(as_string(value)),
            (InputKind::Boolean, known @ Value::Bool(_))
            | (InputKind::Number, known @ Value::Number(_)) => known,
            (InputKind::Boolean, known) if known.to_text().is_empty() => false.into(),
            (InputKind::Number, known) if known.to_text().is_empty() => 0.0.into(),
            (kind, known) => {
                let expected = format!("a {}, not {}", kind.name(), known.to_json());
                return self.wrong_type(span, &expected);
            }
        };
        Some(Expr::Literal(typed).into())
    }

    fn call_secrets(&mut self, call: &Call, scope: &Scope) -> Option<Variables> {
        let CallSecrets::Named(named) = &call.secrets else {
            return None;
        };
        let secrets = named
            .iter()
            .filter_map(|(name, text)| Some((name.value.clone(), self.text(text, scope)?)));
        Some(secrets.collect())
    }
}

/// A called workflow sees neither its caller's matrix nor its inputs.
fn scope_of(inputs: &[CallInput], bind: impl Fn(&Template) -> Binding) -> Scope {
    let members = inputs.iter().map(|it| (it.name.clone(), bind(&it.value)));
    Scope::default().with_members("inputs", members)
}
