"""The autoencoder lesson: a column is a picture."""
