"""The storage, the jobs and the methods that the interfaces and the flows call."""
