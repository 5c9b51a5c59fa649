"""Recording a search, and replaying it in either direction with a sentence for each step."""
