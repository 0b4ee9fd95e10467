_target_: qe_rank.data.iwslt.Iwslt
source: en
target: de
