"""Drawing the charts that families and analyses describe, with no browser or network."""
