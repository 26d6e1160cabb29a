"""What a model is: its card, its results and its folder."""
