"""What a network looks like in the space of its inputs, its hidden units or its weights."""
