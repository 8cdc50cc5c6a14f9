"""What generated video costs, and which video models may be run where."""
