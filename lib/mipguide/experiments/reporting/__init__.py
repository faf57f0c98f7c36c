"""From runs to metrics, tables, plots and the report. Nothing here knows how a run was made."""
