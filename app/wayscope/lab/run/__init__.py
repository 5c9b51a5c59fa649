"""Running a study, here or on many workers, into results.csv."""
