"""The only SQL: the log, the batches and the caches."""
