"""The components as one model: sampling, fitting, labels, predicting and storage."""
