"""What the lessons with many points share: scores from a sample, images, and writing words."""
