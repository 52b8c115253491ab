"""The gradual model: skills come by degrees, and share one general ability."""
