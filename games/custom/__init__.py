"""Games that users write: declaring, loading, compiling and drawing them. `gpagents.kit` is their import."""
