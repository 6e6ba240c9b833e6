"""Background knowledge: required arcs, forbidden arcs and tiers."""
