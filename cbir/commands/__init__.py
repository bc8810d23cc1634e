"""One module for each `cbir` command, named after it, with a click command called `command`."""
