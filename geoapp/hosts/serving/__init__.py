"""What a server needs besides its pages: its addresses, seats, sessions and turns."""
