"""What is timed on an instance, and how its answer is judged."""
