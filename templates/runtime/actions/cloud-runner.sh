# shellcheck shell=bash
# requires: runtime/uses

# No machine is rented. A job that runs on the `label` gets the size of the type that was asked for.
wf_action_ec2_runner() { wf_label_by_type ec2-instance-type; }
wf_action_gce_runner() { wf_label_by_type machine_type; }
wf_action_untyped_runner() { wf_say 'Slurm finds the machine, so none is started or stopped'; }

wf_label_by_type() {
  wf_in "$1" self-hosted
  wf_out label "$REPLY"
  wf_action_untyped_runner
}
