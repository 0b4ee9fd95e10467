_target_: qe_rank.reporting.tracking.Tracker
