"""The Data panel, the encoding view and the Predict tab."""
