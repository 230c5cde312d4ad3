"""Playing episodes: the compiled loop, whole batches on threads, and one episode frame by frame."""
