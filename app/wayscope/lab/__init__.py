"""Studies: experiments written as YAML, their runners, charts and reports."""
