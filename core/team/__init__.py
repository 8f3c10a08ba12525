"""Several people on one body of work: roles, packets and double review."""
