"""The way in: tables, frames and arrays become the core's arrays here, and nowhere else."""
