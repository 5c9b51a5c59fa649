"""Searches that repair their last answer after an edit: the loop of LPA* and D* Lite, and what it keeps."""
