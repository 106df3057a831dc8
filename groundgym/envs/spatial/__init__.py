"""The one-step environment, alone and in batches."""
