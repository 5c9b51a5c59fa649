"""What a finished study leaves for people to read: PNG charts, and report.html."""
