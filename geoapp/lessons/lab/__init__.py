"""The lab: any small network, on any small data."""
