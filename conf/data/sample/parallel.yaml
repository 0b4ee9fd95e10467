_target_: qe_rank.data.sample.ParallelSample
source: en
target: de
