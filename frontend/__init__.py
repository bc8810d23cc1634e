"""The pages: templates, CSS and JavaScript."""
