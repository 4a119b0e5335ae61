"""What a model is made of. Each folder with a component.py is a step of the pipeline; the others are shared."""
