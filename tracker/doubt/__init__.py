"""What is held because it is surprising, and when that ends. docs/doubt.md has the rules."""
