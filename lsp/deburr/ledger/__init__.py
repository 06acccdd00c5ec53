"""Finding identity, merge, score, ranking, clusters, the plan and their storage."""
