"""Everything MatchDesk knows and does, with no Qt and no plotting."""
