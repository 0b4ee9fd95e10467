"""What is kept on disk: files that are whole or absent, the cache, and run folders."""
