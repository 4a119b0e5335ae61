"""Drafts entries for the reasons that recur in some reviews."""
