"""What the sources compare with, and the strong simple models of today."""
