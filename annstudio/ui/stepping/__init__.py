"""Learning one step at a time: the Step buttons, and the Maths, Unit, Weights and Trace tabs."""
