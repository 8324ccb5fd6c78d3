//! The back end of `make local`.

use super::bash;

#[test]
fn a_leg_that_has_ended_is_collected_although_nobody_has_reaped_it() {
    let script = r#"
        exec {parent}< <(sh -c 'sleep 1000 & echo $! $$; exec sleep 1000')
        read -r leg parent_pid <&"$parent"
        WF_LOCAL_PIDS[a/a]=$leg
        local_collect || echo runs
        until [[ $(<"/proc/$parent_pid/comm") == sleep ]]; do pause 0.01; done
        kill "$leg"
        until local_collect; do pause 0.01; done
        kill -0 "$leg" && echo "${WF_GONE[a/a]} gone"
        kill "$parent_pid"
    "#;
    assert_eq!(bash(&["driver/backend/local"], script), "runs\njob gone\n");
}

#[test]
fn a_pause_that_is_over_before_it_begins_leaves_no_signal_blocked() {
    let script = r#"
        print_blocked() {
          local key value
          while read -r key value; do
            [[ $key != SigBlk: ]] || echo "$value"
          done <"/proc/$$/status"
        }
        print_blocked
        for _ in {1..50}; do pause 0.000001; done
        print_blocked
    "#;
    let masks = bash(&["driver/caller"], script);
    let (before, after) = masks.trim().split_once('\n').expect("there are two");
    assert_eq!(after, before);
}
