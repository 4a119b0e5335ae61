"""The pretrained reader, which was taught once how feedback is written."""
