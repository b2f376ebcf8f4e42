"""What `run_workflow` works with: tasks, actions and hand-overs."""
