"""The learner for problems that share one theory."""
