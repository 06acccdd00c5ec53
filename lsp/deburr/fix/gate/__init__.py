"""The five gates. Each gives its reasons against a proposal, and none if it passes."""
