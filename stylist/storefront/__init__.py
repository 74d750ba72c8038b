"""The pages where shoppers pick, rate and browse garments."""
