"""All that imports torch. It needs the extra `train`."""
