# shellcheck shell=bash

wf_workflow() {
  WF_WORKFLOW=$1 WF_WORKFLOW_NAME=$2 WF_WORKFLOW_FILE=$3 WF_DEFAULT_EVENT=$4
}
