"""What tests and analyses are declared with, and the small pieces that they share."""
