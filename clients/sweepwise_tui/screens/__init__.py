"""One screen for each activity, with its keys."""
