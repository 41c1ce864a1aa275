"""The guesses about a file's layout and its columns' roles."""
