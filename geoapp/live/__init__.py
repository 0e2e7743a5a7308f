"""What makes a page move: frames, and the pacing of training and drawing."""
