name: xlnet/xlnet-base-cased
