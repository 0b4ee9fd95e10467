"""Times qe_rank against what people use now. See docs/speed.md."""
