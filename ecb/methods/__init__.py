"""A method by name, YAML file or import path; its tuning; splitters for partly labelled data."""
