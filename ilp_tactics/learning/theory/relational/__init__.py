"""Candidate generators that choose control: strategies, goal orders and witnesses."""
