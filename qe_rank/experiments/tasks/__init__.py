"""What each paper trains on, and how it is judged."""
