"""ANN Studio: build, train and look inside feed-forward neural networks."""

__version__ = "1.0.0"
