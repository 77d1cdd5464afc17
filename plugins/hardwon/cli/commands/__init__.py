"""The commands. A module is imported only when one of its commands runs, or the help lists them all."""
