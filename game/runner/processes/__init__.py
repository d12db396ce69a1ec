"""The command's transport: worker processes that each run a referee, and a process for each host."""
