"""What makes a page move: the periodic callback, the frame channel and all JavaScript."""
