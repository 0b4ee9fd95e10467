"""Long-lived objects that score, rerank and translate. Any thread may call them."""
