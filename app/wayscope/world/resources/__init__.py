"""Resources (Whiston 2018): layers of charges such as fuel, tolls and risk."""
