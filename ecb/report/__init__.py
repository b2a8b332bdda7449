"""Statistics, tables, figures and the report. Reads records only."""
