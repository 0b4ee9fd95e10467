"""Users' files, read and written as streams of rows."""
