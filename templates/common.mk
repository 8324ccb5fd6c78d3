# Every Makefile includes this. `make help` lists the targets.
SHELL := bash
WF_TARGETS := run submit local status logs wait cancel rerun pull clean help

# Values from the command line reach the driver as typed, with nothing expanded.
export WF_GIVEN := $(foreach v,$(.VARIABLES),$(if $(filter command line,$(origin $v)),$v))
$(foreach v,$(WF_GIVEN),$(eval override export $v := $$(value $v)))
export WF_CALLER := $(value PWD)

MAKEFLAGS += --no-print-directory --no-builtin-rules
.DEFAULT_GOAL := run
.NOTPARALLEL:
.PHONY: $(WF_TARGETS)

$(WF_TARGETS):
	@exec bash $(WF_OUT)/run.sh $@ $(WF_WORKFLOW) $(WF_FOLDER)
