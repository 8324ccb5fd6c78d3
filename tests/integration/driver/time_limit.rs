//! Which of a site's limits bounds a job's time.

use super::bash;

const SITE: &str = "\
ClusterName             = here
PartitionName=main Default=YES QoS=N/A MaxTime=2-00:00:00
PartitionName=short Default=NO QoS=N/A MaxTime=02:00:00
PartitionName=open Default=NO QoS=N/A MaxTime=UNLIMITED
PartitionName=debug Default=NO QoS=debug MaxTime=UNLIMITED
normal||
brief|00:30:00|DenyOnLimit
debug|00:45:00|
boss|10:00:00|OverPartQOS,PartitionTimeLimit
there|ml|ml||brief|brief|00:01:00
here|ml|ml||normal|brief,normal|
here|ml|class|||brief|
here|ml|guest|||brief,normal|01:00:00
here|ml|guest|short||normal|00:10:00";

#[test]
fn the_limit_is_the_one_that_slurm_would_apply() {
    #[rustfmt::skip]
    let rows = [
        // partition, QOS, account
        (["", "", ""], "2880 the MaxTime of the partition main"),
        (["short", "", ""], "120 the MaxTime of the partition short"),
        (["open", "", ""], ""),
        (["unknown", "", ""], ""),
        (["short,main", "", ""], "2880 the MaxTime of the partition main"),
        (["short,open", "", ""], ""),
        (["short", "Brief", ""], "30 the MaxWall of the QOS brief"),
        (["debug", "brief", ""], "45 the MaxWall of the QOS debug"),
        (["debug", "boss", ""], "600 the MaxWall of the QOS boss"),
        (["short", "boss", ""], "600 the MaxWall of the QOS boss"),
        (["", "", "class"], "30 the MaxWall of the QOS brief"),
        (["", "", "guest"], "60 your MaxWall in the account guest"),
        (["short", "", "guest"], "10 your MaxWall in the account guest"),
        (["", "boss", "guest"], "600 the MaxWall of the QOS boss"),
    ];
    for ([partition, qos, account], expected) in rows {
        let script = format!(
            "WF_TIME_LIMIT_AWK=$(<\"$templates/driver/backend/time-limit.awk\") WF_SITE_LIMITS='{SITE}'\n\
             WF_ASKED=([qos]={qos} [account]={account}); print_time_limit '{partition}'"
        );
        let limit = bash(&["driver/backend/time-limit"], &script);
        assert_eq!(limit.trim(), expected, "{partition} {qos} {account}");
    }
}

#[test]
fn a_time_from_the_users_flags_is_never_cut_down() {
    for (gpu_flags, expected) in [("", "120"), ("--time=600", ""), ("-t 600", "")] {
        let script = format!(
            r#"
            WF_TIME_LIMIT_AWK=$(<"$templates/driver/backend/time-limit.awk")
            WF_SITE_LIMITS='PartitionName=short Default=YES QoS=N/A MaxTime=02:00:00'
            WF_SITE_LIMITS_STATUS=0
            WF_MANIFEST=([sbatch-flags]='' [sbatch-gpu-flags]='{gpu_flags}')
            WF_SPEC_OF[a/a]=a/a WF_LEG_GPUS[a/a]=1 WF_LEG_SPARE[a/a]=any
            find_more_flags a/a
            read_flags --time=365 --partition=short "${{WF_MORE_FLAGS[@]}}"
            fit_time a/a && echo "$REPLY"
            "#
        );
        let minutes = bash(&["driver/backend/time-limit"], &script);
        assert_eq!(minutes.trim(), expected, "{gpu_flags}");
    }
}
