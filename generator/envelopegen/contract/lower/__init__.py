"""Turns schemas and `contract.yaml` into the model."""
