"""The experiments of the two sources, and the register of their claims."""
