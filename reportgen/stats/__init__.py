"""The mathematics: no input, output, wording or drawing."""
